"""Preparing data for a fit: splitting, scaling, and choosing a degree."""
