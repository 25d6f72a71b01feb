"""From the second of two equal players sending `queue` to its `match_found`, on a real site."""

import time
from typing import Any

import numpy as np

from tests.harness.clients import Model
from tests.harness.standalone import running_site

PACES = {"a pair a second": (1.0, 20), "one pair straight after another": (0.0, 100)}
"""The pause before each pair, and the number of pairs. A busy site waits, to pair in bulk."""


def milliseconds_to_pair(site: Any, pause: float) -> float:
    time.sleep(pause)
    Model(site).queue("TicTacToe-v0")
    second = Model(site).lobby()
    started = time.perf_counter()
    second.send("queue", environments=["TicTacToe-v0"])
    second.skip_to("match_found")
    took = time.perf_counter() - started
    site.close_sockets()
    return 1000 * took


def main() -> None:
    for backend in ("embedded", "production"):
        with running_site(backend) as site:
            for pace, (pause, pairs) in PACES.items():
                times = [milliseconds_to_pair(site, pause) for _ in range(pairs)]
                median, p99 = np.percentile(times, [50, 99])
                print(f"{backend}, {pace}: median {median:.0f} ms, p99 {p99:.0f} ms")


if __name__ == "__main__":
    main()
