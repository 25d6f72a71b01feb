"""Pages on Postgres with 100,000 and with 1,000,000 matches, asked for in turn over HTTP."""

import os
import time
from contextlib import ExitStack
from typing import Any

import numpy as np
import requests

from benchmarks.sites import fill
from tests.harness.standalone import running_site

SIZES = (100_000, 1_000_000)
REQUESTS = 60
PATHS = (
    "/leaderboard/",
    "/leaderboard/?game=Chess-v0",
    "/leaderboard/?game=Chess-v0&rating=clean&kind=model",
    "/players/p0/?vs=p1&vs=p2&vs=p3",
    "/",
    "/watch/",
    "/matches/",
    "/matches/?game=Chess-v0",
    "/matches/?player=p0&outcome=loss",
    "/matches/?player=p0&opponent=p1",
    "/api/v1/matches?player=p0",
    "/admin/matches/match/",
    "/admin/matches/match/?q=p0",
    "/admin/matches/match/?status__exact=void",
)


def filled_site(cleanup: ExitStack, matches: int) -> Any:
    site = cleanup.enter_context(running_site("production", workers=0))
    fill(site, matches)
    site.admin = requests.Session()
    site.admin.get(f"{site.url}/admin/login/")
    form = {"username": "admin", "password": "admin"}
    site.admin.post(
        f"{site.url}/admin/login/", form | {"csrfmiddlewaretoken": site.admin.cookies["csrftoken"]}
    )
    site.visitor = requests.Session()
    return site


def milliseconds(site: Any, path: str) -> float:
    started = time.perf_counter()
    session = site.admin if path.startswith("/admin/") else site.visitor
    if session.get(site.url + path, allow_redirects=False).status_code != 200:
        raise SystemExit(f"{path} failed:\n{site.logs()}")
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    with ExitStack() as cleanup:
        sites = [filled_site(cleanup, size) for size in SIZES]
        os.sync()
        print("| Page | p95 at 100,000 | p95 at 1,000,000 | Ratio |\n|---|---|---|---|")
        for path in PATHS:
            times = [[milliseconds(site, path) for site in sites] for _ in range(REQUESTS + 5)]
            small, large = np.percentile(times[5:], 95, axis=0)
            print(
                f"| `{path}` | {small:.0f} ms | {large:.0f} ms | {large / small:.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
