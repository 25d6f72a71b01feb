"""Providers' answers, sorted. The stand-in answers are model-labelled, after each one's source."""

import html
import json
from pathlib import Path
from urllib.parse import quote

import pytest
from multidict import CIMultiDict

from agents.providers import answers, apis, prices
from agents.providers.outcomes import EndpointError, Usage
from agents.providers.redaction import Secrets

CASES = {
    case["id"]: case
    for case in map(json.loads, (Path(__file__).parent / "provider_replies.jsonl").open())
}


def interpret(status, body, headers=None, key=""):
    text = body if isinstance(body, str) else json.dumps(body)
    response = answers.Response(status, text.encode(), CIMultiDict(headers or {}))
    try:
        return answers.interpret(apis.APIS["openai"], response, Secrets(key))
    except EndpointError as error:
        return error


def of_case(name):
    return interpret(*(CASES[name][part] for part in ("status", "body", "headers")))


def outcome(result):
    if isinstance(result, EndpointError):
        return "try again" if result.retryable else "broken"
    return "refused" if result.refusal else "cut off" if result.cut_off else "reply"


EXPECTED = {
    "reply": "thinking-outside-completion-tokens reasoning-beside-completion-tokens reported-cost "
    "thought-tags thinking-chunks silent-truncation",
    "try again": "rate-limit-wait-in-body rate-limit-inside-200 overloaded passing-402 "
    "interrupted-deepseek failed-after-output",
    "broken": "no-credit-429",
    "refused": "filtered-no-message filtered-partial policy-inside-200 refusal-403 "
    "too-long-anthropic too-long-gemini limit-leaves-no-room",
    "cut off": "cut-off-as-400 cut-off-mistral",
}


@pytest.mark.parametrize("name", CASES)
def test_each_recorded_shape_has_its_outcome(name):
    assert name in EXPECTED[outcome(of_case(name))].split()


def test_their_usage_delays_and_reasoning_are_read():
    assert of_case("thinking-outside-completion-tokens").completion_tokens == 3005
    assert of_case("reasoning-beside-completion-tokens").completion_tokens == 3005
    assert of_case("reported-cost").usage.cost == 0.02
    assert of_case("filtered-no-message").prompt_tokens == 300
    assert of_case("failed-after-output").usage == Usage(300, 3000)
    assert of_case("rate-limit-wait-in-body").retry_after == 20
    assert of_case("passing-402").retry_after == 1
    assert of_case("thinking-chunks").reasoning == "The centre is best."
    assert "4096 in the completion" in of_case("limit-leaves-no-room").settings_fault


DAILY = [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}]


@pytest.mark.parametrize(
    ("status", "error", "expected"),
    [
        (400, {"code": "context_length_exceeded"}, "refused"),
        (400, {"code": "invalid_prompt"}, "refused"),
        (400, {"code": "content_filter"}, "refused"),
        (400, {"type": "exceed_context_size_error", "code": 400}, "refused"),
        (400, {"message": "Content Exists Risk"}, "refused"),
        (400, {"message": "This model's maximum prompt length is 131072."}, "refused"),
        (400, {"message": "Provider error", "metadata": {"raw": "prompt is too long"}}, "refused"),
        (403, {"message": "Request blocked: prompt injection patterns detected"}, "refused"),
        (413, {"type": "request_too_large"}, "refused"),
        (422, {"message": "`inputs` tokens + `max_new_tokens` must be <= 4096"}, "refused"),
        (429, {"code": "rate_limit_exceeded", "message": "Request too large for m"}, "refused"),
        (400, {"metadata": {"error_type": "max_tokens_exceeded"}}, "cut off"),
        (400, {"code": "unsupported_parameter", "message": "No context window here"}, "broken"),
        (400, {"type": "invalid_request_error", "message": "Your credit is too low"}, "broken"),
        (400, {"status": "INVALID_ARGUMENT", "details": [{"reason": "API_KEY_INVALID"}]}, "broken"),
        (400, {"status": "FAILED_PRECONDITION"}, "broken"),
        (401, {"message": "This key was flagged."}, "broken"),
        (402, {"message": "Insufficient credits"}, "broken"),
        (403, {"type": "permission_error"}, "broken"),
        (404, {"code": "model_not_found"}, "broken"),
        (429, {"status": "RESOURCE_EXHAUSTED", "details": DAILY}, "broken"),
        (200, {"code": 401, "message": "No such user."}, "broken"),
        (200, {"code": "server_error", "error_type": "authentication"}, "broken"),
        (429, {"message": "Rate limit exceeded: free-models-per-day."}, "broken"),
        (200, {"code": 429, "message": "Rate limit exceeded: free-models-per-day"}, "broken"),
        (429, {"message": "Limit on tokens per day (TPD). Try again in 7m12.5s."}, "broken"),
        (429, {"message": "Limit on tokens per day (TPD). Try again in 2.5s."}, "try again"),
        (429, {"message": "Rate limit exceeded: free-models-per-min."}, "try again"),
        (429, {"message": "You may send 20 per minute and 1000 per day."}, "try again"),
        (400, {"code": "tool_use_failed"}, "refused"),
        (408, {}, "try again"),
        (429, {"type": "rate_limit_error", "message": "Reduce the length."}, "try again"),
        (498, {"message": "Flex tier capacity exceeded"}, "try again"),
        (500, {"message": "The moderation service is down."}, "try again"),
        (503, {"status": "UNAVAILABLE"}, "try again"),
        (504, {"status": "DEADLINE_EXCEEDED"}, "try again"),
        (200, {"type": "overloaded_error"}, "try again"),
        (200, "The runner stopped.", "try again"),
    ],
)
def test_documented_errors_go_by_code_then_status_then_wording(status, error, expected):
    assert outcome(interpret(status, {"error": error})) == expected


