"""Code that goes wrong only in the page, and what `verify` then says."""

SUM = "sum(dtype=np.int32 if np.dtype(int).itemsize == 4 else int)"
SQUARES = f"(np.arange(1, state.count + 1) ** 2).{SUM}"


def failure(finished):
    assert finished.returncode == 1, finished.stdout + finished.stderr
    assert "Traceback" not in finished.stderr
    return finished.stderr
