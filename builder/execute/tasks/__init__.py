"""What a worker can be asked to do. Only workers import these, so the build needs no NumPy.

A task is a generator: it takes a job's request and yields its answers, which are plain data.
"""
