"""Notebooks as Jupyter writes them."""

import json

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
ABSENT = "import absent_library"  # a cell that cannot run


def cell(kind, source, metadata, **rest):
    return {"cell_type": kind, "source": source.splitlines(True), "metadata": metadata, **rest}


def markdown(source, attachments=None, **metadata):
    return cell(
        "markdown", source, metadata, **({"attachments": attachments} if attachments else {})
    )


def raw(source, **metadata):
    return cell("raw", source, metadata)


def code(source, *outputs, **metadata):
    return cell("code", source, metadata, outputs=list(outputs), execution_count=None)


def stream(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text.splitlines(True)}


def display(data, metadata=None):
    return {"output_type": "display_data", "data": data, "metadata": metadata or {}}


def notebook(*cells, **metadata):
    whole = {"cells": cells, "metadata": KERNEL | metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1).encode()
