import random
import socket
import time
from itertools import pairwise

from websockets.utils import apply_mask

from arena_site.server.framing import Masker
from tests.harness.clients import seated


def test_a_frame_is_unmasked_however_it_is_cut_up():
    chance = random.Random(0)
    for size in (0, 1, 5, 1000):
        mask, payload = chance.randbytes(4), bytes(3) + chance.randbytes(size)
        masked, masker = apply_mask(payload, mask), Masker(mask)
        cuts = sorted([0, len(payload), *chance.choices(range(len(payload)), k=4)])
        assert b"".join(masker.process(masked[a:b]) for a, b in pairwise(cuts)) == payload
        assert masker.pointer() == len(payload)


def test_a_reader_that_pauses_gets_all_that_did_not_fit_its_socket(shared_site):
    site = shared_site()
    path = "/static/admin/js/vendor/xregexp/xregexp.js"
    whole, times = site.get(path).content, 30
    ask = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
    with socket.create_connection(("127.0.0.1", site.port), 30) as connection:
        connection.sendall(
            (f"{ask}\r\n" * (times - 1) + f"{ask}Connection: close\r\n\r\n").encode()
        )
        time.sleep(1.5)
        seated(site, "Nim-v0")[0].move("[0 1]")
        assert connection.makefile("rb").read().count(whole) == times
