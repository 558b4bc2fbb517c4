"""Past the threshold: the polynomial of smallest norm that passes through every point."""
