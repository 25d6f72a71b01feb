import time

import pytest
from django.db import connection

from agents import house
from agents.hosting import budget, turns
from agents.hosting.completions import EndpointError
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


def test_three_failed_turns_in_a_row_pause_a_model(endpoint, model):
    endpoint.answer = lambda _: (503, "Down", {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"})
    for turn in range(3):
        assert not Player.objects.get().paused_because
        with pytest.raises(EndpointError, match="Down"):
            ask(model)
        assert len(endpoint.requests) == turn + 1  # The wait asked for was past the clock.
    assert "HTTP 503: Down" in Player.objects.get().paused_because


def test_a_wrong_key_is_not_retried_and_pauses_at_once(endpoint, model):
    endpoint.answer = lambda _: (401, "Who?")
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
        except turns.OverBudgetError:
            return None
        finally:
            connection.close()

    assert sum(map(bool, together(*[attempt] * 10))) == len(endpoint.requests) == 3
    assert 3 < budget.spent_today(model.player) <= 3.5
    assert not budget.affords(model, 1)
