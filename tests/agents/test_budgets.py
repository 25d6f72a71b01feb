"""What a budget counts, what it reserves, and which prompts it lets a model be sent."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from agents import queries, replies
from agents.hosting import budget, charges, reservations
from agents.hosting.reservations import Budget
from agents.models import Call, Endpoint, Kind, Player
from agents.providers import requests
from agents.providers.outcomes import Completion, Usage
from arena_games.prompts import SeatHistory
from tests.harness.tables import table_after

NOW = datetime(2026, 6, 1, 15, 30, tzinfo=UTC)


@pytest.fixture
def model(admin_user, monkeypatch):
    """A thousand tokens cost it a dollar, so an empty prompt reserves $0.10 and its answer $1."""
    monkeypatch.setattr(timezone, "now", lambda: NOW)
    player = Player.objects.create(name="m", kind=Kind.HOSTED, owner=admin_user, games=["Nim-v0"])
    prices = {"input_price": 1000, "output_price": 1000, "token_limit": 1000}
    return Endpoint.objects.create(
        player=player, base_url="https://model.invalid", model="m", daily_budget=10, **prices
    )


def stored(model, cost, ago=0, **fields):
    facts = {"player": model.player, "lineage": model.player.lineage, "seconds": 1} | fields
    return Call.objects.create(cost=cost, started_at=NOW - timedelta(seconds=ago), **facts)


def test_a_days_budget_counts_the_calls_since_midnight(model):
    since_midnight = 15.5 * 3600
    stored(model, 100, ago=since_midnight + 1)
    stored(model, 5, ago=since_midnight)
    stored(model, None, assumed_cost=3)

    assert budget.spent_today(model.player) == 8
    assert [budget.reserve(model, "", Call()) for _ in range(2)] == [True, False]


def test_a_budget_counts_the_calls_of_its_lineage_whoever_made_them(model):
    stored(model, 2, player=Player.objects.create(name="newer", kind=Kind.HOSTED))
    stored(model, 5, lineage=-1)
    assert budget.spent_today(model.player) == 2


def test_only_matches_from_before_the_budget_may_pass_it(model):
    model.daily_budget, model.matches_before_budget = 1, [7]
    assert budget.reserve(model, "", Call(match_id=7))
    assert not budget.reserve(model, "", Call(match_id=8))


@pytest.mark.parametrize(("cap", "fits"), [(1.05, False), (1.15, True)])
def test_a_model_that_is_not_saved_yet_is_held_to_its_budget(model, cap, fits):
    model.player, model.daily_budget = Player(name="new", kind=Kind.HOSTED), cap
    assert budget.reserve(model, "", Call()) is fits


def test_a_reservation_allows_a_token_for_each_byte_and_for_the_chat_template(model):
    assert charges.highest_price(model, "\u68cb" * 100) == pytest.approx(0.3 + 0.1 + 1)


def test_an_overrun_is_reserved_for_with_a_margin_and_a_long_prompt_is_none(model):
    stored(model, 6, prompt_tokens=5000, completion_tokens=1000)
    assert charges.highest_charge(model, "") == pytest.approx(0.1 + 1)
    stored(model, 4.5, prompt_tokens=500, completion_tokens=4000)
    assert charges.highest_charge(model, "") == pytest.approx(0.1 + 1.5 * 4)


@pytest.mark.parametrize(("kind", "run"), [(Kind.HOSTED, {}), (Kind.VARIANT, {"lineage": -1})])
def test_an_overrun_is_looked_for_in_the_latest_answers(model, kind, run):
    model.player.kind = kind
    for cost, ago in ((9, 30), (3, 20), (2, 10)):
        stored(model, cost, ago, prompt_tokens=0, completion_tokens=1, **run)
    assert queries.highest_recent_charge(model.player, 2, 0) == 3


@pytest.mark.parametrize("usage", [Usage(), Usage(7, None), Usage(None, 7)])
def test_without_full_usage_the_prompt_the_answer_and_the_reasoning_are_counted(usage):
    answer = Completion("a" * 200, reasoning="r" * 600, usage=usage)
    assert charges.assumed_cost("p" * 2000, answer) == charges.ASSUMED_PRICES.cost(Usage(1000, 400))


def test_a_match_is_expected_to_cost_all_the_calls_of_the_dearest_one(model):
    for match in [1] * 40 + [2] * 5:
        stored(model, 0.5, ago=86_400, match_id=match)
    model.player.games = ["Gone-v0"]  # So that no untried game is allowed for.
    one_call = charges.highest_charge(model, model.system_prompt + " " * 8000)
    assert budget.set_aside_for_a_match(model) == pytest.approx(1.5 * 20 + one_call)


def test_a_larger_reservation_replaces_the_calls_own(model):
    call, run = stored(model, 6), Budget(model.player.lineage, 10, lambda: None)
    assert run.hold(call, lambda: 10)
    assert not run.hold(call, lambda: 10.01)


@pytest.mark.parametrize(
    ("other", "waits"),
    [({}, True), ({"seconds": 1}, False), ({"error": "Down."}, False), ({"ago": 61}, False)],
    ids=["in flight", "answered", "failed", "lost in a crash"],
)
def test_a_call_waits_for_room_only_behind_one_that_may_still_end(model, other, waits):
    stored(model, 9.5, **{"seconds": None} | other)
    waited = []
    run = Budget(model.player.lineage, 10, lambda: None, None, 60, lambda: waited.append(1))
    assert not run.reserve(model, "", Call())
    assert bool(waited) is waits


def test_two_calls_that_want_more_do_not_wait_for_each_other(model, monkeypatch):
    one, other = (stored(model, 5, seconds=None) for _ in range(2))
    monkeypatch.setattr(reservations, "_wanting_more", {other.pk})
    run = Budget(model.player.lineage, 10, lambda: None, None, 60, lambda: pytest.fail("It waits."))
    assert not run.hold(one, lambda: 6)


@pytest.fixture
def after_a_speech():
    """The turn of a seat that has just heard 3,000 characters."""
    table, opening = table_after("SimpleNegotiation-v0")
    step = table.play("Consider this. " * 200)
    history = SeatHistory(table.game, step.to_move)
    history.add(opening)
    history.add(step, opening.to_move)
    hooks = {"store_prompt": lambda _: None, "still_wanted": lambda: True}
    return replies.Turn(match_id=1, seed=1, move_count=1, history=history, seconds=60, **hooks)


@pytest.mark.parametrize(
    ("left", "skipped"), [(1000, 0), (70, 0), (20, 1), (1, 2), (-1, 2)], ids=str
)
def test_speech_is_cut_to_a_twentieth_of_what_is_left_today(model, after_a_speech, left, skipped):
    model.daily_budget = 1000
    stored(model, 1000 - left)
    history = after_a_speech.history
    lengths = [history, history.with_speech_cut(400), history.with_speech_cut(0)]
    expected = [requests.for_turn(each, model.settings) for each in lengths[skipped:]]
    assert list(replies._prompts(model, after_a_speech)) == expected


def test_a_run_never_cuts_speech(model, after_a_speech):
    turn = replace(after_a_speech, budget=Budget(-1, 0, lambda: None))
    assert list(replies._prompts(model, turn)) == [requests.for_turn(turn.history, model.settings)]


def test_money_is_set_aside_for_each_match(model):
    model.daily_budget = 2.5 * budget.set_aside_for_a_match(model)
    assert [budget.affords(model, matches) for matches in (2, 3)] == [True, False]
