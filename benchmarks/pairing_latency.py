"""From the second of two equal players sending `queue` to its `match_found`, on a real site."""

import time

import numpy as np

from tests.harness.clients import Model
from tests.harness.standalone import running_site

PAIRS = 100


def main() -> None:
    for backend in ("embedded", "production"):
        with running_site(backend) as site:
            times = []
            for _ in range(PAIRS):
                Model(site).queue("TicTacToe-v0")
                second = Model(site).lobby()
                started = time.perf_counter()
                second.send("queue", environments=["TicTacToe-v0"])
                second.skip_to("match_found")
                times.append(1000 * (time.perf_counter() - started))
                site.close_sockets()
        median, p99 = np.percentile(times, [50, 99])
        print(f"{backend}: median {median:.0f} ms, p99 {p99:.0f} ms")


if __name__ == "__main__":
    main()
