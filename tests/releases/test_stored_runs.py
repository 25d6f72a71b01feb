"""The runs, leagues and finals that each release stored open whole, and the stopped ones go on."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness.endpoint import completion
from tests.harness.lab import USAGE
from tests.harness.policies import first_listed
from tests.harness.site import ARENA, arena, environment
from tests.releases.test_releases import holds, put_in_place, unpacked

GO_ON = "from tests.releases.going_on import main; main()"
CAPPED_RANK, KILLED_RANK, LEAGUE = "2", "3", "4"
"""Run 1 is a finished rank, and run 5 a fork."""
ABOUT_THE_RUN = {"run", "label", "status", "cost", "parent", "after", "matches"}
NOTES = {"problems", "stopped_early"}
FIXTURES = "SELECT id, run_id, unit, round, game, seed, lineup, match_id FROM tournaments_fixture"
FINAL_FIXTURES = """
    SELECT id, track, division, missed, round, game, seed, replays, match_id, players, due_at, (
        SELECT json_group_array(entry_id) FROM (
            SELECT entry_id FROM competitions_fixture_entries WHERE fixture_id = f.id ORDER BY 1
        )
    ) AS entries FROM competitions_fixture f
"""


def rows(database, query):
    cursor = database.execute(f"{query} ORDER BY id")
    names, lists = (
        [each[0] for each in cursor.description],
        ("lineup", "missed", "players", "entries"),
    )
    return [
        {name: json.loads(v) if name in lists else v for name, v in zip(names, row, strict=True)}
        for row in cursor
    ]


@pytest.mark.parametrize(
    ("release", "database"),
    [
        ("0.1.0", "sqlite"),
        pytest.param("0.1.0", "postgres", marks=pytest.mark.twin),
        pytest.param("0.2.0", "sqlite", marks=pytest.mark.twin),
        ("0.2.0", "postgres"),
        pytest.param("0.2.0", "restored", marks=pytest.mark.twin),
    ],
)
@pytest.mark.server
def test_they_open_whole_and_go_on(request, endpoint, release, database, tmp_path):
    folder = Path(__file__).parent / release
    then = json.loads((folder / "runs.json").read_text())
    backup = unpacked(folder / "runs.sqlite3.gz", tmp_path)
    with closing(sqlite3.connect(backup)) as old, old:
        for table, column in (("tournaments_run", "profile"), ("agents_endpoint", "base_url")):
            moved = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
            old.execute(moved, [then["endpoint"], endpoint.url])
        fixtures = rows(old, FIXTURES)
        final_fixtures = rows(old, FINAL_FIXTURES) if "final" in then else []
        spent = {str(pk): cost for pk, cost in old.execute("SELECT id, cost FROM tournaments_run")}
    endpoint.answer = lambda asked: completion(
        first_listed(asked["messages"][-1]["content"]), usage=USAGE
    )
    settings = put_in_place(request, backup, database, tmp_path)
    env = environment(tmp_path, ARENA_ALLOW_PRIVATE_ENDPOINTS=1, **settings)

    command = [*ARENA, "shell", "-v0", "-c", GO_ON]
    done = subprocess.run(
        command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    now = json.loads(done.stdout)

    assert now["fixtures"] == fixtures
    if release != "0.1.0":  # It filled seats with another bot.
        assert now["scheduled_today"] == now["schedule"]
    assert {pk: run["cost"] for pk, run in now["runs"].items()} == spent
    for pk, printed in then["reports"].items():
        run = now["runs"][pk]
        assert run["status"] == printed["status"]
        results = {key: value for key, value in printed.items() if key not in ABOUT_THE_RUN}
        if run["status"] == "finished":
            assert holds(run["stored"], results)
        else:  # Releases left a stopped run's last unit out. Its matches now count as lost.
            assert run["stored"]["progress"]["unfinished"] == 2
        # The intervals of 0.1.0 were too narrow, so only its counts can be worked out again.
        for key in ("table", "names", "wins") if release == "0.1.0" else results.keys() - NOTES:
            assert holds(run["of_whole_units"][key], results[key]), (pk, key)
    killed = now["runs"][KILLED_RANK]
    assert (killed["status"], killed["stored"]["progress"]["finished"]) == ("incomplete", 2)

    assert now["under_its_cap"] == {"status": "incomplete", "cost": 7, "unplayed": 2}
    assert now["resumed"].keys() == {CAPPED_RANK, KILLED_RANK, LEAGUE} & spent.keys()
    for pk, run in now["resumed"].items():
        assert (run["status"], run["unplayed"]) == ("finished", 0)
        assert run["cost"] > spent[pk]
    begun = {str(each["id"]): each["match_id"] for each in fixtures if each["match_id"]}
    assert begun.items() < now["matches"].items()

    assert now["final_fixtures"] == final_fixtures
    if final := now["final"]:
        assert then["final"]["standings"] and holds(final["standings"], then["final"]["standings"])
        assert "Last call for c1" in final["page"]
        assert [final["forfeited"]] == [each["missed"] for each in final_fixtures if each["missed"]]
        assert (final["state"], final["played"]) == ("closed", 6)
    if database == "restored":  # A backup from Postgres runs every migration on its new file.
        arena(env, "backup", tmp_path / "again")
