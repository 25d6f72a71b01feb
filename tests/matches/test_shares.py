"""One owner, or one address, cannot take a shared pool from the rest."""

from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.utils import timezone
from websockets.exceptions import InvalidStatus

from agents.models import Endpoint, Kind, Player
from arena_games import catalog
from matches.actions import ending
from matches.matchmaking import queue, self_queueing, shares
from matches.models import Match
from matches.runtime import call_slots, ladder_turns
from tests.harness.clients import Model
from tests.harness.services import eventually


def owned(name, owner=None, kind=Kind.REMOTE, address=""):
    user = owner and get_user_model().objects.get_or_create(username=owner)[0]
    return Player.objects.create(name=name, kind=kind, owner=user, address=address)


def fill_the_queue(player):
    """Returns how many places it got, and why no more."""
    for places in range(1000):
        try:
            queue.enqueue(player, catalog.resolve(["TicTacToe"]))
        except queue.QueueRefusedError as refusal:
            return places, str(refusal)
    raise AssertionError("It was never refused.")


def test_a_player_who_hangs_up_on_solo_matches_leaves_room_for_others(new_site):
    site = new_site(ARENA_MAX_MATCHES=12)
    hog = Model(site)
    for _ in range(3):
        hog.queue("Sudoku").wait_for_match().sit().game.expect("observation")
        hog.game.close()

    with pytest.raises(InvalidStatus) as refused:
        hog.lobby()
    assert "One player may have 3 matches" in refused.value.response.reason_phrase
    assert Model(site).queue("Sudoku").wait_for_match().sit().game.expect("observation")

    hog.sit().game.send("leave")
    eventually(lambda: site.match(hog.match_id)["status"] == "finished")
    assert hog.queue("Sudoku").wait_for_match()


def test_an_owners_models_share_a_quarter_of_the_site(settings, new_match):
    settings.ARENA_MAX_MATCHES = 20
    first, second = owned("a", "lab"), owned("b", "lab")
    matches = [new_match(players=[first, owned(f"rival {n}")]) for n in range(3)]

    places, why = fill_the_queue(second)
    assert (places, why.partition(" and")[0]) == (2, "One account may have 5 matches")
    assert fill_the_queue(owned("c", "another lab"))[0] == 5

    ending.leave(matches[0].seats.get(player=first))
    assert fill_the_queue(second)[0] == 1


def test_the_players_of_one_address_share_half_of_it(settings, db):
    settings.ARENA_MAX_MATCHES, settings.ARENA_RATE_LIMITS = 20, True
    found = [fill_the_queue(owned(name, address="one")) for name in "abc"]

    assert [places for places, _ in found] == [5, 5, 0]
    assert found[-1][1].startswith("The players from one address may have 10 matches")
    assert fill_the_queue(owned("d", address="another"))[0] == 5


def test_a_researchers_256_matches_fit_on_a_default_site(settings, db):
    settings.ARENA_RATE_LIMITS = True
    assert fill_the_queue(owned("a", "lab", address="one"))[0] == 256


def test_an_owners_hosted_models_stop_queueing_at_their_share(new_match, monkeypatch):
    monkeypatch.setattr(shares, "HOSTED_MATCHES", 2)
    monkeypatch.setattr("arena_lib.broker.send", lambda *_: None)
    busy, idle, other = (owned(n, o, Kind.HOSTED) for n, o in ("a1", "b1", "c2"))
    for _ in range(2):
        assert self_queueing.has_room(Endpoint(player=idle))
        new_match(players=[busy, owned(f"bot {Player.objects.count()}", kind=Kind.BOT)])

    assert not self_queueing.has_room(Endpoint(player=idle))
    assert self_queueing.has_room(Endpoint(player=other))


def take_all(held, model):
    return sum(held.enter_context(call_slots.taken(model)) for _ in range(call_slots.MODEL_CALLS))


def test_call_slots_are_shared_by_owner_and_by_address(settings, db):
    settings.ARENA_RATE_LIMITS = True
    models = [
        owned(name, owner, Kind.HOSTED, address)
        for name, owner, address in ("a1x", "b1y", "c2x", "d3x", "e4z", "f5z", "g6w")
    ]
    with ExitStack() as held:
        assert [take_all(held, model) for model in models] == [512, 0, 512, 0, 512, 512, 0]
    with ExitStack() as held:
        assert take_all(held, models[0]) == 512


def test_a_models_clock_starts_with_its_call(new_match, monkeypatch):
    monkeypatch.setattr("arena_lib.broker.send", lambda *_: None)
    model, calls = owned("slow", "lab", Kind.HOSTED), []
    match = new_match(players=[model, owned("bot", kind=Kind.BOT)])
    long_ago = timezone.now() - timedelta(seconds=73)

    def wait_then_ask():
        Match.objects.update(turn_started_at=long_ago, deadline=timezone.now())
        ladder_turns._call_models(match, model, lambda: calls.append(Match.objects.get()))

    with ExitStack() as held:
        take_all(held, model)
        wait_then_ask()
        assert not calls
        assert Match.objects.get().seconds_left() > match.turn_seconds - 5

    before = timezone.now()
    wait_then_ask()
    assert calls[0].turn_started_at >= before
    assert calls[0].deadline - calls[0].turn_started_at == timedelta(seconds=match.turn_seconds)
