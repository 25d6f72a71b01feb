"""Bans, and stopping an account with all its players."""

import importlib
import threading
import time
from types import SimpleNamespace

import pytest
import requests
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import connection
from websockets.exceptions import InvalidStatus

from agents import house
from agents.models import Endpoint, Kind, Player
from matches import tasks
from matches.models import Match
from tests.harness.clients import Model
from tests.harness.endpoint import thoughtful
from tests.harness.researcher import Researcher
from tests.harness.services import eventually


def act(client, model, action, row):
    form = {"action": action, "_selected_action": row.pk}
    return client.post(f"/admin/{model}/", form, follow=True).text


def history(row):
    entries = LogEntry.objects.filter(object_repr=str(row)).order_by("id")
    return [entry.get_change_message() for entry in entries]


@pytest.fixture
def owned(db):
    owner = User.objects.create_user("owner", password="odd enough")
    return [Player.objects.create(name=name, kind=Kind.REMOTE, owner=owner) for name in "ab"]


def banned():
    return sorted(Player.objects.filter(banned=True).values_list("name", flat=True))


def test_one_action_stops_an_accounts_models_in_mid_match(new_site, backend, endpoint):
    site = new_site(backend, ARENA_ALLOW_PRIVATE_ENDPOINTS=1)
    password = {"DJANGO_SUPERUSER_PASSWORD": "odd enough"}
    site.run("createsuperuser", "--noinput", "--username=root", "--email=r@example.org", **password)
    lab, admin = Researcher(site), Researcher(site)
    admin.post("/admin/login/", username="root", password="odd enough")
    page = lab.host("hosted", endpoint)
    remote = Model(site).queue("Nim-v0")
    lab.post("/models/claim/", token=remote.token)
    Model(site).queue("Nim-v0").wait_for_match().sit()
    remote.wait_for_match().sit()
    release = threading.Event()
    endpoint.answer = lambda request: release.wait(60) and thoughtful(request)
    rival = Model(site).queue("TicTacToe-v0").wait_for_match().sit()
    rival.game.send("action", action="[4]")
    eventually(lambda: len(endpoint.requests) == 2)

    admin.post("/admin/agents/player/", action="stop_owners", _selected_action=page.split("/")[2])

    assert {site.match(model.match_id)["status"] for model in (rival, remote)} == {"finished"}
    release.set()
    assert rival.game.skip_to("game_over")["outcome"] == "win"
    told = remote.game.skip_to("game_over", "error")
    assert "banned" in told.get("reason", "") + told.get("message", "")
    for dial in (remote.sit, remote.lobby):
        with pytest.raises(InvalidStatus) as refusal:
            dial()
        assert refusal.value.response.reason_phrase == "This player is banned."
    form = {"model_name": remote.name, "email": "lab@example.org", "model_token": remote.token}
    again = requests.post(f"{site.url}/register_model", json=form)
    assert (again.status_code, again.json()["detail"]) == (403, "This player is banned.")
    assert "<h1>hosted" not in lab.read(page)
    signing_in = lab.post("/accounts/login/", login=lab.name, password="odd enough")
    assert "This account is stopped" in signing_in.text
    Model(site).queue("TicTacToe-v0")
    time.sleep(2.5)  # Long enough for a hosted model to queue and be paired.
    assert ("id" in site.match(3), len(endpoint.requests)) == (False, 2)


def test_restoring_an_account_keeps_a_ban_that_a_player_earned_itself(admin_client, owned):
    first, second = owned
    act(admin_client, "agents/player", "ban", first)
    act(admin_client, "auth/user", "stop", first.owner)
    assert "Restore the account" in act(admin_client, "agents/player", "unban", second)
    assert banned() == ["a", "b"]

    act(admin_client, "auth/user", "restore", first.owner)
    assert (banned(), User.objects.get(username="owner").is_active) == (["a"], True)
    act(admin_client, "agents/player", "unban", first)
    assert history(first) == ["Banned.", "Ban lifted."]
    assert history(second) == ["Banned with the account owner.", "Restored with the account owner."]
    assert history(first.owner) == ["Stopped, with all its players.", "Restored."]


def test_the_checkboxes_do_what_the_actions_do(admin_client, owned, new_match, new_player):
    first, second = (new_match(players=[player, new_player()]) for player in owned)
    inline = {"endpoint-TOTAL_FORMS": 0, "endpoint-INITIAL_FORMS": 0}
    admin_client.post(f"/admin/agents/player/{owned[0].pk}/change/", {"banned": "on", **inline})
    assert list(Match.objects.open()) == [second]
    assert Match.objects.get(pk=first.pk).reason == "Player 0 was banned."

    form = {"username": "owner", "date_joined_0": "2026-01-01", "date_joined_1": "00:00"}
    path = f"/admin/auth/user/{owned[0].owner_id}/change/"
    admin_client.post(path, form)
    assert (banned(), Match.objects.open().count()) == (["a", "b"], 0)
    admin_client.post(path, form | {"is_active": "on"})
    assert banned() == ["a"]


def test_a_ban_voids_an_unstarted_match_and_a_large_one_plays_on(admin_client, owned, new_match):
    house.sync_bots()
    others = [Player.objects.create(name=name, kind=Kind.REMOTE) for name in "cd"]
    waiting = new_match(players=[owned[0], others[0]], absent=[0])
    large = new_match("ThreePlayerIPD-v0", [owned[0], *others])
    act(admin_client, "agents/player", "ban", owned[0])
    assert Match.objects.get(pk=waiting.pk).status == "void"
    assert (Match.objects.open().get(), large.seats.first().stand_in.kind) == (large, Kind.BOT)


def test_an_admin_cannot_stop_their_own_account(admin_client, admin_user):
    assert "cannot stop your own" in act(admin_client, "auth/user", "stop", admin_user)
    assert User.objects.get().is_active


def test_stopping_an_account_needs_the_right_to_change_users(client, owned, change_player):
    moderator = User.objects.create_user("moderator", is_staff=True)
    moderator.user_permissions.add(change_player)
    client.force_login(moderator)
    act(client, "agents/player", "stop_owners", owned[0])
    assert banned() == []


def test_a_key_is_not_spent_however_its_owner_was_deactivated(
    transactional_db, owned, endpoint, new_match, settings
):
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = True
    model = Player.objects.create(name="hosted", kind=Kind.HOSTED, owner=owned[0].owner)
    Endpoint.objects.create(player=model, base_url=endpoint.url, model="m")
    match = new_match(players=[model, owned[0]])
    User.objects.update(is_active=False)
    tasks.take_turn(match.pk, 0)
    assert (Match.objects.get().status, endpoint.requests) == ("finished", [])
    assert not Player.objects.active().exists()


def test_upgrading_bans_the_players_of_accounts_that_were_deactivated(owned, new_player):
    new_player()
    User.objects.update(is_active=False)
    migration = importlib.import_module("agents.migrations.0005_ban_deactivated_accounts")
    migration.ban_their_players(apps, SimpleNamespace(connection=connection))
    assert banned() == ["a", "b"]
