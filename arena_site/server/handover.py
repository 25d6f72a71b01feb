"""Passing an accepted connection from the front process to a web process, over a Unix socket."""

import json
import socket
from typing import Any

_NOTE_BYTES = 256
"""The fixed size of every message, so that one read takes one connection."""

Origin = dict[str, Any]
"""Keys of the ASGI scope that the connection itself cannot give, because it is relayed."""


def send(channel: socket.socket, connection: socket.socket, origin: Origin) -> None:
    note = json.dumps([connection.family, origin]).encode().ljust(_NOTE_BYTES)
    socket.send_fds(channel, [note], [connection.fileno()])


def receive(channel: socket.socket) -> tuple[socket.socket, Origin]:
    """Return the next connection that the front process has passed, with its origin.

    Raise `EOFError` if the front process is gone, and `OSError` if this one has too many open
    files.
    """
    note, descriptors, _, _ = socket.recv_fds(channel, _NOTE_BYTES, 1)
    if not note:
        raise EOFError
    if not descriptors:
        raise OSError("A connection was dropped, because this process has too many open files.")
    family, origin = json.loads(note)
    return socket.socket(family, fileno=descriptors[0]), origin
