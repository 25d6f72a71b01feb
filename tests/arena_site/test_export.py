import csv
import html
import io
import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
import requests

from agents import house
from agents.models import Endpoint, Player
from arena_games.steps import as_prompt
from leaderboard.files import results_file
from leaderboard.files.rated import Options
from matches import tasks
from matches.actions import ending
from matches.actions.moving import submit_move
from matches.models import Match
from matches.records import exports, sizes
from matches.records.selection import Selection
from tests.harness.archive import fill
from tests.harness.clients import matched, together
from tests.harness.endpoint import completion
from tests.harness.policies import first_listed
from tests.harness.services import eventually
from tests.matches.conftest import new_match, new_player  # noqa: F401

HEADER = (
    "match_id,game,ended_at,seat,player,kind,team,role,rank,reward,outcome,counted,at_fault,"
    "witnessed,moves,invalid_moves,seconds,cost,outdated,rated\n"
)


def rows(**filters):
    text = b"".join(exports.results_csv(Selection.read(**filters))).decode()
    assert text.startswith(HEADER)
    return list(csv.DictReader(io.StringIO(text)))


def lines(**filters):
    text = b"".join(exports.transcripts_jsonl(Selection.read(**filters)))
    return [json.loads(line) for line in text.splitlines()]


def fill_site(site, count):
    """Add made-up matches, each with 25 KB of replies."""
    script = f"from tests.harness.archive import fill; fill({count}, reply_length=12_500)"
    site.run("shell", "-c", script)


def test_a_filter_keeps_every_seat_of_ended_public_matches(db, request, monkeypatch):
    monkeypatch.setattr(exports, "MATCHES_A_BATCH", 2)
    monkeypatch.setattr(sizes, "MOVES_AT_ONCE", 1)
    fill(6)
    private, *public = Match.objects.order_by("id").values_list("id", flat=True)
    Match.objects.filter(pk=private).update(visibility="private")
    request.getfixturevalue("new_match")(players=list(Player.objects.filter(kind="remote")))

    for filters in ({}, {"player": "filler-1", "outcome": "loss"}):
        seats = [(int(row["match_id"]), int(row["seat"])) for row in rows(**filters)]
        assert seats == [(match, seat) for match in public for seat in (0, 1)]
        assert [line["id"] for line in lines(**filters)] == public
    assert rows(player="filler-1", outcome="win") == lines(since="2026-01-02") == []


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
@pytest.mark.django_db(transaction=True)
def test_unrated_matches_have_rows_if_asked_and_are_in_no_rating(request, client):
    fill(1)
    friendly, position, void = (request.getfixturevalue("new_match")() for _ in range(3))
    Match.objects.filter(pk__in=[friendly.pk, position.pk]).update(rated=False)
    Match.objects.filter(pk=position.pk).update(last_move=1)
    submit_move(position.seats.first(), 1, "[4]")
    ending.leave(friendly.seats.last())
    ending.annul(void.pk)

    told = ("rated", "rank", "reward", "outcome", "counted", "moves")
    assert [tuple(row[key] for key in told) for row in rows()][2::2] == [
        ("false", "0", "1.0", "win", "true", "0"),
        ("false", "", "", "none", "false", "1"),
        ("false", "", "", "", "false", "0"),
    ]
    listed = client.get(f"/matches/?player={position.seats.first().player.slug}").text
    assert "one move" in listed and ">draw<" not in listed and "outcome draw" not in listed
    assert b"".join(client.get("/api/v1/export/results.csv")).count(b"\n") == 3
    every = b"".join(client.get("/api/v1/export/results.csv?rated=any"))
    rated = results_file.rate_file(io.BytesIO(every), Options())
    assert rated.names == ["filler-0", "filler-1"]
    assert "unrated matches, left out: 3" in rated.notes


@pytest.mark.parametrize("name", ["=1+1", '+a,"b"', "-é", "@a", "'a"])
def test_text_is_escaped_for_spreadsheets_but_numbers_are_not(db, name):
    fill(1)
    Player.objects.filter(name="filler-1").update(name=name)

    row = rows()[1]
    assert row["player"] == f"'{name}"
    assert (row["reward"], row["counted"], row["cost"]) == ("-1.0", "true", "")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("stored", [True, False], ids=["now", "as 0.1.0 stored it"])
def test_observations_add_up_to_the_log_prompt(request, endpoint, monkeypatch, stored):
    monkeypatch.setattr("matches.actions.saving.offer_turn", lambda *_: None)
    endpoint.answer = lambda asked: completion(
        first_listed(asked["messages"][-1]["content"]), reasoning_content="Hmm."
    )
    models = [house.add_model(name, endpoint.url, "m", "sk-secret") for name in "ab"]
    Endpoint.objects.update(prompt="log")
    match = request.getfixturevalue("new_match")(players=models)
    for number in range(4):
        tasks.take_turn(match.pk, number)
    ending.leave(match.seats.first())

    if not stored:
        match.prompts.all().delete()
    (transcript,) = lines()
    assert [turn["messages"] for turn in transcript["turns"]] == [
        asked["messages"] for asked in endpoint.requests
    ]
    history = [[], []]
    for turn, asked in zip(transcript["turns"], endpoint.requests, strict=True):
        history[turn["seat"]] += turn["observation"]
        assert as_prompt(history[turn["seat"]]) == asked["messages"][-1]["content"]
        assert turn["reasoning"] == "Hmm."
    assert [turn["reward"] for turn in transcript["turns"]] == [-1, 1, -1, 1]
    assert "sk-secret" not in str(transcript)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("prompt", ["compact", "chat"])
