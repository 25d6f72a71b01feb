import json
import os
import re
from datetime import UTC, datetime

import duckdb
import pytest

from tournaments.models import Event, Run
from tournaments.records import logs

pytestmark = pytest.mark.django_db


def new_run(*payloads, label="rank"):
    run = Run.objects.create(kind="rank", label=label, profile={})
    ts = datetime(2026, 1, 2, 3, 4, 5, 678, UTC)
    Event.objects.bulk_create(
        Event(run=run, seq=seq, agent_id="bare", t=3, kind="reply", payload=payload, ts=ts)
        for seq, payload in enumerate(payloads, 1)
    )
    return run


def query(path, sql):
    with duckdb.connect(path, read_only=True) as log:
        return log.execute(sql).fetchall()


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_the_log_holds_its_own_runs_events_and_stands_alone(tmp_path):
    new_run({"text": "another run"})
    text = 'a "quote",\n\\ and 城'
    run = new_run({"text": text}, {})
    path = logs.write_log(run, tmp_path / "it's [a] *folder?")
    assert re.search(r"/logs/arena/\d{4}-\d\d-\d\d/rank-\d{6}\.duckdb$", str(path))
    assert files(tmp_path) == {path}
    assert " ".join(row[0] for row in query(path, "DESCRIBE events")) == (
        "run_id seq agent_id t kind payload_json ts schema_version"
    )
    first, _ = query(path, "FROM events")
    assert first[:5] == (run.pk, 1, "bare", 3, "reply")
    assert json.loads(first[5]) == {"text": text}
    assert first[6:] == (datetime(2026, 1, 2, 3, 4, 5, 678), 1)
    assert query(path, "SELECT payload_json->>'text' FROM events") == [(text,), (None,)]


def test_half_a_surrogate_pair_does_not_lose_the_log(tmp_path):
    path = logs.write_log(new_run({"text": "a\ud83d"}), tmp_path)
    assert query(path, "SELECT payload_json->>'text' FROM events") == [("a?",)]


@pytest.mark.parametrize(
    ("label", "safe"), [("../a b/c:d", "a-b-c-d"), ("..", "run"), ("城" * 100, "城" * 50)]
)
def test_any_label_makes_a_file_name(tmp_path, label, safe):
    path = logs.write_log(new_run(label=label), tmp_path)
    assert path.parent.parent == tmp_path / "logs" / "arena"
    assert path.stem[:-7] == safe
    assert query(path, "FROM events") == []


@pytest.mark.parametrize("links", [True, False])
def test_logs_of_the_same_second_are_all_kept(tmp_path, monkeypatch, links):
    class Stopped(datetime):
        @classmethod
        def now(cls):
            return cls(2026, 1, 2, 3, 4, 5)

    def refuse(*paths):
        raise PermissionError

    monkeypatch.setattr(logs, "datetime", Stopped)
    if not links:
        monkeypatch.setattr(os, "link", refuse)
    paths = [logs.write_log(new_run(*[{}] * count), tmp_path) for count in (1, 2)]
    assert [path.name for path in paths] == ["rank-030405.duckdb", "rank-2-030405.duckdb"]
    assert [len(query(path, "FROM events")) for path in paths] == [1, 2]


def test_an_interrupted_write_leaves_nothing(tmp_path, monkeypatch):
    def interrupt(*paths):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "link", interrupt)
    with pytest.raises(KeyboardInterrupt):
        logs.write_log(new_run({}), tmp_path)
    assert not files(tmp_path)
