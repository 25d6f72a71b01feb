"""Standings are stored whole, and catch up soon after an outage."""

import time
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from agents.models import Player
from arena_lib import broker, child_process, leases
from leaderboard import tasks
from leaderboard.models import PlayerSummary, Refresh, Standing
from leaderboard.standings import seats, storing
from leaderboard.standings.refreshing import refresh

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def offers(monkeypatch):
    sent = []
    monkeypatch.setattr(broker, "send", lambda _, offer: sent.append(offer))
    Refresh.objects.all().delete()
    Refresh.objects.create(pk=1, newest_result=7, not_before=timezone.now() - timedelta(seconds=1))
    tasks.offer_refresh()
    return sent


def test_a_refit_that_is_cut_short_is_offered_again_after_a_short_lease(offers, monkeypatch):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr(child_process, "run", fail)
    with pytest.raises(OperationalError):
        tasks.refresh_standings(offers[0])

    assert Refresh.objects.get().not_before <= timezone.now() + leases.LEASE
    Refresh.objects.update(not_before=timezone.now())
    tasks.offer_refresh()
    assert len(offers) == 2


def test_the_rest_after_a_refit_does_not_grow_with_time_spent_waiting(offers, monkeypatch):
    monkeypatch.setattr(child_process, "run", lambda *_: time.sleep(0.5))
    tasks.refresh_standings(offers[0])
    assert Refresh.objects.get().not_before < timezone.now() + timedelta(seconds=1)


@pytest.mark.parametrize(("before", "after"), [(7, 7), (7, 6), (7, 2), (2, 7), (7, 0)])
def test_a_board_that_is_stored_in_parts_replaces_all_of_the_old_one(monkeypatch, before, after):
    monkeypatch.setattr(storing, "ROWS_A_PART", 3)
    players = [Player.objects.create(name=f"p{number}", kind="remote") for number in range(9)]

    def store(board, chosen, rating):
        figures = dict.fromkeys(("rating", "low", "high", "cautious"), rating)
        rows = (Standing(player=p, board=board, clean_only=False, **figures) for p in chosen)
        storing.replace(Standing.objects.filter(board=board), rows)

    store("another", players, 0.0)
    store("this", players[-before:], 1.0)
    store("this", players[:after], 2.0)

    stored = Standing.objects.filter(board="this").order_by("player")
    assert list(stored.values_list("player", "rating")) == [(p.pk, 2.0) for p in players[:after]]
    assert Standing.objects.filter(board="another").count() == len(players)


def test_a_match_that_ends_during_a_refresh_is_in_the_next_summary(record, monkeypatch):
    record("one", "other")
    roster = seats.roster

    def after_another_match(ladder):
        monkeypatch.undo()
        record("one", "other")
        return roster(ladder)

    monkeypatch.setattr(seats, "roster", after_another_match)
    refresh()
    refresh()

    ((_, *met),) = PlayerSummary.objects.get(player__name="one").rivals
    assert met == [2, 0, 0]
