"""Running an author's Python: each job in a process of its own, cached under what it used."""
