import time

import pytest
from django.db import connection

from agents import house
from agents.hosting import budget, turns
from agents.hosting.completions import EndpointError
from agents.hosting.reservations import OverBudgetError
from agents.models import Call, Player
from tests.harness.clients import together
from tests.harness.endpoint import completion

pytestmark = pytest.mark.django_db(transaction=True)

USAGE = {"prompt_tokens": 100, "completion_tokens": 1000}


@pytest.fixture
def model(endpoint):
    model = house.add_model("hosted", endpoint.url, "m", "").endpoint
    model.input_price, model.output_price, model.token_limit = 10, 1000, 1000
    model.save()
    return model


def ask(model, seconds=30):
    return turns.ask(model, "Go.", seconds, match_id=1, move=1)


def test_a_retry_honours_retry_after_and_each_call_is_stored(endpoint, model):
    answers = [completion("[4]", usage=USAGE, reasoning="So."), (429, "Slow", {"retry-after": "2"})]
    endpoint.answer = lambda _: answers.pop()

    assert ask(model).text == "[4]"

    failed, answered = Call.objects.order_by("id")
    assert (failed.error, failed.cost) == ("HTTP 429: Slow", 0)
    assert (answered.started_at - failed.started_at).total_seconds() >= 2
    assert (answered.prompt_tokens, answered.completion_tokens) == (100, 1000)
    assert (answered.cost, answered.finish_reason, answered.reasoning) == (1.001, "stop", "So.")
    assert answered.seconds > 0


def test_a_passing_failure_is_retried_for_as_long_as_the_clock_runs(endpoint, model, monkeypatch):
    monkeypatch.setattr(turns, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(turns, "LONGEST_PAUSE_SECONDS", 0.02)
    endpoint.answer = lambda _: (529, "Busy") if len(endpoint.requests) < 12 else completion("[4]")
    assert ask(model).text == "[4]"

    endpoint.answer = lambda _: (529, "Busy")
    with pytest.raises(EndpointError):
        ask(model, seconds=1)
    assert not Player.objects.get().paused_because


def test_a_failed_call_is_charged_for_what_it_used(endpoint, model):
    answers = [completion("[4]", usage=USAGE), completion("One idea", "error", usage=USAGE)]
    endpoint.answer = lambda _: answers.pop()
    assert ask(model).cost == budget.spent_today(model.player) == 2.002


def test_refused_prompts_never_pause_a_model_and_its_owner_sees_why(endpoint, model):
    endpoint.answer = lambda _: (400, '{"error": {"message": "The prompt is too long."}}')
    assert all(ask(model).verdict for _ in range(5))
    assert not Player.objects.get().paused_because
    assert "too long" in Call.objects.last().notice


def test_the_budget_learns_that_reasoning_overruns_the_token_limit(endpoint, model):
    model.daily_budget, model.token_limit = 10, 10
    usage = {"prompt_tokens": 0, "completion_tokens": 5, "total_tokens": 3000}  # $3 a call.
    endpoint.answer = lambda _: completion("[4]", usage=usage)
    with pytest.raises(OverBudgetError):
        for _ in range(10):
            ask(model)
    assert budget.spent_today(model.player) == 6


@pytest.mark.parametrize(
    ("calls", "noticed"),
    [
        ([(30_000, 2050)], [True]),
        ([(6000, 3750), (6800, 2050), (7600, 2050)], [False, True, True]),
        ([(6000, 3750), (6800, 4250), (6500, 4000), (30_000, 7000)], [False] * 4),
    ],
)
def test_a_server_that_drops_the_start_of_a_prompt_is_noticed(endpoint, model, calls, noticed):
    for length, tokens in calls:
        usage = {"prompt_tokens": tokens, "completion_tokens": 4}
        endpoint.answer = lambda _, usage=usage: completion("[4]", usage=usage)
        turns.ask(model, "x" * length, 30, match_id=1, move=1)
    moves = Call.objects.filter(move_number=1).order_by("id")
    assert list(moves.values_list("truncated", flat=True)) == noticed


def test_three_failed_turns_in_a_row_pause_a_model(endpoint, model):
    endpoint.answer = lambda _: (503, "Down", {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"})
    for turn in range(3):
        assert not Player.objects.get().paused_because
        with pytest.raises(EndpointError, match="Down"):
            ask(model)
        assert len(endpoint.requests) == turn + 1  # The wait asked for was past the clock.
    assert "HTTP 503: Down" in Player.objects.get().paused_because


def test_a_wrong_key_is_not_retried_and_pauses_at_once(endpoint, model):
    endpoint.answer = lambda _: (401, '{"error": {"code": "invalid_api_key"}}')
    with pytest.raises(EndpointError):
        ask(model)
    assert len(endpoint.requests) == 1
    assert "HTTP 401" in Player.objects.get().paused_because


@pytest.mark.parametrize("usage", [USAGE, None])
def test_the_budget_holds_under_concurrent_calls(endpoint, model, usage):
    model.daily_budget = 3.5
    endpoint.answer = lambda _: time.sleep(0.3) or completion("[4]", usage=usage)

    def attempt():
        try:
            return ask(model)
        except OverBudgetError:
            return None
        finally:
            connection.close()

    assert sum(map(bool, together(*[attempt] * 10))) == len(endpoint.requests) == 3
    assert 3 < budget.spent_today(model.player) <= 3.5
    assert not budget.affords(model, 1)
