"""A zip file that is made piece by piece as it is sent."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

File = tuple[str, Iterable[bytes]]

_READABLE = 0o644 << 16


class _Pipe(io.RawIOBase):
    """Holds what the zip writer has written since it was last emptied."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return memoryview(data).nbytes

    def empty(self) -> bytes:
        held, self._held = bytes(self._held), bytearray()
        return held


def streamed(files: Iterable[File], made: datetime) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, chunks in files:
            member = zipfile.ZipInfo(name, made.timetuple()[:6])
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, _READABLE
            with archive.open(member, "w", force_zip64=True) as file:
                for chunk in chunks:
                    file.write(chunk)
                    yield pipe.empty()
    yield pipe.empty()
