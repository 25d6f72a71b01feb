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

# The real hasher is slow on purpose. Sites that the tests start still use it.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if os.environ.get("ARENA_TEST_POSTGRES"):
    # conftest.py starts the server and fills in its port. Nothing can listen on port 0.
    DATABASES["default"] = environment.postgres("postgres://arena@127.0.0.1/arena")  # noqa: F405
    DATABASES["default"]["PORT"] = "0"  # noqa: F405
else:
    # A file, because threads cannot share an in-memory database's locks.
    DATABASES["default"]["TEST"] = {"NAME": ARENA_DATA_DIR / "test.sqlite3"}  # noqa: F405

# Otherwise each test's client would list every static file as it starts.
SERVESTATIC_AUTOREFRESH = True