@pytest.mark.parametrize(
    ("headers", "message", "seconds"),
    [
        ({"retry-after-ms": "1500", "retry-after": "2"}, "", 1.5),
        ({"retry-after-ms": "soon", "retry-after": "2"}, "", 2),
        ({}, "Please try again in 250ms.", 0.25),
        ({}, "Please try again in 1m 2.5s.", 62.5),
        ({}, "Please retry after 6 seconds.", 6),
        ({"retry-after": "nan"}, "", 0),
    ],
)
def test_the_wait_that_is_asked_for_is_read(headers, message, seconds):
    assert interpret(429, {"error": {"message": message}}, headers).retry_after == seconds


@pytest.mark.parametrize(("cached", "total"), [(5000, 1210), (800, 2010)])
def test_cached_tokens_that_are_counted_apart_are_added_to_the_prompts(cached, total):
    usage = {"prompt_tokens": 1200, "completion_tokens": 10, "total_tokens": total}
    usage["prompt_tokens_details"] = {"cached_tokens": cached}
    assert apis.APIS["openai"].usage({"usage": usage}) == Usage(1200 + cached, 10, cached)


def test_an_error_may_have_its_fields_at_the_top_or_be_a_page():
    flat = {"object": "error", "message": "The maximum context length is 4096 tokens."}
    assert outcome(interpret(400, flat)) == "refused"
    assert outcome(interpret(413, "<h1>413</h1>")) == "refused"
    assert outcome(interpret(502, "[]")) == "try again"


@pytest.mark.parametrize("finish", ["abort", "tool_calls", "repetition", "something_new"])
def test_a_reply_that_did_not_finish_normally_is_never_played(finish):
    body = {"choices": [{"finish_reason": finish, "message": {"content": "[0], but"}}]}
    assert outcome(interpret(200, body)) != "reply"


ESCAPINGS = [
    str,
    lambda key: key.replace("/", "\\/"),
    lambda key: key.replace("/", "\\\\\\/"),
    lambda key: "".join(f"\\u{ord(letter):04X}" for letter in key),
    lambda key: quote(key, safe=""),
    lambda key: (
        quote(quote(key, safe=""), safe="").lower().replace("abc", "AbC").replace("def", "dEf")
    ),
    lambda key: html.escape(key).replace("/", "&#x2F;"),
]


@pytest.mark.parametrize("escaped", ESCAPINGS)
@pytest.mark.parametrize("key", ["AbC/dEf", "AbC/dEf+123&456=", "q/"])
def test_a_key_never_shows_however_it_is_escaped(key, escaped):
    error = interpret(401, f'{{"error": "Wrong key {escaped(key)} given"}}', key=key)
    assert str(error) == "HTTP 401: Wrong key [key] given"


def test_a_key_is_taken_out_of_a_reply_but_a_move_is_not():
    def reply(text, key):
        message = {"content": text, "reasoning": text}
        read = interpret(200, {"choices": [{"message": message}], "model": text}, key=key)
        return {read.text, read.reasoning, read.model_version}

    assert reply("Your key is AbC/dEf. [4]", "AbC/dEf") == {"Your key is [key]. [4]"}
    assert reply("[4]", "4") == {"[4]"}
    assert reply("[pass]", "pass") == {"[pass]"}


def test_prices_come_from_the_table_unless_they_are_given():
    def find(url, model, *given):
        found = prices.find(url, model, *(given or (None, None)))
        return found and (found.input, found.output)

    openai, local = "https://api.openai.com/v1", "http://127.0.0.1:11434/v1"
    assert find(openai, "gpt-4o-mini") == find(local, "gpt-4o-mini") == (0.15, 0.6)
    assert find(openai, "gpt-4o-mini", 9, None) == (9, 0.6)
    assert find(openai, "gpt-4o-mini", 0, 0) == (0, 0)
    for model in ("llama3.2", "deepseek-r1", "gpt-oss-20b", "gemma-3", "mistral-small"):
        assert find(local, model) is None
    listed = prices.find(openai, "gpt-4o-mini", None, None)
    assert listed.cost(Usage(10**6, 0, cache_read_tokens=10**6)) == 0.075


TEXT, FAILURE = (
    '{"choices": [{"delta": {"content": "So"}}]}',
    '{"error": {"message": "Overloaded"}}',
)


@pytest.mark.parametrize(
    ("body", "is_billable"),
    [
        ('{"choices": 7, "usage": {"completion_tokens": 4000}}', True),
        (f"data: {TEXT}\n\ndata: {FAILURE}\n\n", True),
        (f"data: {TEXT}\n\ndata: {{\n\n", True),
        (f"data: {FAILURE}\n\ndata: [DONE]\n\n", False),
        (FAILURE, False),
        ("<html>Log in</html>", False),
    ],
)
def test_a_failed_answer_counts_against_the_budget_if_the_model_had_run(body, is_billable):
    assert interpret(200, body).billable is is_billable


@pytest.mark.parametrize("form", ["{}", "data: {}\n\ndata: [DONE]\n\n"])
def test_json_past_the_limit_is_not_parsed_whatever_it_is_labelled(form):
    choices = [{"message": {"content": "[4]"}, "delta": {"content": "[4]"}}]
    within, past = ({"choices": choices, "id": "x" * size} for size in (9, answers.MAX_BODY_BYTES))
    assert interpret(200, form.format(json.dumps(within))).text == "[4]"
    assert isinstance(interpret(200, form.format(json.dumps(past))), EndpointError)


def test_a_key_that_is_echoed_with_an_invisible_character_is_hidden():
    assert str(interpret(401, "Bad sk-own\u200b-key", key="sk-own-key")) == "HTTP 401: Bad [key]"
