"""An account's API keys: shown once, stored hashed, and ended for good."""

import io
import json
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from agents import api_keys, team_keys
from agents.models import ApiKey
from matches.actions import banning
from tests.harness.routes import stored


@pytest.fixture
def ada(db, client):
    account = User.objects.create_user("ada")
    client.force_login(account)
    return account


def works(key):
    answer = Client().get("/api/v1/games", headers={"Authorization": f"Bearer {key}"})
    assert key not in answer.text
    return {200: True, 401: False}[answer.status_code]


def shown(answer):
    return re.findall(r"arena_[\w-]{43}", answer.text)


def test_a_key_is_shown_once_stored_hashed_and_revoked_for_good(client, ada):
    form = {"name": "<b>laptop</b>", "nonce": "one copy of the form"}
    made = client.post("/account/", form)
    (key,) = shown(made)
    assert "no-store" in made["Cache-Control"] and "<b>laptop" not in made.text
    assert shown(client.post("/account/", form)) == [key]  # A double click.
    assert not shown(client.get("/account/")) and key[6:-4] not in str(stored())
    assert works(key) and ApiKey.objects.get().used_at

    ApiKey.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    assert not shown(client.post("/account/", form, follow=True))
    ApiKey.objects.update(created_at=timezone.now())
    client.post("/account/", {"revoke": ApiKey.objects.get().pk})
    assert "shown only once" in client.post("/account/", form, follow=True).text
    assert not works(key)


def test_nobody_revokes_anothers_key_and_a_key_opens_no_page(client, ada):
    key = api_keys.make(User.objects.create_user("root", is_staff=True, is_superuser=True))
    for revoked in (ApiKey.objects.get().pk, "9" * 30, "x"):
        assert client.post("/account/", {"revoke": revoked}).status_code == 302
    assert works(key)
    for page in ("/account/", "/models/", "/admin/"):
        assert "/login/" in Client().get(page, headers={"Authorization": f"Bearer {key}"}).url


@pytest.mark.parametrize(
    "stop", [banning.stop_account, lambda _: User.objects.update(is_active=False)]
)
def test_restoring_a_stopped_account_revives_no_key(ada, stop):
    key = api_keys.make(ada)
    stop(ada)
    assert not works(key)
    with pytest.raises(ValidationError, match="stopped"):
        api_keys.make(ada)
    banning.restore_accounts([ada])
    assert not works(key) and works(api_keys.make(ada))


def test_keys_and_their_names_have_limits(client, ada, monkeypatch):
    def refusal(name=""):
        return client.post("/account/", {"name": name}, follow=True).text

    assert all("at most 60 printable" in refusal(name) for name in ("x" * 61, "a\0b"))
    keys = [api_keys.make(ada) for _ in range(api_keys.MOST_KEYS)]
    assert not any(map(team_keys.looks_like_one, keys))
    assert "may have 20 keys. Revoke one" in refusal()
    api_keys.revoke(ada.api_keys.all())
    monkeypatch.setattr(api_keys, "KEYS_A_DAY", 20)
    assert "may make 20 keys in 24 hours" in refusal()


def test_the_command_prints_a_key(ada, monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.api_key.prepare_database", lambda: None)
    call_command("api_key", "Ada", "--json", stdout=(printed := io.StringIO()))
    assert works(json.loads(printed.getvalue())["key"])
    with pytest.raises(CommandError, match="No account has the username 'bob'"):
        call_command("api_key", "bob")
