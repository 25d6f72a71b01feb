import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from matches.processes.hub import hub
from tournaments.models import Run
from tournaments.pages import stream
from tournaments.publishing import set_published

pytestmark = pytest.mark.django_db(transaction=True)


def new_run(count=0, **fields):
    fields = {"status": "finished", "published": True} | fields
    run = Run.objects.create(kind="rank", label="rank", profile={}, **fields)
    for seq in range(1, count + 1):
        run.events.create(seq=seq, agent_id="bare", t=seq, kind="reply", payload={"text": "a\nb"})
    return run


def read(response, *steps):
    """The whole stream. After each chunk, the next of `steps` is taken."""

    def take(step):
        step()
        connection.close()

    async def chunks():
        text, waiting = "", list(steps)
        async with asyncio.timeout(10):
            async for chunk in response.streaming_content:
                text += chunk.decode()
                if waiting:
                    await asyncio.to_thread(take, waiting.pop(0))
        return text

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, chunks()).result()


def ids(text):
    return [int(line[4:]) for line in text.splitlines() if line.startswith("id: ")]


def data(text):
    return [json.loads(line[6:]) for line in text.splitlines() if line.startswith("data: ")]


def test_a_past_run_is_sent_whole_with_the_logs_fields(client, monkeypatch):
    monkeypatch.setattr(stream, "BATCH_EVENTS", 2)
    run = new_run(5)
    response = client.get(f"/events?run_id={run.pk}&from_seq=")
    assert response["Content-Type"].startswith("text/event-stream")
    text = read(response)
    assert ids(text) == [1, 2, 3, 4, 5]
    assert data(text)[0] == {
        "run_id": run.pk,
        "seq": 1,
        "agent_id": "bare",
        "t": 1,
        "kind": "reply",
        "payload_json": '{"text": "a\\nb"}',
        "ts": run.events.first().ts.isoformat(),
        "schema_version": 1,
    }


def test_a_reader_can_start_or_resume_anywhere(client):
    address = f"/events?run_id={new_run(4).pk}&from_seq=2"
    assert ids(read(client.get(address))) == [2, 3, 4]
    assert ids(read(client.get(address, headers={"Last-Event-ID": "3"}))) == [4]
    assert client.get(address, headers={"Last-Event-ID": "4"}).status_code == 204
    assert client.get(address, headers={"Last-Event-ID": "x"}).status_code == 400


@pytest.mark.parametrize("announced", [True, False])
def test_a_live_run_is_followed_to_its_end(client, monkeypatch, announced):
    monkeypatch.setattr(stream, "POLL_SECONDS", 60 if announced else 0.02)
    run = new_run(status="running")

    def end():
        run.events.create(seq=1, kind="end", payload={})
        Run.objects.update(status="finished")
        if announced:
            hub.wake(("run", run.pk), 1)

    text = read(client.get(f"/events?run_id={run.pk}"), end)
    assert text.startswith(": keep-alive\n\n")
    assert ids(text) == [1]
    assert not hub.followed("run")


def test_a_killed_runs_stream_ends(client):
    run = new_run(1, status="running", host="killed", seen_at=timezone.now() - timedelta(minutes=1))
    assert ids(read(client.get(f"/events?run_id={run.pk}"))) == [1]


def test_unpublishing_ends_a_visitors_stream(client, monkeypatch):
    monkeypatch.setattr(stream, "POLL_SECONDS", 0.02)
    run = new_run(1, status="running")

    def withdraw():
        set_published(run, False)
        run.events.create(seq=2, kind="reply", payload={})

    assert ids(read(client.get(f"/events?run_id={run.pk}"), withdraw)) == [1]
    assert client.get(f"/events?run_id={run.pk}").status_code == 404


def test_only_admins_are_sent_endpoints_and_problems(client, admin_client):
    run = new_run()
    profile = {"name": "bare", "base_url": "SECRET", "api_key_env": "SECRET"}
    run.events.create(seq=1, kind="start", payload={"profiles": [profile]})
    run.events.create(seq=2, kind="failure", payload={"match": 7, "error": "SECRET"})
    run.events.create(seq=3, kind="end", payload={"problems": ["SECRET"]})
    address = f"/events?run_id={run.pk}"
    payloads = [json.loads(each["payload_json"]) for each in data(read(client.get(address)))]
    assert payloads == [{"profiles": [{"name": "bare"}]}, {"match": 7}, {}]
    assert read(admin_client.get(address)).count("SECRET") == 4


@pytest.mark.parametrize(
    ("query", "status", "says"),
    [
        ("", 400, "run_id"),
        ("run_id=" + "9" * 30, 400, "run_id"),
        ("run_id=1&from_seq=-1", 400, "from_seq"),
        ("run_id=999999", 404, "no run 999999"),
    ],
)
def test_a_bad_request_is_explained(client, query, status, says):
    response = client.get(f"/events?{query}")
    assert response.status_code == status
    assert says in response.json()["detail"]
