"""Each API, through a real connection."""

import json

import pytest

from agents import credentials
from agents.hosting.completions import EndpointError, complete
from agents.models import Endpoint, Kind, Player
from agents.providers import apis
from agents.providers.settings import ModelSettings
from tests.harness.endpoint import stream

CHAT = [
    {"role": "system", "content": "Win."},
    {"role": "user", "content": "Go."},
    {"role": "assistant", "content": "[0]"},
    {"role": "user", "content": "Again."},
]


def response(status="completed", **more):
    output = [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm."}]},
        {"type": "message", "content": [{"type": "output_text", "text": "[4] \u00fc"}]},
    ]
    usage = {"input_tokens": 30, "output_tokens": 12}
    return {"model": "m-1", "status": status, "output": output, "usage": usage, **more}


def message(stop="end_turn"):
    content = [{"type": "thinking", "thinking": "Hmm."}, {"type": "text", "text": "[4] \u00fc"}]
    usage = {"input_tokens": 10, "cache_read_input_tokens": 20, "output_tokens": 12}
    return {"model": "m-1", "content": content, "stop_reason": stop, "usage": usage}


def generated(finish="STOP", parts=({"text": "Hmm.", "thought": True}, {"text": "[4] \u00fc"})):
    usage = {"promptTokenCount": 30, "candidatesTokenCount": 2, "thoughtsTokenCount": 10}
    candidate = {"content": {"parts": parts}, "finishReason": finish}
    return {"modelVersion": "m-1", "candidates": [candidate], "usageMetadata": usage}


CHAT_USAGE = {"prompt_tokens": 30, "completion_tokens": 12}
WHOLE = {
    "openai": {
        "model": "m-1",
        "choices": [{"message": {"content": "[4] \u00fc", "reasoning": "Hmm."}}],
        "usage": CHAT_USAGE,
    },
    "responses": response(),
    "anthropic": message(),
    "gemini": generated(),
}
EVENTS = {
    "openai": [
        {"model": "m-1", "choices": [{"delta": {"reasoning_content": "Hmm."}}]},
        {"choices": [{"delta": {"content": "[4]"}}]},
        {"choices": [{"delta": {"content": " \u00fc"}, "finish_reason": "stop"}]},
        {"choices": [], "usage": CHAT_USAGE},
        "[DONE]",
    ],
    "responses": [
        {"type": "response.created", "response": {}},
        {"type": "response.output_text.delta", "delta": "[4]"},
        {"type": "response.completed", "response": response()},
    ],
    "anthropic": [
        {"type": "message_start", "message": message(None) | {"content": []}},
        {"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": "Hmm."}},
        {"type": "content_block_start", "content_block": {"type": "text", "text": "[4]"}},
        {"type": "content_block_delta", "delta": {"type": "text_delta", "text": " \u00fc"}},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn"},
            "usage": {"output_tokens": 12},
        },
    ],
    "gemini": [
        generated(None, [{"text": "Hmm.", "thought": True}]),
        generated(None, [{"text": "[4]"}]),
        generated("STOP", [{"text": " \u00fc"}]),
    ],
}
every_api = pytest.mark.parametrize("api", WHOLE)


@pytest.fixture
def call(endpoint):
    def call(api, answer, **settings):
        endpoint.answer = lambda _: (200, json.dumps(answer)) if type(answer) is dict else answer
        model = Endpoint(player=Player(kind=Kind.HOSTED), sealed_key=credentials.seal("sk-own-key"))
        model.take(ModelSettings(**{"api": api, "model": "m", "base_url": endpoint.url} | settings))
        return complete(model, CHAT, 60)

    return call


@every_api
@pytest.mark.parametrize("streamed", [False, True])
def test_text_reasoning_usage_and_version_are_read(call, endpoint, api, streamed):
    read = call(api, stream(*EVENTS[api]) if streamed else WHOLE[api], stream=streamed)
    assert (read.text, read.reasoning, read.verdict) == ("[4] \u00fc", "Hmm.", None)
    assert (read.prompt_tokens, read.completion_tokens, read.model_version) == (30, 12, "m-1")
    assert (endpoint.requests[0].get("stream") or "stream" in endpoint.paths[0]) == streamed


