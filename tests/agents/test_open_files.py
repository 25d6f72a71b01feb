"""Calls need few open files, and running out of them is never the endpoint's failure."""

import os
import resource
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from agents import house
from agents.hosting import turns
from agents.hosting.completions import complete
from agents.models import Call, Endpoint, Kind, Player
from arena_games import catalog
from arena_lib.resources import ShortageError
from matches import tasks
from matches.actions import starting
from tests.harness.clients import together
from tests.harness.endpoint import completion

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def no_files_left():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))  # The standard streams have these.
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.fixture
def model(endpoint):
    model = house.add_model("hosted", endpoint.url, "m", "").endpoint
    model.input_price, model.output_price, model.token_limit = 10, 1000, 1000
    model.save()
    # With no connection left open, each call needs a file.
    endpoint.answer = lambda _: (*completion("[4]"), {"connection": "close"})
    complete(model, "Go.", 60)  # It starts the event loop.
    return model


def fail_calls(monkeypatch, count):
    """Have the next calls run while this process cannot open a file."""
    left = iter(range(count))

    def starved(*arguments):
        if next(left, None) is None:
            return complete(*arguments)
        with no_files_left():
            return complete(*arguments)

    monkeypatch.setattr(turns, "complete", starved)
    monkeypatch.setattr(turns, "FIRST_PAUSE_SECONDS", 0.01)


def test_a_call_takes_one_file(endpoint, model):
    counts = []
    all_open = threading.Barrier(30, lambda: counts.append(len(os.listdir("/dev/fd"))), 60)
    endpoint.answer = lambda _: (all_open.wait(), completion("[4]"))[1]
    before = len(os.listdir("/dev/fd"))
    together(*[lambda: complete(model, "Go.", 60)] * 30)
    assert counts[0] - before < 30 * 2.5  # The endpoint's end of each is in this process too.


@pytest.mark.parametrize("api", ["openai", "anthropic", "gemini"])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_lack_of_files_is_named_as_ours(model, api, host):
    model.api, model.base_url = api, model.base_url.replace("127.0.0.1", host)
    with no_files_left(), pytest.raises(ShortageError, match="Too many open files"):
        complete(model, "Go.", 60)


def test_a_call_that_we_could_not_make_is_free_and_is_made_again(model, monkeypatch):
    fail_calls(monkeypatch, 2)
    assert turns.ask(model, "Go.", 60, match_id=1, move=1).text
    assert [call.cost for call in Call.objects.exclude(error="")] == [0, 0]


def test_a_lasting_lack_costs_a_model_nothing(model, researcher, settings, monkeypatch):
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = True
    Player.objects.update(owner=researcher)
    rival = Player.objects.create(name="rival", kind=Kind.BOT, policy="random")
    deal = starting.deal(catalog.find("TicTacToe"), 2)
    match = starting.start_match(*deal, [model.player, rival], rated=True)
    fail_calls(monkeypatch, 1)
    monkeypatch.setattr(turns, "SHORTAGE_SECONDS", 0)
    reported = []
    monkeypatch.setattr(tasks.unstored_replies, "report", reported.append)

    tasks.take_turn(match.pk, 0)

    match.refresh_from_db()
    assert (match.ended_at, [type(error) for error in reported]) == (None, [ShortageError])
    assert (Endpoint.objects.get().failed_turns, Call.objects.get().cost) == (0, 0)


def test_every_command_raises_the_limit():
    program = (
        "from resource import *; from arena_site import cli;"
        "setrlimit(RLIMIT_NOFILE, (256, 1000)); cli.main(); print(getrlimit(RLIMIT_NOFILE))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).endswith(b"(1000, 1000)\n")
