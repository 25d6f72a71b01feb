"""What each release stored still opens, whole. Never change a stored file to make this pass."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
from django.core.management import call_command

from tests.harness.clients import Model, on_turn
from tests.harness.services import eventually
from tests.harness.site import arena, environment
from tests.releases.make import ENDPOINT_KEY, NAMES, SECRET_KEY

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.sqlite3.gz"))
LOOK_INSIDE = """
import json
from agents.credentials import unseal
from tournaments.records.logs import records
events = [[e["seq"], e["kind"], e["payload_json"]] for e in records(Event.objects.all())]
assert not Seat.objects.filter(ended_at=None).exclude(match__ended_at=None).exists()
for match in Match.objects.all():
    for seat, (_, spoken) in enumerate(match.written):
        assert spoken == sum(len(move.action.encode()) for move in match.moves.filter(seat=seat))
    assert len(match.written) == len(match.turns)
print(json.dumps([unseal(Endpoint.objects.get(player__name="hosted").sealed_key), events]))
"""


def unpacked(path, folder):
    (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return folder / path.stem


def holds(new, old):
    """Later versions may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def upgraded(request, stored, database, folder):
    """Start today's site on what a release stored."""
    settings = put_in_place(request, unpacked(stored, folder), database, folder)
    return request.getfixturevalue("new_site")(**settings)


def put_in_place(request, backup, database, folder):
    """Return the settings of a site that has this data, as an upgrade or a restore finds it."""
    settings = {"ARENA_SECRET_KEY": SECRET_KEY, "ARENA_DATA_DIR": folder}
    if database == "sqlite":
        backup.rename(folder / "arena.sqlite3")
    else:
        settings["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        fill = f"from tests.releases.onto_postgres import fill_from; fill_from({str(backup)!r})"
        command = ("restore", backup) if database == "restored" else ("shell", "-c", fill)
        arena(environment(folder, **settings), *command)
    return settings


def test_a_release_is_stored():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
@pytest.mark.parametrize("database", ["sqlite", "postgres", "restored"])
def test_its_data_opens_and_its_live_match_goes_on(request, new_site, release, database, tmp_path):
    site = upgraded(request, release / "backup.sqlite3.gz", database, tmp_path)

    for name, read in {
        "results.csv": lambda text: list(csv.DictReader(io.StringIO(text))),
        "transcripts.jsonl": lambda text: list(map(json.loads, text.splitlines())),
    }.items():
        old = read((release / name).read_text("utf-8"))
        assert old and holds(read(site.get(f"/api/v1/export/{name}").content.decode()), old)
    key, events = json.loads(site.run("shell", "-v0", "-c", LOOK_INSIDE).stdout)
    assert key == ENDPOINT_KEY
    with duckdb.connect(unpacked(release / "run.duckdb.gz", tmp_path), read_only=True) as log:
        logged = log.execute("SELECT seq, kind, payload_json FROM events ORDER BY seq").fetchall()
    assert logged and holds(
        *([[seq, kind, json.loads(text)] for seq, kind, text in rows] for rows in (events, logged))
    )

    if release != RELEASES[0]:
        assert "Winter Cup" in site.get("/competitions/cup/").text
    matches = site.get("/api/v1/matches").json()["items"]
    assert all(site.get(f"/matches/{match['id']}/").ok for match in matches)
    models = [Model(site, name, name) for name in NAMES]
    for model in models:
        (model.match_id,) = (match["id"] for match in matches if match["status"] == "live")
        model.sit()
    on_turn(models).move("[0]")
    assert " 0 differ" in site.run("verify").stdout
    assert "that changed: 0." in site.run("rerate").stdout


@pytest.mark.parametrize(("release", "database"), [("0.1.0", "sqlite"), ("0.2.0", "postgres")])
def test_its_matches_of_games_that_have_changed(request, new_site, release, database, tmp_path):
    stored = Path(__file__).parent / release / "changed-games.sqlite3.gz"
    site = upgraded(request, stored, database, tmp_path)
    chess, wordle, *others = site.get("/api/v1/matches").json()["items"]

    models = [Model(site, name, name) for name in NAMES]
    for model in models:
        model.match_id = chess["id"]
        model.sit()
    on_turn(models).move("[d8h4]")
    assert site.match(chess["id"])["status"] == "finished"
    assert site.standings("Chess-v0")["first"]["games"] == 2

    skipped = "1 skipped (the rules changed: 1)"
    if release == "0.1.0":  # Its Wordle named no sender for a guess.
        assert "changed the game's rules" in eventually(lambda: site.match(wordle["id"])["reason"])
        skipped = "3 skipped (the rules changed: 3)"
    assert f" 0 differ, {skipped}" in site.run("verify").stdout
    assert all(site.get(f"/matches/{match['id']}/").ok for match in others)

    assert "own advice" not in site.get("/api/v1/export/transcripts.jsonl").text
    assert "own advice" in site.run("export", "transcripts", "--private-prompts").stdout

    assert site.standings("Countdown-v0") == {}
    (before,) = site.standings("Countdown-v0&ladder=open-5100-before-2").values()
    assert before["rating"] == pytest.approx(0.568)
    assert site.standings("AgeUp-v0")["first"]["rating"] == 0
    scores = [m["seats"][0]["reward"] for m in others if m["game"] == "Blackjack-v0"]
    assert site.standings("Blackjack-v0")["first"]["wins"] == sum(score > 0.5 for score in scores)
    assert "that changed: 0." in site.run("rerate").stdout


def test_a_board_that_it_cited_gives_the_same_table():
    folder = Path(__file__).parent / "0.2.0"
    call_command("board", folder / "board.json.gz", "--json", stdout=(output := io.StringIO()))
    then = json.loads((folder / "board-table.json").read_text())["items"]
    now = json.loads(output.getvalue())["items"]
    kept = [{key: row[key] for key in row if not key.startswith("elo")} for row in now]
    assert kept == [pytest.approx(row) for row in then]
    assert now[0]["elo"] == pytest.approx(173.718 * then[0]["lead"], abs=0.01)


def test_what_the_first_release_stored_keeps_the_log_prompt(lab):
    database = lab.folder / "data" / "arena.sqlite3"
    unpacked(RELEASES[0] / "backup.sqlite3.gz", lab.folder).replace(database)
    with closing(sqlite3.connect(database)) as stored, stored:
        # Its smoke run becomes a model's run that was stopped before its first match.
        ((text,),) = stored.execute("SELECT profile FROM tournaments_run")
        profile = json.loads(text)
        profile["profiles"][0] |= {"bot": None, "model": "m", "base_url": lab.endpoint.url}
        stored.execute("UPDATE tournaments_run SET profile = ?", [json.dumps(profile)])
        stored.execute("UPDATE tournaments_fixture SET match_id = NULL")
        stored.execute("UPDATE agents_player SET policy = '' WHERE name LIKE '%mock-random'")

    lab.run("smoke", "--resume", "1")

    assert lab.endpoint.requests[0]["messages"][1]["content"].startswith("\n[GAME] You run a town")
    assert lab.query("SELECT prompt FROM agents_endpoint") == [("log",)]
    exported = lab.run("export", "transcripts", "--player", "hosted")
    sent = [turn["messages"] for turn in json.loads(exported)["turns"] if turn["messages"]]
    assert sent and all(each[1]["content"].startswith("\n[GAME] You are") for each in sent)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
@pytest.mark.server
def test_its_export_can_be_rated(release, tmp_path):
    rated = arena(environment(tmp_path), "rate", release / "results.csv", "--json").stdout
    assert {row["name"] for row in json.loads(rated)["ratings"]} == {*NAMES, "hosted"}
