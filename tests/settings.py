"""Settings for tests that call the code directly. They never touch a real site's data."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("ARENA_")]:
    if not _name.startswith("ARENA_TEST_"):
        del os.environ[_name]
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
os.environ["ARENA_DATA_DIR"] = tempfile.mkdtemp(prefix="arena-test-")
atexit.register(shutil.rmtree, os.environ["ARENA_DATA_DIR"], ignore_errors=True)

from arena_site.settings import *  # noqa: E402, F403

# A file, because threads cannot share an in-memory database's locks.
DATABASES["default"]["TEST"] = {"NAME": ARENA_DATA_DIR / "test.sqlite3"}  # noqa: F405