def test_a_stream_and_an_error_are_read_whatever_their_content_type(call):
    assert call("openai", stream(*EVENTS["openai"])[:2], stream=True).text == "[4] \u00fc"
    refusal = '{"error": {"code": "content_filter"}}', {"content-type": "text/event-stream"}
    assert call("openai", (400, *refusal), stream=True).refusal


def turn(role, text):
    return {"role": role, "parts": [{"text": text}]}


@pytest.mark.parametrize(
    ("api", "params", "path", "key", "body"),
    [
        (
            "openai",
            {"reasoning_effort": "low", "temperature": None},
            "/v1/chat/completions",
            {"authorization": "Bearer sk-own-key"},
            {"model": "m", "messages": CHAT, "max_tokens": 9, "reasoning_effort": "low"},
        ),
        (
            "responses",
            {"reasoning": {"effort": "low"}},
            "/v1/responses",
            {"authorization": "Bearer sk-own-key"},
            {"model": "m", "input": CHAT, "max_output_tokens": 9, "temperature": 0}
            | {"store": False, "reasoning": {"effort": "low"}},
        ),
        (
            "anthropic",
            {"thinking": {"type": "adaptive"}},
            "/v1/messages",
            {"x-api-key": "sk-own-key", "anthropic-version": "2023-06-01"},
            {"model": "m", "system": "Win.", "messages": CHAT[1:], "max_tokens": 9}
            | {"temperature": 0, "thinking": {"type": "adaptive"}},
        ),
        (
            "gemini",
            {"generationConfig": {"thinkingConfig": {"thinkingBudget": 5}}},
            "/v1/models/m:generateContent",
            {"x-goog-api-key": "sk-own-key"},
            {
                "contents": [turn("user", "Go."), turn("model", "[0]"), turn("user", "Again.")],
                "systemInstruction": {"parts": [{"text": "Win."}]},
                "generationConfig": {"temperature": 0, "maxOutputTokens": 9}
                | {"thinkingConfig": {"thinkingBudget": 5}},
            },
        ),
    ],
)
def test_the_request_holds_the_settings_and_nothing_of_the_operators(
    call, endpoint, monkeypatch, api, params, path, key, body
):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, "operators")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Mine: operators")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    call(api, WHOLE[api], max_tokens=9, temperature=0, params=params)
    (request,) = endpoint.requests
    headers = request.pop("headers")
    assert (endpoint.paths, request) == ([path], body)
    assert key.items() <= headers.items()
    assert "operators" not in str(headers)


@pytest.mark.parametrize(
    ("api", "base", "model", "path"),
    [
        ("anthropic", "", "m", "/v1/messages"),
        ("gemini", "", "models/m", "/v1beta/models/m:streamGenerateContent?alt=sse"),
        ("gemini", "/v1", "tunedModels/m", "/v1/tunedModels/m:streamGenerateContent?alt=sse"),
        ("gemini", "/v1", "m?key=x", "/v1/models/m%3Fkey%3Dx:streamGenerateContent?alt=sse"),
    ],
)
def test_a_base_url_and_a_model_may_be_written_either_way(api, base, model, path):
    settings = ModelSettings(base_url=f"https://host.example{base}", model=model, stream=True)
    assert apis.APIS[api].url(settings) == f"https://host.example{path}"


@every_api
def test_a_stream_that_stops_early_or_fails_is_tried_again(call, api):
    failure = {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}
    for events in (EVENTS[api][:2], [*EVENTS[api][:2], failure]):
        with pytest.raises(EndpointError) as caught:
            call(api, stream(*events), stream=True)
        assert caught.value.retryable


