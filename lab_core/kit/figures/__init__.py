"""Matplotlib figures, for cells and labs alike. Nothing here imports Matplotlib."""
