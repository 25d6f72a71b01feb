import html
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection
from textarena.api import get_deterministic_model_token

from agents import registration, team_keys
from agents.models import Player
from tests.competitions.test_teams import register

KEY = "team-3f9a0c47d1e85b26a7f04c9d8e1b5a3062c7d4e9"
MISTYPED = {
    f"{KEY[:-1]}0": "A character may be wrong",
    KEY[:-1]: "A key has 45 characters, and this has 44",
    KEY[:12]: "and this has 12",
    KEY.replace("0", "O"): "only digits and the letters a to f",
    KEY.removeprefix("team-"): "begins with team-",
    f'"{KEY}"': "begins with team-",
    f"{KEY}@example.org": "and this has 57",
    "$TEAM_KEY": "begins with team-",
}
FORGIVEN = [KEY.upper(), f" {KEY}\n", f"{KEY[:20]} {KEY[20:]}", f"\ufeff{KEY}\xa0"]


@pytest.fixture
def cup(new_cup, monkeypatch):
    cup = new_cup()
    with monkeypatch.context() as patch:
        patch.setattr(team_keys, "new", lambda: KEY)
        cup.team("A")
    return cup


def test_every_slip_of_one_character_and_every_cut_still_looks_like_a_key():
    places = range(len(KEY))
    slips = [KEY[:at] + new + KEY[at + 1 :] for at in places for new in ("", "x", "@", ".", "7")]
    slips += [KEY[:at] + extra + KEY[at:] for at in places for extra in "x@-7"]
    slips += [KEY[:end] for end in range(9, len(KEY))] + [KEY[start:] for start in range(9)]
    assert [slip for slip in slips if not team_keys.looks_like_one(slip)] == []


@pytest.mark.parametrize(
    "email",
    [
        *("team-lead@example.org", "team-2025@example.org", "team-deadbeef@example.org"),
        *(f"{KEY[5:]}@users.example.org", "MG25-F5C82328D3", "anonymous", "team-blue", "team-1"),
    ],
)
def test_an_email_or_a_label_still_means_the_open_ladder(client, db, email):
    assert register(client, "owl", f" {email} ").status_code == 200
    assert Player.objects.values_list("email", "entered").get(name="owl") == (email, False)


@pytest.mark.parametrize(("typed", "reason"), MISTYPED.items())
def test_a_mistyped_key_is_refused_at_every_door_with_the_reason(client, cup, typed, reason):
    match, bearer = cup.beat(*cup.entries("a1 b1")), {"Authorization": f"Bearer {typed}"}
    answers = [
        register(client, "owl", typed, route=f"/register_{r}") for r in ("model", "mgc_model")
    ]
    for path in (
        f"{cup.api}/team/matches.jsonl",
        f"/api/v1/matches/{match.pk}",
        f"/matches/{match.pk}/game.json",
    ):
        answers.append(client.get(path, headers=bearer))
    client.force_login(User.objects.create_user("ada"))
    answers.append(client.post(f"{cup.url}join/", {"action": "key", "key": typed}))

    assert [answer.status_code for answer in answers] == [403] * 5 + [400]
    assert all(reason in html.unescape(answer.text) for answer in answers)
    assert not any(KEY[5:12] in answer.text for answer in answers)
    assert not Player.objects.filter(name="owl").exists()


@pytest.mark.parametrize("typed", FORGIVEN)
def test_spaces_and_letter_case_are_forgiven(client, cup, typed):
    assert register(client, "owl", typed).status_code == 200
    assert [str(entry) for entry in cup.team("A").entries.all()] == ["owl"]
    client.force_login(ada := User.objects.create_user("ada"))
    client.post(f"{cup.url}join/", {"action": "key", "key": typed})
    assert cup.stored.team_of(ada).name == "A"


def test_a_bearer_key_may_be_in_capitals(client, cup):
    match = cup.beat(*cup.entries("a1 b1"))
    answer = client.get(
        f"/api/v1/matches/{match.pk}", headers={"Authorization": f"Bearer {KEY.upper()}"}
    )
    assert answer.json()["seed"] is not None


def test_the_stock_client_keeps_its_entry_when_the_keys_spelling_changes(client, cup):
    def start(key, prompt="Win."):
        agent = {"agent_class": "A", "agent_model": "m", "system_prompt": prompt, "extra": {}}
        return register(client, "owl", key, get_deterministic_model_token(key, "owl", agent))

    for typed in (f"{KEY}\n", KEY, KEY.upper(), KEY):
        player = registration.authenticate(start(typed).json()["model_token"])
        assert player == cup.team("A").entries.get().player
        assert start(typed, "Another agent.").status_code == 409


@pytest.mark.parametrize("field", ["model_name", "description", "model_token"])
def test_a_key_in_another_field_is_refused(client, cup, field):
    form = {"model_name": "owl", "email": "lab@example.org", field: KEY}
    answer = client.post("/register_model", form, content_type="application/json")
    assert answer.json() == {"detail": f"{field}: That is a team's key. Give it as the email."}


def test_a_key_is_not_taken_for_a_teams_name(client, cup):
    client.force_login(User.objects.create_user("ada"))
    assert client.post(f"{cup.url}join/", {"action": "sign_up", "name": KEY}).status_code == 400


def test_an_upgrade_erases_the_keys_that_were_stored_as_emails(db):
    for name, email in (("caps", KEY.upper()), ("real", "team-lead@example.org")):
        registration.register(name, "", email, None, False)
    migration = import_module("competitions.migrations.0002_safe_deals_and_key_spelling")
    migration.erase_keys_taken_for_emails(apps, SimpleNamespace(connection=connection))
    emails = Player.objects.filter(kind="remote").values_list("name", "email")
    assert dict(emails) == {"caps": "", "real": "team-lead@example.org"}
