"""A throwaway site on loopback."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from tests.harness.services import Postgres, Redis
from tests.harness.site import Site


@contextmanager
def running_site(backend: str, **settings: object) -> Iterator[Any]:
    with ExitStack() as cleanup:
        if backend == "production":
            postgres, redis = cleanup.enter_context(closing(Postgres())), Redis()
            cleanup.callback(redis.stop)
            settings |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        yield cleanup.enter_context(closing(Site(folder, ARENA_RATE_LIMITS="off", **settings)))
