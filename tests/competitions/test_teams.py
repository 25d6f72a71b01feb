import re

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core import serializers

from agents import ownership, registration, team_keys
from agents.models import Player
from arena_games import catalog
from competitions.actions import teams
from competitions.models import Entry
from matches.matchmaking import matchmaker, queue, self_queueing
from matches.models import Match, Ticket
from tests.harness.cups import FINAL, LADDER


def register(client, name, email, token=None, route="/register_mgc_model"):
    form = {"model_name": name, "email": email, "model_token": token}
    return client.post(route, form, content_type="application/json")


def key_on(page):
    return re.search(r'<pre id="token">(.*?)</pre>', page.text)[1]


def test_a_team_signs_up_and_its_key_works_once_it_is_approved(client, new_cup):
    cup = new_cup(divisions=["Open", "Small"])
    client.force_login(User.objects.create_user("ada"))
    form = {"action": "sign_up", "name": "Owls", "division": "Open"}
    key = key_on(client.post(f"{cup.url}join/", form, follow=True))
    refused = register(client, "owl", key)
    assert (refused.status_code, "awaiting approval" in refused.text) == (403, True)
    assert not Player.objects.filter(name="owl").exists()

    cup.act(client, "approve", team=cup.stored.teams.get().pk, division="Small")
    assert register(client, "owl", key).status_code == 200
    assert (Entry.objects.get().team.division, Entry.objects.get().player.name) == ("Small", "owl")
    assert "Approved the team Owls, in Small." in cup.record()
    everything = [row for model in apps.get_models() for row in model.objects.all()]
    assert key not in serializers.serialize("json", everything)


def test_any_other_email_means_the_open_ladder(client, cup):
    entry = cup.entry("a1")
    assert register(client, "outsider", "MG25-INVENTED").status_code == 200
    assert cup.pair(entry, Player.objects.get(name="outsider")) == []
    assert list(Ticket.objects.values_list("ladder", flat=True)) == ["cup-phase-1", "open"]


def test_a_team_has_only_so_many_entries_and_may_withdraw_one(client, cup):
    first, _ = cup.entries("a1 a2")
    assert register(client, "a1", cup.keys["A"], "token-a1").status_code == 200
    assert "allows a team 2 entries" in register(client, "a3", cup.keys["A"]).text

    client.force_login(cup.member("A"))
    entry = Entry.objects.get(player=first)
    client.post(entry.team.get_absolute_url(), {"action": "withdraw", "entry": entry.pk})
    assert register(client, "a3", cup.keys["A"]).status_code == 200
    with pytest.raises(queue.QueueRefusedError, match="withdrawn"):
        cup.queue(first)


def test_a_key_enters_a_known_model_only_with_its_token(client, cup, settings):
    cup.entry("b1")
    register(client, "veteran", "lab@example.org", "its-token")
    settings.ARENA_API_REGISTRATION = False
    cup.team("A")
    for name, token in (("veteran", "a-guess"), ("b1", "a-guess"), ("b1", "token-b1")):
        assert register(client, name, cup.keys["A"], token).status_code == 403
    assert register(client, "veteran", cup.keys["A"], "its-token").status_code == 200
    assert [str(entry) for entry in cup.team("A").entries.all()] == ["veteran"]


def test_a_replaced_key_and_the_tokens_made_from_it_stop_working(client, cup):
    entry, old = cup.entry("a1"), cup.keys["A"]
    ownership.claim(User.objects.create_user("thief").pk, "token-a1")
    client.force_login(cup.member("A"))
    page = cup.team("A").get_absolute_url()
    new = key_on(client.post(page, {"action": "replace_key"}, follow=True))

    assert registration.authenticate("token-a1") is None
    assert Player.objects.get(name="a1").owner is None
    assert "has been replaced" in register(client, "a1", old, "token-a1").text
    assert register(client, "a1", new, "new-token").status_code == 200
    assert registration.authenticate("new-token") == entry
    assert register(client, "a1", new, "another").status_code == 409
    assert new not in client.post(page, {"action": "hide_key"}, follow=True).text


