import signal
import socket
import sys
import time

from tests.harness.clients import Model, seated
from tests.harness.services import eventually

_COUNTING_SOCKETS = """
import gc, signal
from arena_site.cli import main

def count(*_):
    alive = sum(type(each).__name__ == "WebSocketProtocol" for each in gc.get_objects())
    print(f"{alive} sockets alive", flush=True)

signal.signal(signal.SIGUSR1, count)
main()
"""


def test_closed_sockets_are_freed_without_a_full_collection(new_site):
    site = new_site(program=[sys.executable, "-c", _COUNTING_SOCKETS])
    model = Model(site)
    *closing, _staying = [model.lobby() for _ in range(6)]
    time.sleep(0.5)  # By now only a full collection would look at them.
    for each in closing:
        each.close()

    def one_is_left():
        site.web.popen.send_signal(signal.SIGUSR1)
        return "\n1 sockets alive" in site.logs()

    eventually(one_is_left, 15)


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