def test_what_a_model_was_sent_is_in_the_export_and_the_replay(
    request, client, endpoint, monkeypatch, prompt
):
    monkeypatch.setattr("matches.actions.saving.offer_turn", lambda *_: None)
    replies = ["Hm \u00fc <b>", "[4]", "[0]", "[0]", "[1]"]
    endpoint.answer = lambda _: completion(replies.pop(0))
    models = [house.add_model(name, endpoint.url, "m", "") for name in "ab"]
    Endpoint.objects.update(prompt=prompt, system_prompt="Be <bold>.")
    Player.objects.update(prompt_is_public=True)
    match = request.getfixturevalue("new_match")(players=models)
    for number in range(5):
        tasks.take_turn(match.pk, number)
    assert "Be &lt;bold" not in client.get(f"/matches/{match.pk}/?turn=1").text  # Still live.
    ending.leave(match.seats.first())
    Endpoint.objects.update(system_prompt="Changed since.")

    (transcript,) = lines()
    sent = [asked["messages"] for asked in endpoint.requests]
    assert [turn["messages"] for turn in transcript["turns"]] == sent
    for number, messages in enumerate(sent, 1):
        page = client.get(f"/matches/{match.pk}/?turn={number}").text
        assert all(html.escape(message["content"]) in page for message in messages)


def test_the_site_and_the_command_export_what_the_sockets_sent(site, tmp_path):
    models = [model.sit() for model in matched(site, "KuhnPoker-v0")]
    together(*[lambda model=model: model.play_out(lambda _: "[check]") for model in models])
    name = models[0].name

    answer = site.get(f"/api/v1/export/transcripts.jsonl?player={name}")
    assert answer.headers["content-disposition"].startswith("attachment")
    assert answer.text == site.run("export", "transcripts", "--player", name).stdout
    assert "lab@example.org" not in answer.text
    for model in models:
        frames = map(json.loads, model.game.frames)
        sent = [frame["observation"] for frame in frames if frame["command"] == "observation"]
        own = [turn for turn in answer.json()["turns"] if turn["seat"] == model.seat]
        assert [turn["observation"] for turn in own] == sent
    site.run("export", "--player", name, "--output", tmp_path / "out.csv")
    results = site.get(f"/api/v1/export/results.csv?player={name}").text
    assert results == (tmp_path / "out.csv").read_text()
    assert len(results.splitlines()) == 3
    for route in ("matches", "results"):
        assert len(site.get(f"/api/v1/{route}?player={name}").json()["items"]) == 1


@pytest.mark.parametrize("arguments", [("--since", "soon"), ("--output", "/")])
def test_the_command_explains_an_error_in_one_line(shared_site, arguments):
    done = shared_site().run("export", *arguments, check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


def test_stalled_readers_hold_neither_memory_nor_connections(new_site):
    site = new_site("production", workers=0, ARENA_RATE_LIMITS="on")
    fill_site(site, 2000)
    url = f"{site.url}/api/v1/export/transcripts.jsonl"

    def megabytes():
        status = Path(f"/proc/{site.web.popen.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    assert site.get("/api/v1/export/transcripts.jsonl").text.count("\n") == 2000
    before = megabytes()
    with requests.get(url, stream=True) as stalled:
        time.sleep(3)
        assert megabytes() - before < 20
        assert stalled.content.count(b"\n") == 2000

    def readers_from(address):
        session = requests.Session()
        session.get_adapter(url).init_poolmanager(1, 20, source_address=(address, 0))
        return [session.get(url, stream=True) for _ in range(17)]

    more_than_the_pool = readers_from("127.0.0.1") + readers_from("127.0.0.2")
    assert [reader.status_code for reader in more_than_the_pool] == ([200] * 16 + [429]) * 2
    assert "16 downloads" in more_than_the_pool[-1].json()["detail"]
    assert site.get("/api/v1/matches").ok
    for reader in more_than_the_pool:
        reader.close()
    eventually(lambda: site.get("/api/v1/export/results.csv").ok)
    assert "Traceback" not in site.logs()


def test_a_download_that_fails_midway_is_cut_off(new_site):
    site = new_site()
    fill_site(site, 1200)
    answer = requests.get(f"{site.url}/api/v1/export/transcripts.jsonl", stream=True, timeout=20)
    with closing(sqlite3.connect(site.folder / "arena.sqlite3")) as database:
        database.execute("DROP TABLE matches_move")

    with pytest.raises(requests.exceptions.ChunkedEncodingError):
        _ = answer.content
    assert "already been started" not in site.logs()
