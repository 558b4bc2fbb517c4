"""Answering requests about a lab, in text that two machines can compare."""
