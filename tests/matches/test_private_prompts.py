"""A model's own system prompt and template are for its owner and admins, until published."""

import json

import duckdb
import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from agents import house, ownership
from agents.models import Endpoint, Player
from matches import tasks
from matches.actions import ending
from matches.models import Match
from matches.records import exports, parquet
from matches.records.selection import Selection
from tests.harness.endpoint import completion
from tests.harness.tabs import Tab

pytestmark = pytest.mark.django_db(transaction=True)
SECRET = "corners first"
OWN = {
    "system_prompt": {"system_prompt": SECRET},
    "template": {"template": SECRET + " {{ board }}"},
}


@pytest.fixture
def played(new_match, endpoint, monkeypatch, settings):
    """Play two moves between a researcher's model with these settings, and a standard one."""
    monkeypatch.setattr("matches.actions.saving.offer_turn", lambda *_: None)
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = True
    replies = ["[4]", "[0]"]
    endpoint.answer = lambda _: completion(replies.pop(0))

    def play(**own):
        models = [house.add_model(name, endpoint.url, "m", "") for name in ("mine", "plain")]
        Player.objects.filter(name="mine").update(owner=User.objects.create_user("ada"))
        Endpoint.objects.filter(player__name="mine").update(**own)
        match = new_match(players=[Player.objects.get(pk=each.pk) for each in models])
        for number in range(2):
            tasks.take_turn(match.pk, number)
        ending.leave(match.seats.first())
        assert any(SECRET in json.dumps(asked) for asked in endpoint.requests)
        return match

    return play


def visitor(name=None, **more):
    client = Client()
    if name:
        client.force_login(User.objects.get_or_create(username=name, defaults=more)[0])
    return client


def shown_to(client, match):
    pages = [f"/matches/{match.pk}/?turn={number}" for number in (1, 2)]
    pages += [f"/api/v1/matches/{match.pk}", "/api/v1/players/mine", "/players/mine/"]
    answers = [client.get(page) for page in [*pages, "/api/v1/export/transcripts.jsonl"]]
    assert {answer.status_code for answer in answers} == {200}
    return [SECRET.encode() in b"".join(answer) for answer in answers]


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
@pytest.mark.parametrize("own", OWN)
def test_only_its_owner_and_admins_read_it_until_it_is_published(played, own):
    match = played(**OWN[own])
    assert not any(shown_to(visitor(), match) + shown_to(visitor("eve"), match))
    for allowed in (visitor("ada"), visitor("root", is_staff=True)):
        assert sum(shown_to(allowed, match)) == 2  # One turn of the replay, and the export.
    players = visitor().get("/api/v1/players").json()["items"]
    standard = {each["name"]: each["has_standard_prompt"] for each in players}
    assert (standard["mine"], standard["plain"]) == (False, True)

    mine = Player.objects.get(name="mine")
    Tab(visitor("ada"), mine.owners_page).press("Publish its prompt")
    assert sum(shown_to(visitor(), match)) == 2
    Tab(visitor("ada"), mine.owners_page).press("Make its prompt private")
    assert not any(shown_to(visitor(), match))


def test_an_old_tab_does_not_publish_a_newer_prompt(played):
    played(**OWN["system_prompt"])
    old = Tab(visitor("ada"), Player.objects.get(name="mine").owners_page)
    Endpoint.objects.filter(player__name="mine").update(system_prompt="newer")
    old.press("Publish its prompt")
    assert not Player.objects.get(name="mine").prompt_is_public


def test_a_changed_prompt_is_private_again(db):
    mine = house.add_model("mine", "https://example.org/v1", "m", "")
    ownership.set_prompt_public(mine, public=True)
    changed = Endpoint.objects.get(player=mine)
    changed.system_prompt = SECRET
    assert not ownership.revise(changed).prompt_is_public


def test_the_commands_files_leave_it_out_unless_asked(played, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("arena_site.management.commands.export.prepare_database", lambda: None)
    played(**OWN["system_prompt"])

    def exported(*arguments):
        call_command("export", *arguments, "--output", tmp_path / "out")
        return (tmp_path / "out").read_text()

    assert SECRET not in exported("transcripts") + exported("sft")
    assert "Left out 1 turns whose prompts" in capsys.readouterr().err
    assert SECRET in exported("transcripts", "--private-prompts")
    assert SECRET in exported("sft", "--private-prompts")

    parquet.write(exports.transcripts_of(Selection(), Match.objects.public()), tmp_path, "All")
    turns = duckdb.read_parquet(str(tmp_path / "turns.parquet"))
    rows = turns.select("player, prompt_withheld, len(messages)").fetchall()
    assert sorted(rows) == [("mine", True, 1), ("plain", False, 2)]
