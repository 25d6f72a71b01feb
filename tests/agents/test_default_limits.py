"""A model that may cost money has a budget and a token limit, unless it is unlimited by name."""

import importlib
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection

from agents import credentials, house, judges
from agents.hosting import budget, turns
from agents.hosting.reservations import OverBudgetError
from agents.models import Call, Endpoint, Kind, Panel, Player
from arena_games import catalog
from matches.actions import starting
from matches.matchmaking import self_queueing
from matches.models import Ticket
from tests.harness.endpoint import completion

pytestmark = pytest.mark.django_db(transaction=True)

NEW = ("mine", "--base-url", "http://127.0.0.1:9/v1", "--model", "m")
KEYED, PRICED = ("--api-key-env", "KEY"), ("--input-price", "1", "--output-price", "2")


@pytest.fixture
def run(monkeypatch, capsys):
    for command in ("add_model", "judges"):
        monkeypatch.setattr(f"arena_site.management.commands.{command}.prepare_database", list)
    monkeypatch.setenv("KEY", "sk-secret")

    def run(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out

    yield run
    judges.forget()


def limits():
    return Endpoint.objects.values_list("daily_budget", "token_limit").get()


def queues():
    self_queueing.keep_tickets()
    return Ticket.objects.exists()


@pytest.mark.parametrize("flags", [KEYED, PRICED, ("--model", "gpt-4o-mini")])
def test_add_model_gives_default_limits_that_start_no_queueing(run, flags):
    said = run("add_model", *NEW, *flags)
    assert "a daily budget of $2.00, and a limit of 4,096 tokens" in said
    assert (limits(), queues()) == ((2, 4096), False)


def test_a_budget_given_by_name_queues_even_if_it_equals_the_default(run):
    run("add_model", *NEW, *PRICED)
    run("add_model", "mine", "--daily-budget", "2")
    assert queues()


def test_unlimited_spending_is_asked_for_by_name_and_is_kept(run):
    assert "is unlimited" in run("add_model", *NEW, *KEYED, "--daily-budget", "unlimited")
    run("add_model", "mine", *PRICED)
    assert (limits(), queues()) == ((None, None), False)
    with pytest.raises(CommandError, match="or the word unlimited"):
        run("add_model", "mine", "--daily-budget", "inf")


def test_a_free_model_gets_limits_with_its_first_key_and_keeps_its_version(run):
    run("add_model", *NEW)
    assert limits() == (None, None)
    player = Player.objects.get()
    Call.objects.create(player=player, lineage=player.pk, match_id=1)
    run("add_model", "mine", *KEYED)
    assert limits() == (2, 4096)


def test_params_cannot_drop_the_token_limit_of_a_budget(run):
    with pytest.raises(CommandError, match="cannot drop the token limit"):
        run("add_model", *NEW, *KEYED, "--param", "max_tokens=null")


def test_the_form_gives_the_same_defaults(client, hosted, endpoint):
    page = client.post("/models/new/", hosted, follow=True)
    assert "of $2.00, the default budget" in page.text
    assert (limits(), endpoint.requests[0]["max_tokens"]) == ((2, 4096), 4096)

    edit = f"{Player.objects.get().owners_page}edit/"
    both = {"unlimited": "on", "daily_budget": 5}
    assert "but not both" in client.post(edit, hosted | both).text
    client.post(edit, hosted | {"unlimited": "on", "token_limit": 4096})
    assert limits() == (None, 4096)


@pytest.mark.parametrize(
    ("answer", "calls"),
    [
        (completion("[4]", usage={"prompt_tokens": 20_000, "completion_tokens": 4000}), 10),
        (completion("x" * 16_000), 10),
        (completion("[4]", usage={"prompt_tokens": 1, "completion_tokens": 1, "cost": 0.5}), 3),
    ],
    ids=["by tokens", "by length", "by reported cost"],
)
def test_a_key_without_prices_is_held_to_the_budget_too(endpoint, answer, calls):
    endpoint.answer = lambda _: answer
    model = house.add_model("keyed", endpoint.url, "m", "sk-secret").endpoint
    with pytest.raises(OverBudgetError):
        for _ in range(30):
            turns.ask(model, "Go.", 30, match_id=1, move=1)
    assert len(endpoint.requests) == calls
    # A guess must not be published as what a match cost.
    assert Call.objects.filter(cost__gt=0).exists() == ('"cost"' in answer[1])


def test_judges_with_a_key_get_a_budget_whenever_the_key_comes(run):
    run("add_model", *NEW)
    assert "$" not in run("judges", "mine")
    run("add_model", "mine", *KEYED)
    assert "of today's $2.00" in run("judges")
    run("judges", "--daily-budget", "unlimited")
    run("add_model", "mine", *KEYED)
    assert "is unlimited" in run("judges", "mine")


def test_the_upgrade_gives_stored_models_limits_and_says_which(researcher, caplog):
    def stored(name, owner=None, **values):
        player = Player.objects.create(name=name, kind=Kind.HOSTED, owner=owner)
        Endpoint.objects.create(player=player, base_url="http://127.0.0.1:9", model="m", **values)
        return player

    priced = {"input_price": 1, "output_price": 1}
    free, keyed = stored("free"), stored("keyed", sealed_key=credentials.seal("sk"))
    wordy = stored("wordy", researcher, **priced)
    stored("capped", daily_budget=50, token_limit=9, **priced)
    Call.objects.create(player=wordy, lineage=wordy.pk, completion_tokens=9000, cost=30)
    Panel.objects.create().judges.add(keyed)
    match = starting.start_match(*starting.deal(catalog.find("Nim"), 2), [free, wordy], rated=True)

    migration = importlib.import_module("agents.migrations.0009_default_limits")
    migration.give_default_limits(apps, SimpleNamespace(connection=connection))

    rows = Endpoint.objects.order_by("pk").values_list("daily_budget", "token_limit")
    assert list(rows) == [(None, None), (2, 4096), (2, 9000), (50, 9)]
    assert [line.split(" may cost")[0] for line in caplog.messages] == [
        *("keyed", "wordy", "The judges")
    ]
    assert (Panel.objects.get().daily_budget, Player.objects.active().count()) == (2, 4)
    # It has spent more than its new budget today, which must not lose it the match that it is in.
    endpoint = Endpoint.objects.get(player=wordy)
    assert budget.reserve(endpoint, "Go.", Call(match_id=match.pk))
    assert not budget.reserve(endpoint, "Go.", Call(match_id=match.pk + 1))
