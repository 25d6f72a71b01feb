"""Taking out of Autobahn the work that slows every frame and handshake."""

import autobahn.twisted.websocket
import autobahn.websocket.protocol


class Masker:
    """RFC 6455's XOR. Autobahn's version releases the GIL six times a frame, which is slow."""

    def __init__(self, mask: bytes, _length: int | None = None) -> None:
        self._mask, self._done = mask, 0

    def pointer(self) -> int:
        return self._done

    def process(self, data: bytes) -> bytes:
        start, size = self._done % 4, len(data)
        key = (self._mask * (size // 4 + 2))[start : start + size]
        self._done += size
        return (int.from_bytes(data) ^ int.from_bytes(key)).to_bytes(size)


def patch_autobahn() -> None:
    vars(autobahn.websocket.protocol)["create_xor_masker"] = Masker
    # It formats and colours its debug lines even when nobody logs them.
    for module in (autobahn.websocket.protocol, autobahn.twisted.websocket):
        vars(module).update(dict.fromkeys(("pformat", "hltype", "hlval"), lambda _: ""))