@pytest.mark.parametrize(
    ("api", "answer", "kind"),
    [
        (
            "responses",
            response("incomplete", incomplete_details={"reason": "max_output_tokens"}),
            "cut_off",
        ),
        (
            "responses",
            response("incomplete", incomplete_details={"reason": "content_filter"}),
            "unreadable",
        ),
        ("responses", response("failed", error={"code": "invalid_prompt"}), "unreadable"),
        (
            "responses",
            response("incomplete", incomplete_details={"reason": "reasoning_deadline_exceeded"}),
            "cut_off",
        ),
        ("anthropic", message("schema_enforcement_failed"), "unreadable"),
        ("gemini", generated("MALFORMED_FUNCTION_CALL"), "unreadable"),
        ("anthropic", message("max_tokens"), "cut_off"),
        ("anthropic", message("refusal"), "unreadable"),
        ("gemini", generated("MAX_TOKENS"), "cut_off"),
        ("gemini", generated("SAFETY"), "unreadable"),
        ("gemini", {"promptFeedback": {"blockReason": "OTHER"}}, "unreadable"),
    ],
)
def test_each_apis_abnormal_ends_are_invalid_moves(call, api, answer, kind):
    assert call(api, answer).verdict[0] == kind


def test_an_account_that_google_has_disabled_is_broken(call):
    with pytest.raises(EndpointError, match="disabled the account") as caught:
        call("gemini", generated("PUP_LIMITED_DISABLED"))
    assert not caught.value.retryable


def test_a_stream_that_says_it_is_over_needs_no_finish_reason(call):
    events = [*EVENTS["openai"][:2], *EVENTS["openai"][3:]]
    status, chunks, headers = stream(*events)
    for answer in (stream(*events), (status, [b"".join(chunks).rstrip()], headers)):
        read = call("openai", answer, stream=True)
        assert (read.text, read.verdict) == ("[4]", None)
    assert call("openai", stream(*events), stream=True, max_tokens=12).cut_off
    stopped = stream(*EVENTS["anthropic"][:3], {"type": "message_stop"})
    assert call("anthropic", stopped, stream=True).text == "[4]"


@every_api
def test_an_error_is_asked_for_once_and_shown_without_the_key(call, endpoint, api):
    for status, passing in ((401, False), (503, True)):
        with pytest.raises(EndpointError, match=rf"HTTP {status}: .*No \[key\]") as caught:
            call(api, (status, '{"error": {"message": "No sk-own-key"}}'))
        assert caught.value.retryable == passing
    assert len(endpoint.requests) == 2


@every_api
def test_the_address_guard_holds_for_every_api(endpoint, api):
    model = Endpoint(player=Player(kind=Kind.HOSTED, owner_id=1), base_url=endpoint.url, model="m")
    model.api = api
    with pytest.raises(EndpointError, match="not a public address"):
        complete(model, "Go.", 60)
    assert not endpoint.requests


@every_api
def test_a_socks_proxy_in_the_environment_gives_no_traceback(call, endpoint, monkeypatch, api):
    for name in ("NO_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)
    monkeypatch.setenv("ALL_PROXY", "socks5://127.0.0.1:9")
    assert call(api, WHOLE[api]).text  # This machine is reached without it.
    # Only the proxy would look this name up, and nothing listens on the proxy's port.
    with pytest.raises(EndpointError, match="No connection"):
        call(api, WHOLE[api], base_url="http://model.invalid/v1")
    monkeypatch.setenv("ALL_PROXY", "socks4://me:secret@127.0.0.1:9")
    with pytest.raises(EndpointError, match="cannot be used") as caught:
        call(api, WHOLE[api], base_url="http://model.invalid/v1")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(
    ("settings", "sent"),
    [
        ({"model": "gpt-5-mini", "max_tokens": 9}, {"max_completion_tokens": 9}),
        ({"provider": "openai", "max_tokens": 9}, {"max_completion_tokens": 9}),
        ({"max_tokens": 9, "params": {"max_completion_tokens": 7}}, {"max_completion_tokens": 7}),
    ],
)
def test_an_openai_reasoning_model_can_be_capped(call, endpoint, settings, sent):
    call("openai", WHOLE["openai"], **settings)
    assert {key: value for key, value in endpoint.requests[0].items() if "max" in key} == sent
