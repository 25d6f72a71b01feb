import html
import json

import pytest

from agents import credentials, ownership, registration
from agents.hosting import budget
from agents.models import Call, Endpoint, Player
from tests.harness.endpoint import completion
from tests.harness.researcher import KEY, REMOTE, token_on

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_remote_models_token_is_shown_once_and_can_be_replaced(client, researcher):
    first = token_on(client.post("/models/new/", REMOTE, follow=True))
    player = registration.authenticate(first)
    assert (player.name, player.owner) == ("Mine", researcher)
    assert first not in client.get(player.owners_page).text

    second = token_on(client.post(player.owners_page, {"action": "token"}, follow=True))
    assert (registration.authenticate(first), registration.authenticate(second)) == (None, player)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "House Special"}, "kept for the site"),
        ({"games": []}, "required"),
        ({"base_url": "openai.example/v1"}, "https://host/v1"),
        ({"base_url": "https://me:pw@model.example"}, "cannot hold a password"),
        ({"key": "k\u00e9y"}, "HTTP header"),
        ({"temperature": "nan"}, "Enter a number"),
        ({"daily_budget": 5}, "both prices and a token limit"),
        ({"params": "[1]"}, "Must be a mapping"),
        ({"params": '{"model": "other"}'}, "Cannot hold model"),
        ({"params": "{low}"}, "valid JSON"),
        ({"prompt": "log", "legal_moves": "False"}, "cannot be left out"),
        ({"matches_at_once": 0}, "greater than or equal to 1"),
    ],
)
def test_a_bad_form_names_the_cause_and_stores_and_shows_no_key(client, hosted, change, cause):
    page = client.post("/models/new/", hosted | change)
    assert (page.status_code, Player.objects.count()) == (400, 0)
    assert cause in page.text
    assert KEY not in page.text


def test_a_private_url_is_refused_in_the_form(client, hosted, settings):
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = False
    assert "not a public address" in client.post("/models/new/", hosted).text


def test_test_plays_one_turn_or_shows_the_providers_error(client, hosted, endpoint):
    assert "It played [0]" in client.post("/models/test/", hosted).text
    assert "Tic Tac Toe" in endpoint.requests[0]["messages"][1]["content"]
    endpoint.answer = lambda _: completion("[4", "length")
    assert "cut off" in client.post("/models/test/", hosted).text
    endpoint.answer = lambda _: (404, f"<b>No such model</b> for {KEY}")
    assert (
        html.escape("<b>No such model</b> for [key]") in client.post("/models/test/", hosted).text
    )
    assert not Player.objects.exists()


def test_the_stored_key_is_encrypted_and_never_follows_a_new_url(client, hosted, endpoint):
    client.post("/models/new/", hosted)
    assert endpoint.requests.pop()["headers"]["authorization"] == f"Bearer {KEY}"
    stored = Endpoint.objects.get()
    page = stored.player.owners_page
    assert KEY not in stored.sealed_key
    assert KEY not in client.get(page).text + client.get(f"{page}edit/").text

    moved = hosted | {"key": "", "base_url": f"{endpoint.url}/elsewhere"}
    for action in ("edit", "test"):
        assert "enter the key again" in client.post(f"{page}{action}/", moved).text
    assert not endpoint.requests

    client.post(f"{page}test/", hosted | {"key": ""})
    assert endpoint.requests[0]["headers"]["authorization"] == f"Bearer {KEY}"
    client.post(f"{page}edit/", hosted | {"key": "sk-newer"})
    assert credentials.unseal(Endpoint.objects.get().sealed_key) == "sk-newer"


@pytest.mark.parametrize(
    ("change", "versions"),
    [
        ({"params": '{"reasoning_effort": "low"}'}, 2),
        ({"api": "responses"}, 2),
        ({"prompt": "chat"}, 2),
        ({"legal_moves": "False"}, 2),
        ({"stream": "on", "input_price": 1, "output_price": 1}, 1),
    ],
)
def test_only_a_setting_that_affects_play_starts_a_new_version(
    client, hosted, endpoint, change, versions
):
    client.post("/models/new/", hosted)
    if "api" in change:
        reply = {"type": "message", "content": [{"type": "output_text", "text": "[0]"}]}
        endpoint.answer = lambda _: (200, json.dumps({"status": "completed", "output": [reply]}))
    first = Player.objects.get()
    Call.objects.create(player=first, lineage=first.lineage, match_id=1)
    assert client.post(f"{first.owners_page}edit/", hosted | change).status_code == 302
    assert Player.objects.count() == versions


