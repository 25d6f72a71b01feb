"""A server that truncates prompts is found out before play, and its replies are never played."""

import html
import re

import pytest
from django.core.management import CommandError, call_command

from agents import house
from agents.hosting import context_check
from agents.models import Call, Endpoint, Kind, Player
from arena_games import catalog
from arena_games.prompts import Style
from leaderboard.models import Result
from matches import tasks
from matches.actions import starting
from tests.harness.endpoint import completion, with_context

pytestmark = pytest.mark.django_db(transaction=True)

LONG_GAME = {"games": ["Nim-v0", "Othello-v0"], "prompt": "log"}
TOO_LONG = 400, '{"error": {"code": "context_length_exceeded", "message": "At most 4096."}}'


def length_of(request):
    return sum(len(message["content"]) for message in request["messages"])


def context_named_on(page):
    return int(re.search(r"context of ([\d,]+) tokens", page.text)[1].replace(",", ""))


@pytest.mark.parametrize(
    "answer",
    [
        with_context(4096),
        with_context(11_000),
        with_context(4096, counts=False),
        lambda request: TOO_LONG if length_of(request) > 8000 else completion("[0]"),
    ],
    ids=["far too small", "a little too small", "no usage", "refused"],
)
def test_saving_is_refused_with_a_context_size_that_is_enough(client, hosted, endpoint, answer):
    endpoint.answer = answer
    page = client.post("/models/new/", hosted | LONG_GAME)
    assert (page.status_code, Player.objects.count()) == (400, 0)
    assert "its prompts in Othello-v0" in html.unescape(page.text)
    assert 12_000 < context_named_on(page) < 24_000

    endpoint.answer = with_context(context_named_on(page))
    assert client.post("/models/new/", hosted | LONG_GAME).status_code == 302


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 10, "completion_tokens": 1}])
def test_only_one_call_is_long_and_all_are_on_the_record(client, hosted, endpoint, usage):
    endpoint.answer = lambda _: completion("I like games.", usage=usage)
    assert client.post("/models/new/", hosted | LONG_GAME).status_code == 302
    *short, long = map(length_of, endpoint.requests)
    assert max(short) < 1600 < 23_000 < long < 30_000
    assert Call.objects.filter(player__name="Mine").count() == 4


def test_adding_a_longer_game_checks_the_context_again(client, hosted, endpoint):
    endpoint.answer = with_context(4096)
    short = hosted | {"prompt": "log"}
    edit = f"{client.post('/models/new/', short).url}edit/"
    assert client.post(edit, short | LONG_GAME | {"key": ""}).status_code == 400
    assert Player.objects.get().games == ["Nim-v0"]


def test_add_model_tests_the_context_for_its_games(endpoint, monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.add_model.prepare_database", lambda: None)
    endpoint.answer = with_context(4096)
    add = ("add_model", "small", "--base-url", endpoint.url, "--model", "m", "--test", "--games")
    with pytest.raises(CommandError, match="needs a context of"):
        call_command(*add, "SettlersOfCatan")
    call_command(*add, "Othello")
    assert Player.objects.get().games == ["Othello-v0"]


def test_games_without_a_bot_or_with_talk_get_room_for_what_a_sample_lacks():
    def longest(game):
        return context_check.longest_prompt(Style(), [catalog.find(game)]).length

    assert longest("Wordle") > 3000
    assert longest("SimpleNegotiation") > 6000


@pytest.mark.parametrize("is_owned", [True, False])
def test_a_reply_to_a_truncated_prompt_is_not_played(endpoint, researcher, settings, is_owned):
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = True
    endpoint.answer = with_context(1024)
    model = house.add_model("small", endpoint.url, "m", "")
    Endpoint.objects.update(system_prompt="Long. " * 2000)
    Player.objects.update(owner=researcher if is_owned else None)
    rival = Player.objects.create(name="rival", kind=Kind.BOT, policy="random")
    deal = starting.deal(catalog.find("TicTacToe"), 2)
    match = starting.start_match(*deal, [model, rival], rated=True)

    tasks.take_turn(match.pk, 0)

    match.refresh_from_db()
    model.refresh_from_db()
    assert (match.move_count, "truncated the prompt" in model.paused_because) == (0, True)
    # An owner who could void a match by reporting a low count would never have to lose one.
    at_fault = Result.objects.filter(player=model, outcome="loss", at_fault=True).exists()
    assert (match.status, at_fault) == (("finished", True) if is_owned else ("void", False))
