"""The protocol between a server and a referee: one line of JSON for each request and answer."""

import json
import socket
from typing import Any

_ENCODER = json.JSONEncoder(default=vars, separators=(",", ":"))


def encode(message: object) -> bytes:
    return f"{_ENCODER.encode(message)}\n".encode()


def receive(connection: socket.socket, seconds: float | None = None) -> Any:
    connection.settimeout(seconds)
    line = bytearray()
    while not line.endswith(b"\n"):
        if not (part := connection.recv(65536)):
            raise EOFError
        line += part
    return json.loads(line)