def test_an_admins_new_token_limit_starts_a_new_version_too(client, admin_client, hosted):
    client.post("/models/new/", hosted)
    first = Player.objects.get()
    Call.objects.create(player=first, lineage=first.lineage, match_id=1)
    inline = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1, "0-player": first.pk}
    inline |= {"0-token_limit": 500, "0-token_parameter": "max_tokens"}
    form = {f"endpoint-{name}": value for name, value in inline.items()}
    assert admin_client.post(f"/admin/agents/player/{first.pk}/change/", form).status_code == 302
    limits = Endpoint.objects.order_by("pk").values_list("token_limit", "player__retired")
    assert list(limits) == [(4096, True), (500, False)]


def test_an_edit_that_does_not_name_the_prompt_keeps_it(client, hosted):
    client.post("/models/new/", hosted)
    assert Endpoint.objects.get().settings.style.format == "compact"
    Endpoint.objects.update(prompt="log")
    client.post(f"{Player.objects.get().owners_page}edit/", hosted)
    assert (Endpoint.objects.get().prompt, Endpoint.objects.get().legal_moves) == ("log", True)


def test_a_new_prompt_starts_a_new_version_on_the_same_budget(client, hosted):
    client.post("/models/new/", hosted)
    first = Player.objects.get()
    Call.objects.create(player=first, lineage=first.lineage, match_id=1, cost=1)
    client.post(f"{first.owners_page}edit/", hosted | {"key": "", "matches_at_once": 9})
    assert Player.objects.count() == 1

    client.post(f"{first.owners_page}edit/", hosted | {"key": "", "system_prompt": "Lose."})
    old, new = Player.objects.order_by("id")
    assert (old.retired, old.endpoint.system_prompt) == (True, "Win.\nPlease.")
    assert (new.name, new.retired, new.endpoint.system_prompt) == ("Mine v2", False, "Lose.")
    assert (old.endpoint.sealed_key, credentials.unseal(new.endpoint.sealed_key)) == ("", KEY)
    assert budget.spent_today(new) == pytest.approx(1, abs=0.01)  # With the checks.


def test_an_owner_pauses_resumes_and_retires_and_nobody_else_can(client, hosted, admin_client):
    client.post("/models/new/", hosted)
    page = Player.objects.get().owners_page
    for path in (page, f"{page}edit/", f"{page}test/"):
        assert admin_client.post(path, hosted | {"action": "retire"}).status_code == 404
    for action, state in [("pause", "paused"), ("resume", "active"), ("retire", "retired")]:
        assert f">{state}<" in client.post(page, {"action": action}, follow=True).text


def test_a_model_from_the_api_is_claimed_with_its_token_once(client, researcher, admin_client):
    token = registration.register("From API", "", "lab@example.org", None, False)
    assert "No model has" in client.post("/models/claim/", {"token": "no"}, follow=True).text
    client.post("/models/claim/", {"token": token})
    assert (
        "Another account" in admin_client.post("/models/claim/", {"token": token}, follow=True).text
    )
    assert Player.objects.get().owner == researcher


def test_an_old_versions_pages_lead_to_the_latest_and_a_small_budget_is_shown(client, hosted):
    client.post(
        "/models/new/", hosted | {"daily_budget": 0.004, "input_price": 0, "output_price": 0}
    )
    first = Player.objects.get(name="Mine")
    assert "of $0.004" in client.get(first.owners_page).text
    Call.objects.create(player=first, lineage=first.pk, match_id=1, seconds=1)
    first.endpoint.model = "other"
    second = ownership.revise(first.endpoint)

    assert (
        f'<a href="{second.owners_page}">Mine v2</a> (current)'
        in client.get(first.owners_page).text
    )
    page = client.get(f"{first.owners_page}edit/", follow=True)
    assert "<h1>Edit Mine v2" in page.text and "Mine was replaced by Mine v2" in page.text
    ownership.retire(second)
    assert "Mine v2 is retired" in client.get(f"{first.owners_page}edit/", follow=True).text
