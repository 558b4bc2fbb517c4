"""What a view is made of, apart from plots: panels, numbers and HTML."""
