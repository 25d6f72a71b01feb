"""What an admin has ruled, an owner cannot undo."""

import importlib
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from agents import registration
from agents.models import KEPT_FAILING, Call, Endpoint, Kind, Player
from tests.harness.researcher import REMOTE
from tests.harness.tabs import Tab

pytestmark = pytest.mark.django_db(transaction=True)

UPGRADE = importlib.import_module("agents.migrations.0010_bans_and_keys")
DATABASE = apps, SimpleNamespace(connection=connection)


def act(admin_client, model, action, row):
    admin_client.post(f"/admin/{model}/", {"action": action, "_selected_action": row.pk})


def change(admin_client, player, **typed):
    Tab(admin_client, f"/admin/agents/player/{player.pk}/change/").press("Save", **typed)


def revise(client, hosted, player, **settings):
    Call.objects.create(player=player, lineage=player.lineage, match_id=1)
    return client.post(f"{player.owners_page}edit/", hosted | settings)


@pytest.fixture
def versions(client, hosted):
    client.post("/models/new/", hosted)
    for model in ("second", "third"):
        revise(client, hosted, Player.objects.get(retired=False), model=model)
    return list(Player.objects.order_by("version"))


def banned():
    return Player.objects.filter(banned=True).count()


@pytest.mark.parametrize("version", [0, 1, 2])
def test_a_ban_and_its_lifting_reach_every_version(admin_client, versions, version):
    Player.objects.create(name="bystander", kind=Kind.REMOTE)
    act(admin_client, "agents/player", "ban", versions[version])
    assert banned() == 3
    act(admin_client, "agents/player", "unban", versions[version])
    assert banned() == 0
    change(admin_client, versions[version], banned="on")
    assert banned() == 3
    change(admin_client, versions[version], banned="")
    assert banned() == 0


def test_the_upgrade_extends_a_stored_ban_to_the_other_versions(versions):
    Player.objects.filter(version=2).update(banned=True)
    UPGRADE.ban_other_versions(*DATABASE)
    assert banned() == 3


def test_a_banned_person_cannot_add_claim_or_revise_a_model(client, hosted, researcher, endpoint):
    page = client.post("/models/new/", hosted).url
    token = registration.register("From API", "", "lab@example.org", None, False)
    Player.objects.create(name="researcher", kind=Kind.HUMAN, owner=researcher, banned=True)

    for path, form in {
        "/models/new/": REMOTE | {"name": "Another"},
        "/models/claim/": {"token": token},
        "/models/test/": hosted,
        f"{page}edit/": hosted | {"model": "other"},
    }.items():
        assert "An admin has banned you" in client.post(path, form, follow=True).text
    assert (researcher.players.count(), len(endpoint.requests)) == (2, 1)
    client.post(page, {"action": "pause"})  # They can still stop their own spending.
    assert Player.objects.get(name="Mine").paused_because


@pytest.mark.parametrize("reason", ["It is under review.", f"{KEPT_FAILING} Ask me first."])
def test_an_owner_cannot_undo_an_admins_pause(client, admin_client, hosted, reason):
    client.post("/models/new/", hosted)
    change(admin_client, player := Player.objects.get(), paused_because=reason)

    for action in ("resume", "pause", "resume"):
        page = client.post(player.owners_page, {"action": action}, follow=True)
    assert "Only an admin can resume it" in page.text
    assert 'value="resume"' not in page.text
    client.post(f"{player.owners_page}edit/", hosted | {"key": "sk-newer"})
    revise(client, hosted, player, model="other")
    latest = Player.objects.get(name="Mine v2")
    assert reason in latest.paused_because

    change(admin_client, latest, paused_because="")
    assert Player.objects.active().get() == latest


def test_restoring_an_account_does_not_revive_its_sign_ins(client, admin_client, researcher):
    assert client.get("/models/").status_code == 200
    act(admin_client, "auth/user", "stop", researcher)
    act(admin_client, "auth/user", "restore", researcher)
    assert client.get("/models/").status_code == 302
    assert admin_client.get("/admin/").status_code == 200
    client.force_login(researcher)
    assert client.get("/models/").status_code == 200


def test_the_upgrade_holds_back_a_model_that_was_saved_unchecked(client, hosted, endpoint):
    priced = hosted | {"input_price": 1, "output_price": 1, "daily_budget": 5}
    for name in ("checked", "unchecked"):
        page = client.post("/models/new/", priced | {"name": name}).url
    Call.objects.filter(player__name="unchecked").delete()
    UPGRADE.pause_unchecked_models(*DATABASE)
    assert Endpoint.objects.get(player__paused_because="").player.name == "checked"

    endpoint.answer = lambda _: (401, "Wrong key")
    assert "It stays paused" in client.post(page, {"action": "resume"}, follow=True).text
