import gc
import os
import shutil
import signal
import sys
from contextlib import ExitStack

import pytest
from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Permission
from django.db import connection
from django.db.models.signals import post_migrate

from arena_site.cli import YOUNG_OBJECTS
from tests.harness.blanks import blank_postgres, blank_sqlite, migrated_sqlite, shared_folder
from tests.harness.commands import Command
from tests.harness.endpoint import Endpoint
from tests.harness.lab import Lab
from tests.harness.pages import CHROMIUM_FLAGS, chromium_path
from tests.harness.services import Postgres, Redis, eventually, postgres_programs
from tests.harness.site import Site
from tests.twins import TWINS

BACKENDS = ["embedded", "production"]

KINDS = {
    "unit": "calls the code directly, and is fast",
    "django": "calls pages or actions in this process, on a test database",
    "catalog": "sweeps over every game or variant",
    "server": "starts a server or another process, or waits in real time",
    "browser": "drives Chromium",
}
"""Every test has exactly one of these markers. See docs/testing.md."""
SERVER_FIXTURES = {"shared_site", "new_site", "postgres", "production_programs", "endpoint", "lab"}
KIND_BY_PATH = {
    "tests/games/test_bots.py": "catalog",
    "tests/games/test_catalog.py::test_each_game_has_a_page": "catalog",
    "tests/games/test_conformance.py": "catalog",
    "tests/games/test_environment.py::test_it_leaves_its_host_alone": "server",
    "tests/games/test_environment.py::test_matches_do_not_depend_on_the_order": "server",
    "tests/games/test_own_games.py::test_scripted": "catalog",
    "tests/games/test_playthroughs.py": "catalog",
    "tests/games/test_reviews.py::test_stockfish": "server",
    "tests/games/test_yardstick.py": "catalog",
    "tests/agents/test_programs.py": "server",
    "tests/games/test_referees.py": "server",
}
"""For tests whose fixtures do not show their kind. A key is the start of a test's id."""
SQLITE_ONLY = (
    # It stores a value that Postgres refuses, to check that it can be read back from SQLite.
    "tests/tournaments/test_logs.py::test_half_a_surrogate_pair",
    # These open hundreds of pages. What they check does not depend on the database.
    "tests/games/test_catalog.py::test_each_game_has_a_page",
    "tests/arena_site/test_access.py::test_no_route_shows",
    "tests/competitions/test_embargo.py::test_no_route_shows",
    # It installs a large library, to read files.
    "tests/tournaments/test_exports.py::test_the_real_datasets",
)
ALSO_ON_POSTGRES = ("[stranger]", "[other organiser]")
"""One walk of each kind, so that every route's queries meet Postgres."""


def pytest_configure(config):
    # Workers and searchers lower their own priority. The tests keep every core busy, so another
    # test's processes would starve them, unless all start at the lowest priority that there is.
    os.nice(19)
    shared_folder()  # Before the processes that run the tests start.
    Command.may_fork = sys.platform == "linux"
    for name, meaning in KINDS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    config.addinivalue_line("markers", "database: uses Django's database, on either backend")
    config.addinivalue_line("markers", "twin: repeats a test on another backend; not in CI")


@pytest.hookimpl(tryfirst=True)  # The markers must be there before -m selects by them.
def pytest_collection_modifyitems(items):
    for item in items:
        markers, fixtures = {marker.name for marker in item.iter_markers()}, set(item.fixturenames)
        uses_database = "django_db" in markers or fixtures & {"db", "transactional_db"}
        if not markers & KINDS.keys():
            plain = "django" if uses_database else "unit"
            item.add_marker(_kind_of(item.nodeid, markers, fixtures) or plain)
        if item.name in TWINS:
            item.add_marker("twin")
        is_once = item.nodeid.startswith(SQLITE_ONLY) and not item.nodeid.endswith(ALSO_ON_POSTGRES)
        if uses_database and not is_once:
            item.add_marker("database")


def _kind_of(test_id, markers, fixtures):
    if "browser" in fixtures:
        return "browser"
    if fixtures & SERVER_FIXTURES or markers & {"real_model", "packaging"}:
        return "server"
    return next((kind for path, kind in KIND_BY_PATH.items() if test_id.startswith(path)), None)


def pytest_collection_finish():
    gc.freeze()  # Otherwise every full collection scans thousands of collected tests.
    gc.set_threshold(YOUNG_OBJECTS)


