import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest

from tests.harness.blanks import blank_postgres, blank_sqlite
from tests.harness.clients import Model, seated
from tests.harness.researcher import Researcher
from tests.harness.services import eventually, postgres_programs
from tests.harness.site import arena, environment

SECRET = {"ARENA_SECRET_KEY": "the same on both sites"}


def everything_shown(site):
    paths = ["export/results.csv", "export/transcripts.jsonl", "players", "leaderboard?game=Nim-v0"]
    return [site.get(f"/api/v1/{path}").text for path in paths]


def a_past_and_a_live_match(site):
    winner, loser = seated(site, "Nim-v0")
    winner.move("Ünïcode and 'quotes' \\ [0 1]")
    loser.game.send("leave")
    winner.game.expect("game_over")
    first, second = seated(site, "TicTacToe-v0")
    first.move("[4]")
    # The standings are fitted a moment after the match, and change what the site shows.
    eventually(lambda: sum(bool(each["elo"]) for each in site.standings("Nim-v0").values()) == 2)
    return second


def carries_on(site, waiting):
    waiting.sit(site).game.expect("observation")
    waiting.move("[0]")
    waiting.game.send("leave")
    assert waiting.game.expect("game_over")["outcome"] == "loss"
    assert seated(site, "Nim-v0")[0].match_id > waiting.match_id


@pytest.mark.timeout(600)
def test_a_site_moves_to_postgres_and_its_backup_restores_whole(
    new_site, postgres, endpoint, tmp_path
):
    embedded = new_site(**SECRET, ARENA_ALLOW_PRIVATE_ENDPOINTS=1)
    waiting, owner = a_past_and_a_live_match(embedded), Researcher(embedded)
    page = owner.host("kept", endpoint, key="sk-kept")
    owner.post(page, action="pause")
    embedded.run("backup", tmp_path / "from-sqlite")
    shown = everything_shown(embedded)

    moved = {"DATABASE_URL": postgres.new_database(), **SECRET}
    done = arena(environment(tmp_path, **moved), "restore", embedded.folder / "arena.sqlite3")
    assert (done.stdout.split(" and ")[0], done.stderr) == ("Restored 2 matches", "")
    production = new_site(**moved)
    assert everything_shown(production) == shown
    production.run("backup", tmp_path / "from-postgres")
    carries_on(production, waiting)
    owner.site = production
    assert "kept" in owner.read(page)

    for name in ("from-sqlite", "from-postgres"):
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
        blank_sqlite(folder := tmp_path / f"restored-{name}")
        env = environment(folder)
        assert "another secret key" in arena(env, "restore", tmp_path / name).stderr
        assert arena(env, "export", "transcripts").stdout == shown[1]


def test_postgres_own_dump_restores_too(new_site, postgres, tmp_path):
    site = new_site(DATABASE_URL=blank_postgres(postgres))
    waiting, target = a_past_and_a_live_match(site), postgres.new_database()
    dump, restore = (postgres_programs() / name for name in ("pg_dump", "pg_restore"))
    subprocess.run([dump, "-Fc", "-f", tmp_path / "dump", site.env["DATABASE_URL"]], check=True)
    subprocess.run([restore, "--no-owner", "-d", target, tmp_path / "dump"], check=True)

    restored = new_site(DATABASE_URL=target)
    assert everything_shown(restored) == everything_shown(site)
    site.web.stop()
    carries_on(restored, waiting)


def test_nothing_is_overwritten_and_a_bad_file_is_named(shared_site, tmp_path):
    site, good, bad = shared_site(), tmp_path / "good", tmp_path / "bad"
    Model(site)
    site.run("backup", good)
    assert "never replaces" in site.run("backup", good, check=False).stderr
    assert "already has" in site.run("restore", good, check=False).stderr

    def refusal():
        done = arena(environment(tmp_path / "new"), "restore", bad, check=False)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        return done.stderr

    assert "no file" in refusal()
    for content in (b"", b"name,rating\n" * 100, good.read_bytes()[:100_000]):
        bad.write_bytes(content)
        assert "not a whole Arena backup" in refusal()
    bad.write_bytes(good.read_bytes())
    with closing(sqlite3.connect(bad)) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (999, 'matches', '9999_next', '')")
    assert "newer Arena" in refusal()
