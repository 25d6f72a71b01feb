"""What passes between a server and a referee: one line of JSON, and then one in answer."""

import json
import math
import socket
import struct
import time
from typing import Any

_ENCODER = json.JSONEncoder(default=vars, separators=(",", ":"))


def encode(message: object) -> bytes:
    return f"{_ENCODER.encode(message)}\n".encode()


def wake_each_second(connection: socket.socket) -> None:
    """Lets `receive` keep time. Python's own timeouts poll first, which gives up the GIL again."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 1, 0))


def receive(connection: socket.socket, seconds: float = math.inf) -> Any:
    line, deadline = bytearray(), time.monotonic() + seconds
    while not line.endswith(b"\n"):
        try:
            part = connection.recv(65536)
        except BlockingIOError:
            if time.monotonic() < deadline:
                continue
            raise TimeoutError from None
        if not part:
            raise EOFError
        line += part
    return json.loads(line)
