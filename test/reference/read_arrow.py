"""Prints Arrow IPC files as JSON, read by pyarrow."""

import json
import sys

import pyarrow as pa


def read(path):
    table = pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    metadata = {key.decode(): value.decode() for key, value in (table.schema.metadata or {}).items()}
    return {"metadata": metadata, "rows": table.to_pylist()}


print(json.dumps([read(path) for path in sys.argv[1:]]))
