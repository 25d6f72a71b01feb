"""What a run locks, and for how long."""

import sqlite3
import threading
import time
from contextlib import closing

import pytest

from tests.harness.blanks import blank_postgres
from tests.harness.endpoint import completion
from tests.harness.services import eventually


@pytest.fixture
def with_trouble(lab):
    return lab


def test_a_run_cannot_be_resumed_from_another_host_until_its_process_ends(lab, postgres, tmp_path):
    lab.env["DATABASE_URL"] = blank_postgres(postgres)
    released = threading.Event()

    def answer(request):
        released.wait(60 if len(lab.endpoint.requests) > 2 else 0)  # After the two trial calls.
        return lab.answer(request)

    lab.endpoint.answer = answer
    process = lab.start("rank", lab.profile())
    eventually(lambda: len(lab.endpoint.requests) > 2, 60)
    lab.env["ARENA_DATA_DIR"] = str(tmp_path / "another host")

    lab.run("rank", "--resume", "1", code=1)
    assert "Run 1 is being played by another process." in lab.said

    process.kill()
    process.communicate()
    released.set()
    assert lab.run("rank", "--resume", "1", "--json")["status"] == "finished"


def test_the_database_takes_writes_while_a_slow_game_thinks(with_trouble):
    lab = with_trouble
    lab.endpoint.answer = lambda _: completion("[doze]")
    process = lab.start("rank", lab.profile(games=["Slow-v0"], rounds=1, concurrency=1))
    eventually(lambda: len(lab.endpoint.requests) > 3, 60)  # The game is loaded by the second move.
    time.sleep(0.5)
    path = lab.folder / "data" / "arena.sqlite3"
    with closing(sqlite3.connect(path, timeout=1)) as database:
        database.execute("BEGIN IMMEDIATE")  # Raises if the run holds the write lock.
        assert database.execute("SELECT max(number) FROM matches_move").fetchone() == (1,)
    process.kill()
    process.communicate()
