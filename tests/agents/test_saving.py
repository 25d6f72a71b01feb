"""What happens when an owner saves the model form, or reloads the page after it."""

import html
import re

import pytest
from django.test import Client

from agents import credentials, registration
from agents.hosting import budget
from agents.models import KEPT_FAILING, Call, Endpoint, Player
from agents.pages import forms, new_tokens
from tests.harness.endpoint import completion, thoughtful
from tests.harness.researcher import KEY, REMOTE, token_on

pytestmark = pytest.mark.django_db(transaction=True)

NOT_FOUND = "<!DOCTYPE html>\n<html><head><title>404 &amp; gone</title></head><body><p>No</p>"


def kept_key(page):
    return {"key": "", "kept_key": re.search(r'name="kept_key" value="(.+?)"', page.text)[1]}


def having_played(client, hosted):
    client.post("/models/new/", hosted)
    player = Player.objects.get()
    Call.objects.create(player=player, lineage=player.lineage, match_id=1, seconds=1)
    return player


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, f"Wrong key {KEY}"), "HTTP 401: Wrong key [key]"),
        ((404, NOT_FOUND), 'HTTP 404: a web page titled "404 & gone". Check the base URL'),
        ((200, f"<html><h1>Hello {KEY}</h1>"), 'a web page titled "Hello [key]"'),
        (completion("<think>Well", "length"), "reached its token limit"),
    ],
)
def test_a_model_that_fails_its_check_is_not_added(client, hosted, endpoint, answer, cause):
    endpoint.answer = lambda _: answer
    page = client.post("/models/new/", hosted)
    assert (page.status_code, Player.objects.count()) == (400, 0)
    assert cause in html.unescape(page.text)
    assert "&lt;html" not in page.text


def test_a_mistyped_edit_changes_nothing(client, hosted, endpoint):
    player = having_played(client, hosted)
    endpoint.answer = lambda _: (404, "No such path")
    page = client.post(f"{player.owners_page}edit/", hosted | {"base_url": f"{endpoint.url}1"})
    assert (page.status_code, Endpoint.objects.get().base_url) == (400, endpoint.url)
    assert Player.objects.active().get() == player


def test_an_edit_that_sends_nothing_new_makes_no_call(client, hosted, endpoint):
    player = having_played(client, hosted)
    client.post(f"{player.owners_page}edit/", hosted | {"key": "", "matches_at_once": 7})
    assert (len(endpoint.requests), Endpoint.objects.get().matches_at_once) == (1, 7)


def test_the_check_is_paid_from_the_budget_and_never_passes_it(client, hosted, endpoint):
    priced = hosted | {"input_price": 0, "output_price": 10_000, "token_limit": 100}
    page = client.post("/models/new/", priced | {"daily_budget": 0.5}, follow=True)
    assert "was not checked. The call needs a budget of $1.00" in page.text
    assert (endpoint.requests, Player.objects.count()) == ([], 0)
    client.post("/models/new/", priced | {"name": "Richer", "daily_budget": 50})
    assert budget.spent_today(Player.objects.get(name="Richer")) == 1


def test_a_spent_budget_lets_no_key_in_unchecked_and_resumes_nothing(client, hosted, endpoint):
    priced = hosted | {"input_price": 0, "output_price": 10_000, "token_limit": 100}
    player = having_played(client, priced | {"daily_budget": 1.5})
    wrong_key = priced | {"daily_budget": 1.5, "key": "sk-wrong"}
    assert "a budget of $2.00" in client.post(f"{player.owners_page}edit/", wrong_key).text
    assert credentials.unseal(Endpoint.objects.get().sealed_key) == KEY

    Player.objects.update(paused_because=f"{KEPT_FAILING} HTTP 401")
    page = client.post(player.owners_page, {"action": "resume"}, follow=True)
    assert "It stays paused" in page.text
    assert (Player.objects.active().count(), len(endpoint.requests)) == (0, 1)


