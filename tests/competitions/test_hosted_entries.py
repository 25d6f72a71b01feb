"""A hosted entry spends only on what its owner entered it for."""

from collections import Counter
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection

from agents.models import KEPT_FAILING, Player
from competitions.actions import entries, teams
from competitions.models import Entry
from matches.matchmaking import self_queueing
from matches.matchmaking.activity import activity_of
from matches.models import Ticket
from tests.harness.cups import FINAL, LADDER
from tests.harness.tabs import Tab


def play(cup, rival, rounds, games=None):
    """Let the hosted entries queue by themselves, and return how often each game was played."""
    played = Counter()
    for _ in range(rounds):
        self_queueing.keep_tickets()
        Ticket.objects.filter(player=rival, match=None).delete()
        for match in cup.pair(rival, games=games):
            played[match.game] += 1
            cup.win(match, rival)
    return played


def tickets_of(player):
    self_queueing.keep_tickets()
    return list(Ticket.objects.filter(player=player, match=None).values_list("ladder", flat=True))


def test_it_stops_at_the_minimum_of_each_game_and_still_plays_the_final(new_cup):
    cup = new_cup(["TicTacToe-v0", "Nim-v0"], 2, phases=[LADDER, FINAL])
    hosted, rival = cup.hosted("a1", cup.member("A")), cup.entry("b1")
    assert play(cup, rival, 4, ["Nim"]) == {"Nim-v0": 2}
    assert play(cup, rival, 4) == {"TicTacToe-v0": 2}
    assert tickets_of(hosted) == []
    assert "has the matches that it needs" in activity_of(hosted).explanation
    cup.advance()
    assert play(cup, rival, 4) == {"TicTacToe-v0": 2, "Nim-v0": 2}


def test_matches_in_progress_count_towards_the_minimum(cup):
    hosted = cup.hosted("a1", cup.member("A"))
    self_queueing.keep_tickets()
    assert len(cup.pair(cup.entry("b1"))) == 1
    assert tickets_of(hosted) == []


def test_only_its_owner_lets_it_play_on(client, cup):
    hosted, rival = cup.hosted("a1", cup.member("A")), cup.entry("b1")
    page, entry = cup.team("A").get_absolute_url(), Entry.objects.get(player=hosted)
    teams.join(entry.team, mate := User.objects.create_user("mate"))
    client.force_login(mate)
    client.post(page, {"action": "play_on", "entry": entry.pk})
    assert play(cup, rival, 3).total() == 1

    client.force_login(hosted.owner)
    tab = Tab(client, page).press("Let it play on")
    assert play(cup, rival, 3).total() == 3
    tab.press("Stop at the minimum")
    assert play(cup, rival, 3).total() == 0


@pytest.mark.parametrize("fate", ["playing", "withdrawn", "failing"])
def test_it_does_not_go_on_to_the_open_ladder_until_it_is_resumed(client, cup, fate):
    hosted = cup.hosted("a1", cup.member("A"))
    if fate == "withdrawn":
        entries.withdraw(Entry.objects.get())
        assert tickets_of(hosted) == []
    if fate == "failing":
        Player.objects.filter(pk=hosted.pk).update(paused_because=KEPT_FAILING)
    cup.act(client, "release")
    assert tickets_of(hosted) == []

    client.force_login(hosted.owner)
    tab = Tab(client, hosted.owners_page)
    assert "Its competition has ended" in tab.page.text
    tab.press("Resume")
    assert tickets_of(hosted) == ["open"]


def test_an_upgrade_pauses_the_hosted_entries_of_released_competitions(client, new_cup):
    past, present = new_cup(), new_cup(slug="next")
    released, remote = past.hosted("a1", past.member("A")), past.entry("b1")
    past.act(client, "release")
    Player.objects.update(paused_because="")
    running = present.hosted("c1", present.member("C"))

    migration = import_module("competitions.migrations.0003_hosted_entries_stop")
    migration.pause_released_entries(apps, SimpleNamespace(connection=connection))
    assert (tickets_of(released), tickets_of(running)) == ([], ["next-phase-1"])
    assert Player.objects.get(pk=remote.pk).paused_because == ""
