"""Extra headers are sent to the model's endpoint, and are otherwise kept as its key is."""

import html
import re

import pytest
from django.core.management import CommandError, call_command

from agents import credentials
from agents.hosting.completions import EndpointError, complete
from agents.models import Endpoint, Kind, Player
from agents.providers import extra_headers
from tests.harness.endpoint import completion

pytestmark = pytest.mark.django_db(transaction=True)

SECRET = "gate-4711-secret"
TYPED = {"headers": f"X-Gateway: Bearer {SECRET}\r\n\r\nX-Stage:production\r\n"}
HEADERS = {"x-gateway": f"Bearer {SECRET}", "x-stage": "production"}


def stored():
    return credentials.unseal_headers(Endpoint.objects.get().sealed_headers)


def model_at(endpoint, **settings):
    sealed = credentials.seal_headers(HEADERS)
    player = Player(kind=Kind.HOSTED)
    return Endpoint(
        player=player, base_url=endpoint.url, model="m", sealed_headers=sealed, **settings
    )


@pytest.mark.parametrize("api", ["openai", "responses", "anthropic", "gemini"])
def test_every_api_sends_them_and_no_error_shows_them(endpoint, api):
    endpoint.answer = lambda _: (401, f"No {SECRET} in production")
    with pytest.raises(EndpointError, match=r"^HTTP 401: No \[key\] in \[key\]$"):
        complete(model_at(endpoint, api=api), "Go.", 60)
    assert HEADERS.items() <= endpoint.requests[0]["headers"].items()


def test_a_reply_loses_an_echoed_secret_but_not_an_ordinary_word(endpoint):
    endpoint.answer = lambda _: completion(f"{SECRET} raises production.")
    assert complete(model_at(endpoint), "Go.", 60).text == "[key] raises production."


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (SECRET, "header 1 must be written as Name: value"),
        (f"A: b\nBearer {SECRET}: x", "header 2 needs a name"),
        ("Host: elsewhere", "Arena controls"),
        ("A: b\na: c", "header 2 has the name of an earlier one"),
        ("A:", "needs a value"),
        (f"A: {SECRET}\u00fc", "printable ASCII"),
        ("A: " + "b" * 8000, "8,000 characters"),
        ("".join(f"A{number}: b\n" for number in range(21)), "20 extra headers"),
    ],
    ids=range(8),
)
def test_bad_headers_are_refused_without_being_quoted(text, fault):
    with pytest.raises(ValueError, match=fault) as refused:
        extra_headers.parse(text)
    assert SECRET not in str(refused.value)


def test_the_form_keeps_them_unseen_until_the_model_is_retired(client, hosted, endpoint):
    hosted |= {"key": ""}
    refused = client.post("/models/new/", hosted | TYPED | {"temperature": 9})
    kept = html.unescape(re.search(r'name="kept_headers" value="(.+?)"', refused.text)[1])
    page = client.post("/models/new/", hosted | {"kept_headers": kept}).url
    assert HEADERS.items() <= endpoint.requests[0]["headers"].items()
    assert client.post(f"{page}edit/", hosted | {"matches_at_once": 3}).status_code == 302
    assert stored() == HEADERS
    assert Endpoint.objects.get().daily_budget  # They may be all that pays for its calls.
    shown = [refused.text, client.get(page).text, client.get(f"{page}edit/").text]
    assert SECRET not in str([*shown, Endpoint.objects.values().get()])

    client.post(page, {"action": "retire"})
    assert stored() == {}


def test_the_form_sends_them_to_no_other_address(client, hosted, endpoint):
    page = client.post("/models/new/", hosted | TYPED).url
    endpoint.requests.clear()
    moved = hosted | {"base_url": f"{endpoint.url}/other"}
    for path in ("edit/", "test/"):
        assert "enter the headers again" in client.post(page + path, moved).text
    assert not endpoint.requests
    assert client.post(f"{page}edit/", moved | {"no_headers": "on"}).status_code == 302
    assert (stored(), SECRET in str(endpoint.requests)) == ({}, False)


def test_add_model_takes_them_from_the_environment(endpoint, monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.add_model.prepare_database", lambda: None)
    add, flag = ("add_model", "m", "--model", "m", "--base-url"), "--headers-env"
    for wrong in ("X-Gateway=GATEWAY", f"X-Gateway={SECRET}", f"X-Gateway: {SECRET}"):
        with pytest.raises(CommandError, match=flag) as refused:
            call_command(*add, endpoint.url, flag, wrong)
        assert SECRET not in str(refused.value)
    monkeypatch.setenv("GATEWAY", SECRET)
    call_command(*add, endpoint.url, flag, "X-Gateway=GATEWAY")
    call_command("add_model", "m", "--temperature", "1")
    with pytest.raises(CommandError, match="The base URL changed"):
        call_command(*add, f"{endpoint.url}/other")
    assert stored() == {"x-gateway": SECRET}
    call_command(*add, f"{endpoint.url}/other", flag, "")
    assert stored() == {}
