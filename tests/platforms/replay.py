"""Reads requests from a file, and writes this Python's platform and its replies to another."""

import json
import sys
import sysconfig
from pathlib import Path

from lab_core.kit.lab import finish
from lab_core.kit.protocol import respond

requests, replies = (Path(name).absolute() for name in sys.argv[1:])
answers = [finish(respond(json.dumps(request))) for request in json.loads(requests.read_bytes())]
replies.write_bytes(json.dumps([sysconfig.get_platform(), answers]).encode())