def need(program, package):
    if not program:
        advice = f"{package} is not installed. On Debian: apt-get install {package}"
        (pytest.fail if os.environ.get("ARENA_TEST_NO_SKIPS") else pytest.skip)(advice)
    return program


@pytest.fixture(scope="session")
def postgres():
    need(postgres_programs(), "postgresql")
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    """With ARENA_TEST_POSTGRES set, Django's test database is made on a throwaway server.

    It is not the server of the `postgres` fixture, which some tests stop.
    """
    if connection.vendor == "postgresql":
        need(postgres_programs(), "postgresql")
        server = Postgres()
        request.addfinalizer(server.close)
        connection.settings_dict["PORT"] = server.port
    else:
        shutil.copy(migrated_sqlite(), connection.settings_dict["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """SQLite's is a migrated copy. Postgres's goes with its server."""
    return True


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Emptying the tables after a test would make every permission again. See `change_player`."""
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@pytest.fixture
def change_player(db):
    create_permissions(apps.get_app_config("agents"), verbosity=0)
    return Permission.objects.get(codename="change_player")


@pytest.fixture
def production_programs():
    need(postgres_programs(), "postgresql")
    need(shutil.which("redis-server"), "redis-server")


def open_site(request, cleanup, backend, **settings):
    redis, folder = None, request.getfixturevalue("tmp_path_factory").mktemp("site")
    blank_sqlite(folder)
    if backend == "production":
        need(shutil.which("redis-server"), "redis-server")
        database = blank_postgres(request.getfixturevalue("postgres"))
        redis = Redis()  # One for each site: a server's databases share pub/sub.
        cleanup.callback(redis.stop)
        settings = {"DATABASE_URL": database, "REDIS_URL": redis.url, **settings}
    site = Site(folder, **{"ARENA_PRELOAD_GAMES": "off"} | settings)
    site.redis = redis
    cleanup.callback(site.close)
    return site


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def new_site(request):
    """Start a site that the test may kill."""
    with ExitStack() as cleanup:
        yield lambda backend="embedded", **settings: open_site(
            request, cleanup, backend, **settings
        )


@pytest.fixture(scope="session")
def _shared_sites():
    with ExitStack() as cleanup:
        yield {}, set(), cleanup


@pytest.fixture(autouse=True)
def _shared_sites_in_use(_shared_sites):
    """Pause the shared sites that a test did not use.

    Idle, they would together use a whole core.
    """
    sites, paused, _ = _shared_sites
    used = {}
    yield used
    for site in set(sites.values()) - used.keys() - paused:
        site.web.popen.send_signal(signal.SIGSTOP)
        paused.add(site)


@pytest.fixture
def shared_site(request, _shared_sites, _shared_sites_in_use):
    """Get a site that other tests use too. It must log no traceback."""
    (sites, paused, cleanup), used = _shared_sites, _shared_sites_in_use

    def get(backend="embedded", **settings):
        # Once a test has stopped Postgres, an older site would log errors for its lost connections.
        stops = request.getfixturevalue("postgres").stops if backend == "production" else 0
        key = (backend, stops, *settings.items())
        # Some supervisors reap paused processes.
        if key not in sites or (sites[key] in paused and sites[key].web.popen.poll() is not None):
            sites[key] = open_site(request, cleanup, backend, **settings)
        site = sites[key]
        if site in paused:
            paused.remove(site)
            site.web.popen.send_signal(signal.SIGCONT)
            eventually(lambda: site.get("/healthz").ok)
        used.setdefault(site, site.logs())
        return site

    yield get
    for site, earlier in used.items():
        site.close_sockets()
        new = [line for line in site.logs().splitlines() if line not in earlier]
        unexpected = [line for line in new if " ERROR " in line and "matches.actions" not in line]
        assert not unexpected, site.logs()


@pytest.fixture
def site(shared_site, backend):
    return shared_site(backend)


@pytest.fixture
def endpoint():
    server = Endpoint()
    yield server
    server.close()


@pytest.fixture
def lab(tmp_path, endpoint):
    return Lab(tmp_path, endpoint)


@pytest.fixture
def browser():
    """Not shared: Playwright's event loop must not outlive the test."""
    from playwright.sync_api import expect, sync_playwright

    path = need(chromium_path(), "chromium-headless-shell")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
