"""Evaluating and converting long series of polynomials."""
