"""A throwaway site with its own Postgres and Redis, for use outside pytest's fixtures."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from tests.harness.services import Postgres, Redis
from tests.harness.site import Site

_ENROL = """
from agents.credentials import hash_token
Player.objects.bulk_create(
    Player(name=name, key=name, slug=name, kind="remote", token_hash=hash_token(name))
    for name in (f"{prefix}-{{number}}" for number in range({count}))
)
"""


@contextmanager
def running_site(backend: str, **settings: object) -> Iterator[Any]:
    with ExitStack() as cleanup:
        postgres = redis = None
        if backend == "production":
            postgres, redis = cleanup.enter_context(closing(Postgres())), Redis()
            cleanup.callback(redis.stop)
            settings |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        site = cleanup.enter_context(closing(Site(folder, **settings)))
        site.postgres, site.redis = postgres, redis
        yield site


def enrol(site: Any, count: int) -> list[str]:
    """Add remote models directly, since HTTP would take minutes. Each one's name is its token."""
    prefix = uuid.uuid4().hex[:8]
    site.run("shell", "-c", _ENROL.format(prefix=prefix, count=count))
    return [f"{prefix}-{number}" for number in range(count)]
