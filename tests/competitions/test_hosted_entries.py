"""A hosted entry spends only on what its owner entered it for."""

import re
from collections import Counter
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection

from agents.models import DEFAULT_DAILY_BUDGET, KEPT_FAILING, Player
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


@pytest.fixture
def add_to_team(client, new_cup, endpoint, settings):
    """Open the form that a team's page links to, in a competition with a variant of a game."""
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = True
    cup = new_cup(["Nim-v0-large"], max_entries=1)
    client.force_login(cup.member("A"))
    link = re.search(r'href="(/models/new/.*?)"', client.get(cup.team("A").get_absolute_url()).text)
    tab, typed = Tab(client, link[1]), {"base_url": endpoint.url, "model": "m", "key": "sk-1"}
    return cup, lambda name: tab.press("Add the model", name=name, **typed)


@pytest.mark.django_db(transaction=True)  # A call to an endpoint gives up its connection.
def test_a_model_that_is_added_to_a_team_has_a_budget_and_never_queues_in_the_open(
    client, add_to_team
):
    cup, add = add_to_team
    assert "add a hosted model straight to A" in client.get("/models/new/").text
    assert add("owl").url == cup.team("A").get_absolute_url()
    hosted = cup.team("A").entries.get().player
    assert (hosted.kind, hosted.endpoint.daily_budget) == ("hosted", DEFAULT_DAILY_BUDGET)
    assert tickets_of(hosted) == ["cup-phase-1"]

    form = client.get(f"{hosted.owners_page}edit/").text
    assert re.search(r'value="Nim-v0-large"[^>]* checked', form)


def test_a_model_that_its_team_cannot_take_is_not_added_at_all(client, add_to_team, endpoint):
    cup, add = add_to_team
    cup.entry("a1")
    assert "allows a team 1 entry" in add("owl").page.text
    assert not endpoint.requests
    client.force_login(cup.member("B"))
    assert add("owl").page.status_code == 404
    assert not Player.objects.filter(name="owl").exists()


def test_a_place_that_is_taken_during_the_check_leaves_no_model_behind(add_to_team, monkeypatch):
    cup, add = add_to_team
    monkeypatch.setattr("agents.hosting.trial.check", lambda *_: cup.entry("a1"))
    page = add("owl").page.text
    assert ("allows a team 1 entry" in page, "Add a hosted model to A" in page) == (True, True)
    assert not Player.objects.filter(name="owl").exists()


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
