"""A fitted polynomial as a curve that can be evaluated, truncated and summed up."""
