"""A page's tree and results to HTML."""
