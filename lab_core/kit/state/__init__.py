"""A lab's state: its fields, their checks, and its link."""