@pytest.mark.parametrize(
    ("paused", "change", "name", "stays"),
    [
        (f"{KEPT_FAILING} HTTP 401", {"key": "sk-newer"}, "Mine", ""),
        (f"{KEPT_FAILING} HTTP 402", {"key": ""}, "Mine", ""),
        (f"{KEPT_FAILING} HTTP 404", {"model": "other"}, "Mine v2", ""),
        ("You paused it.", {"model": "other"}, "Mine v2", "You paused it."),
    ],
)
def test_saving_ends_a_pause_that_failures_caused(client, hosted, paused, change, name, stays):
    player = having_played(client, hosted)
    Player.objects.update(paused_because=paused)
    page = client.post(f"{player.owners_page}edit/", hosted | change, follow=True)
    latest = Player.objects.get(retired=False)
    assert (latest.name, latest.paused_because) == (name, stays)
    assert ("no longer paused" in page.text) == (not stays)


def test_other_edits_are_saved_while_the_endpoint_still_fails(client, hosted, endpoint):
    player = having_played(client, hosted)
    Player.objects.update(paused_because=f"{KEPT_FAILING} HTTP 402")
    endpoint.answer = lambda _: (402, "No credit")
    form = hosted | {"key": "", "description": "Soon"}
    assert "It stays paused" in client.post(f"{player.owners_page}edit/", form, follow=True).text
    assert (Player.objects.get().description, Player.objects.active().count()) == ("Soon", 0)


def test_a_ban_during_the_check_reaches_the_new_version(client, hosted, endpoint):
    player = having_played(client, hosted)
    endpoint.answer = lambda request: Player.objects.update(banned=True) and thoughtful(request)
    client.post(f"{player.owners_page}edit/", hosted | {"model": "other"})
    assert Player.objects.get(name="Mine v2").banned


def test_a_name_that_is_taken_during_the_check_is_refused(client, hosted, endpoint):
    endpoint.answer = lambda request: Player.objects.create(name="Mine") and thoughtful(request)
    assert "Another player has that name" in client.post("/models/new/", hosted).text
    assert not Endpoint.objects.exists()


def test_a_refused_form_keeps_the_key_out_of_sight(client, hosted):
    first = client.post("/models/new/", hosted | {"games": []})
    second = client.post("/models/new/", hosted | kept_key(first) | {"temperature": 9})
    assert KEY not in first.text + second.text
    assert client.post("/models/new/", hosted | kept_key(second)).status_code == 302
    assert credentials.unseal(Endpoint.objects.get().sealed_key) == KEY


def test_a_kept_key_can_be_dropped(client, hosted):
    kept = kept_key(client.post("/models/new/", hosted | {"games": []}))
    client.post("/models/new/", hosted | kept | {"keyless": "on"})
    assert Endpoint.objects.get().sealed_key == ""


def test_a_kept_key_serves_only_its_account_and_only_for_a_while(
    client, admin_client, hosted, endpoint, monkeypatch
):
    form = hosted | kept_key(client.post("/models/new/", hosted | {"games": []}))
    assert "enter it again" in admin_client.post("/models/new/", form).text
    monkeypatch.setattr(forms, "KEY_KEPT_SECONDS", -1)
    assert "enter it again" in client.post("/models/new/", form).text
    assert not endpoint.requests


def test_a_new_token_survives_a_reload_in_its_own_browser_until_it_is_hidden(client, researcher):
    shown_at = client.post("/models/new/", REMOTE).url
    token = token_on(client.get(shown_at))
    assert token_on(client.get(shown_at)) == token
    assert token not in str(client.cookies)
    other_browser = Client()
    other_browser.force_login(researcher)
    assert "can no longer be shown" in other_browser.get(shown_at).text

    client.post(registration.authenticate(token).owners_page, {"action": "hide_token"})
    assert token not in client.get(shown_at).text


def test_a_token_is_not_shown_once_it_is_old_or_replaced(client, researcher, monkeypatch):
    shown_at = client.post("/models/new/", REMOTE).url
    with monkeypatch.context() as later:
        later.setattr(new_tokens, "MINUTES_SHOWN", -1)
        assert "can no longer be shown" in client.get(shown_at).text
    Player.objects.update(token_hash="f" * 64)
    assert "can no longer be shown" in client.get(shown_at).text
