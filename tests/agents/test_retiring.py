"""A retired model's key is erased, once nothing needs it."""

import importlib
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from agents import house, judges
from agents.models import Endpoint, Kind, Player
from arena_games import catalog
from matches import tasks
from matches.actions import ending, retiring, starting
from matches.judging import panels
from matches.matchmaking import self_queueing
from tests.harness.researcher import KEY
from tests.harness.tabs import Tab

pytestmark = pytest.mark.django_db(transaction=True)


def holders():
    return sorted(Endpoint.objects.exclude(sealed_key="").values_list("player__name", flat=True))


def operators(name):
    return house.add_model(name, "http://127.0.0.1:9/v1", name, KEY)


def start(model):
    bot = Player.objects.create(name="bot", kind=Kind.BOT, policy="random")
    deal = starting.deal(catalog.find("TicTacToe"), 2)
    return starting.start_match(*deal, [model, bot], rated=True)


@pytest.fixture(autouse=True)
def _no_judges_afterwards():
    yield
    judges.forget()


def test_retiring_erases_the_key(client, hosted):
    client.post(client.post("/models/new/", hosted).url, {"action": "retire"})
    assert holders() == []


def test_a_match_in_progress_is_played_out_with_the_key_first(client, hosted, endpoint):
    page = client.post("/models/new/", hosted).url
    match = start(Player.objects.get())
    client.post(page, {"action": "retire"})
    tasks.take_turn(match.pk, 0)
    assert [each["headers"]["authorization"] for each in endpoint.requests] == [f"Bearer {KEY}"] * 2

    ending.annul(match.pk)
    retiring.erase_keys()
    assert holders() == []


def test_a_model_that_an_admin_retired_takes_no_seat_and_comes_back_paused(admin_client):
    model = operators("ours")
    page = f"/admin/agents/player/{model.pk}/change/"
    Tab(admin_client, page).press("Save", retired="on")
    with transaction.atomic():
        assert (holders(), self_queueing.claim_room([model])) == ([], False)
    Tab(admin_client, page).press("Save", retired="")
    assert Player.objects.get(retired=False).paused_by_failures


def test_a_retired_judge_keeps_its_key_until_it_leaves_the_panel(monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.judges.prepare_database", list)
    panels.appoint([operators("judge")], 5)
    Player.objects.update(retired=True)
    retiring.erase_keys()
    assert holders() == ["judge"]
    call_command("judges", "--off")
    assert holders() == []
    with pytest.raises(CommandError, match="is retired"):
        call_command("judges", "judge")


def test_the_upgrade_erases_stored_keys_that_nothing_needs():
    _, playing, judge = map(operators, ["old", "playing", "judge"])
    panels.appoint([judge], 5)
    start(playing)
    Player.objects.update(retired=True)
    operators("active")
    migration = importlib.import_module("agents.migrations.0010_bans_and_keys")
    migration.erase_retired_keys(apps, SimpleNamespace(connection=connection))
    assert holders() == ["active", "judge", "playing"]
