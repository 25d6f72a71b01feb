"""Answers that take more than one call to get, or to make sense of."""

import json
from itertools import takewhile
from operator import eq

import pytest

from agents import house
from agents.hosting import budget, context_check, trial, turns
from agents.hosting.completions import EndpointError
from agents.models import Call, Player
from agents.providers.requests import HARMLESS_PROMPT
from arena_games import catalog
from tests.harness.endpoint import completion, stream

pytestmark = pytest.mark.django_db(transaction=True)

EMPTY = completion("", usage={"prompt_tokens": 0, "completion_tokens": 0})


@pytest.fixture
def model(endpoint, monkeypatch):
    monkeypatch.setattr(turns, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(turns, "LONGEST_PAUSE_SECONDS", 0.02)
    return house.add_model("hosted", endpoint.url, "m", "").endpoint


def ask(model, prompt="Go.", **options):
    return turns.ask(model, prompt, 60, match_id=1, move=1, **options)


def is_harmless(request):
    return request["messages"][-1]["content"] == HARMLESS_PROMPT


@pytest.mark.parametrize(
    "refusal",
    [(status, '{"error": {"message": "Rule 7 says no."}}') for status in (400, 401, 403, 424, 446)]
    + [(200, '{"error": {"code": 403}}'), (403, "<html><title>Blocked</title>"), EMPTY],
)
def test_a_prompt_is_refused_if_a_harmless_one_still_works(endpoint, model, refusal):
    endpoint.answer = lambda asked: completion("ready") if is_harmless(asked) else refusal
    assert ask(model).verdict == ("unreadable", "The provider refused the prompt.")
    assert not Player.objects.get().paused_because
    assert Call.objects.exclude(notice="").get().move_number == 1


def test_an_endpoint_is_broken_if_a_harmless_prompt_fails_too(endpoint, model):
    endpoint.answer = lambda _: (446, "No.")
    with pytest.raises(EndpointError, match="HTTP 446"):
        ask(model)
    assert list(map(is_harmless, endpoint.requests)) == [False, True]
    assert "HTTP 446" in Player.objects.get().paused_because


@pytest.mark.parametrize("failure", [EMPTY, completion(None), (429, "Slow"), (409, "Busy")])
@pytest.mark.parametrize("failures", [1, 3, 6])
def test_a_server_that_is_starting_or_busy_costs_no_move(endpoint, model, failure, failures):
    endpoint.answer = lambda _: failure if len(endpoint.requests) <= failures else completion("[4]")
    assert ask(model).text == "[4]"


def continuing(request):
    part = {None: 0, "AAAA": 1, "AAAB": 2}[request.get("continuationToken")]
    parts = [{"text": f"Hmm {part}.", "thought": True}, {"text": "[4]"[part]}]
    candidate = {"content": {"parts": parts}, "finishReason": "STOP"}
    if part < 2:
        candidate |= {"finishReason": "CONTINUATION", "continuationToken": f"AAA{'AB'[part]}"}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 1000}
    return {"candidates": [candidate], "usageMetadata": usage}


@pytest.mark.parametrize("streamed", [False, True])
def test_geminis_long_answer_is_continued_and_each_request_is_counted(endpoint, model, streamed):
    model.api, model.stream, model.input_price, model.output_price = "gemini", streamed, 0, 1000
    endpoint.answer = lambda asked: (
        stream(continuing(asked)) if streamed else (200, json.dumps(continuing(asked)))
    )
    whole = ask(model)
    assert (whole.text, whole.verdict, whole.completion_tokens) == ("[4]", None, 3000)
    assert len(endpoint.requests) == whole.cost == budget.spent_today(model.player) == 3
    assert Call.objects.latest("id").reasoning == "Hmm 0.Hmm 1.Hmm 2."

    model.token_limit = 1500
    assert (ask(model).cut_off, len(endpoint.requests)) == (True, 3 + 2)


def counting_the_uncached(context):
    """Answer as a server with a prefix cache, which leaves what that holds out of its count."""
    cached = [""]

    def answer(request):
        read = "".join(message["content"] for message in request["messages"])[-2 * context :]
        pairs = (zip(read, each, strict=False) for each in cached)
        shared = max(sum(1 for _ in takewhile(lambda two: eq(*two), each)) for each in pairs)
        cached.append(read)
        usage = {"prompt_tokens": max(1, (len(read) - shared) // 2), "completion_tokens": 4}
        return completion("[4]", usage=usage)

    return answer


def test_a_server_that_counts_only_the_uncached_part_is_not_taken_to_truncate(endpoint, model):
    endpoint.answer = counting_the_uncached(context=10**6)
    for length in range(6000, 30_000, 2400):
        assert not ask(model, "x" * length, whole_only=True).warning
    for _ in range(2):
        games = [catalog.find("Othello")]
        context_check.check(model.settings, games, lambda prompt: ask(model, prompt))
    assert not Call.objects.filter(truncated=True)

    endpoint.answer = counting_the_uncached(context=2048)
    with pytest.raises(EndpointError, match="truncated the prompt"):
        ask(model, "x" * 30_000, whole_only=True)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (completion(None, reasoning_content="I play [4]."), "reasoning parser"),
        (completion(" ", usage={"prompt_tokens": 9, "completion_tokens": 9}), "has no text"),
    ],
)
def test_the_check_names_why_an_answer_has_no_text(client, hosted, endpoint, model, answer, cause):
    endpoint.answer = lambda _: answer
    with pytest.raises(EndpointError, match=cause):
        trial.check(model)
    assert cause in client.post("/models/test/", hosted).text