def test_the_key_of_a_released_competition_opens_nothing_in_the_next(client, new_cup):
    past, present = new_cup(), new_cup(slug="next")
    past.entry("a1")
    past.act(client, "release")
    present.entry("a1")
    teams.replace_key(present.team("A"), team_keys.new())
    assert register(client, "a1", past.keys["A"], "taken-over").status_code == 403


def test_members_come_by_invitation_or_key_and_a_person_is_in_one_team(client, cup):
    ada, team = User.objects.create_user("ada"), cup.team("A")
    cup.team("B")
    client.force_login(cup.member("A"))
    client.post(team.get_absolute_url(), {"action": "invite", "username": "Ada"})
    client.force_login(ada)
    assert client.get(team.get_absolute_url()).status_code == 403
    assert "A has invited you" in client.get(f"{cup.url}join/").text
    not_invited = {"action": "accept", "team": cup.team("B").pk}
    assert client.post(f"{cup.url}join/", not_invited).status_code == 400
    assert client.post(f"{cup.url}join/", not_invited | {"team": team.pk}).status_code == 302

    for form in ({"action": "key", "key": cup.keys["B"]}, {"action": "sign_up", "name": "C"}):
        assert "a person is in one team" in client.post(f"{cup.url}join/", form).text
    assert cup.stored.teams.count() == 2
    leave = {"action": "remove", "member": team.members.get(user=ada).pk}
    assert client.post(team.get_absolute_url(), leave).url == cup.url
    client.post(f"{cup.url}join/", {"action": "key", "key": cup.keys["B"]})
    assert cup.stored.team_of(ada).name == "B"


def test_a_team_sees_what_it_still_needs(client, new_cup):
    cup = new_cup(["TicTacToe-v0", "Nim-v0"], 3)
    one, other = cup.entries("a1 b1")
    cup.win(*cup.pair(one, other, games=["Nim"]), one)
    client.force_login(cup.member("A"))
    page = client.get(cup.team("A").get_absolute_url()).text
    assert "it needs 3 more of Tic-Tac-Toe, 2 more of Nim." in page


def test_a_hosted_entry_queues_only_here_and_cannot_be_challenged(client, cup):
    hosted = cup.hosted("a1", cup.member("A"))
    self_queueing.keep_tickets()
    assert Ticket.objects.values_list("ladder", "games").get() == ("cup-phase-1", ["TicTacToe-v0"])
    visitor = Player.objects.create(name="visitor", kind="human")
    queue.enqueue(visitor, catalog.resolve(["TicTacToe"]), opponent=hosted.pk)
    matchmaker.make_matches()
    assert not Match.objects.exists()
    assert "a1" not in client.get("/play/").text.split()
    assert len(cup.pair(cup.entry("b1"))) == 1


@pytest.fixture
def edit(client, monkeypatch):
    monkeypatch.setattr("agents.hosting.trial.check", lambda *_: None)
    monkeypatch.setattr("agents.ownership.has_played", lambda player: True)

    def post(player, **changes):
        client.force_login(player.owner)
        form = {"games": player.games, "base_url": "https://models.example/v1", "model": "m"}
        form |= {"matches_at_once": 2, "token_parameter": "max_tokens"}
        return client.post(f"/models/{player.pk}/edit/", form | changes)

    return post


def test_a_new_version_takes_the_place_of_a_hosted_entry(cup, edit):
    old = cup.hosted("a1", cup.member("A"))
    assert edit(old, model="better").status_code == 302
    playing = Entry.objects.filter(withdrawn_at=None)
    assert [entry.player.name for entry in playing] == ["a1 v2"]
    assert queue.ladder_for(playing[0].player).pk == "cup-phase-1"


def test_a_final_freezes_how_a_hosted_entry_plays_and_nothing_else(client, new_cup, edit):
    cup = new_cup(phases=[LADDER, FINAL])
    hosted = cup.hosted("a1", cup.member("A"))
    cup.beat(hosted, cup.entry("b1"))
    cup.advance()
    assert "are frozen" in edit(hosted, model="better").text
    assert edit(hosted, key="a-new-key").status_code == 302
    assert "are frozen" in edit(hosted, temperature="0.1").text
    cup.act(client, "release")
    assert edit(hosted, model="better").status_code == 302
