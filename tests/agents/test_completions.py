import json
import time

import pytest

from agents import credentials
from agents.hosting.completions import EndpointError, complete
from agents.models import Endpoint, Kind, Player
from tests.harness.endpoint import completion


@pytest.fixture
def model(endpoint):
    return Endpoint(
        player=Player(kind=Kind.HOSTED),
        base_url=endpoint.url,
        model="m",
        sealed_key=credentials.seal("sk-own-key"),
    )


@pytest.mark.parametrize(
    ("answer", "text", "cut_off"),
    [
        (completion("[4]"), "[4]", False),
        (completion(None, "length"), "", True),
        (completion([{"type": "thinking"}, {"type": "text", "text": "[4]"}]), "[4]", False),
        (completion("[4]\0\ud800"), "[4]?", False),
    ],
)
def test_odd_but_usable_answers_are_read(endpoint, model, answer, text, cut_off):
    endpoint.answer = lambda _: answer
    read = complete(model, "Go.", 30)
    assert (read.text, read.cut_off) == (text, cut_off)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, '{"error": {"message": "Overloaded"}, "choices": null}'), "Overloaded"),
        ((200, "<html>Log in</html>"), "a web page. Check the base URL"),
        ((200, ""), "an empty body"),
        ((200, '{"choices": []}'), "not a chat completion"),
        (completion(7), "not a chat completion"),
        (completion("[4", "error"), "not a chat completion"),
        ((200, [b" " * 2**20] * 5), "larger than 4 MiB"),
        ((200, "zip", {"content-encoding": "gzip"}), "compressed"),
        ((200, "{", {"content-length": "99"}), "connection broke"),
        ((503, "Down"), "HTTP 503: Down"),
        ((500, "Down!", {"content-type": "text/plain; charset=utf-16"}), "HTTP 500: Down!"),
        ((200, "data: {", {"content-type": "text/event-stream; charset=utf-16"}), "not a chat"),
        ((401, "Wrong key sk-own-key"), r"HTTP 401: Wrong key \[key\]"),
        ((307, "", {"location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_useless_answers_are_named_failures(endpoint, model, answer, cause):
    endpoint.answer = lambda _: answer
    with pytest.raises(EndpointError, match=cause):
        complete(model, "Go.", 30)
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"error": {"message": "No such model", "code": "not_found"}}, "No such model (not_found)"),
        ([{"error": {"code": 400, "message": "Bad key", "status": "DENIED"}}], "Bad key (DENIED)"),
        ({"object": "error", "message": "Bad seed", "code": 400}, "Bad seed"),
        ({"detail": [{"msg": "Field required"}, {"msg": "Too big"}]}, "Field required Too big"),
        (
            {"error": {"message": "Upstream", "metadata": {"raw": '{"error": "No sk-own-key"}'}}},
            "Upstream: No [key]",
        ),
        ({"oops": 1}, '{"oops": 1}'),
    ],
)
def test_an_error_is_told_in_its_words_and_not_as_json(endpoint, model, body, said):
    endpoint.answer = lambda _: (401, json.dumps(body))
    with pytest.raises(EndpointError) as failure:
        complete(model, "Go.", 30)
    assert str(failure.value) == f"HTTP 401: {said}"


@pytest.mark.parametrize(
    "answer",
    [
        (404, '{"detail": "Not Found"}'),
        (405, ""),
        (200, "<html>Chat</html>", {"content-type": "text/html"}),
    ],
)
def test_a_base_url_without_its_version_gets_a_hint(endpoint, model, answer):
    endpoint.answer = lambda _: answer
    for model.base_url in (endpoint.url, endpoint.url.removesuffix("/v1")):
        with pytest.raises(EndpointError) as failure:
            complete(model, "Go.", 30)
        assert ("need /v1 at the end" in str(failure.value)) == (model.base_url != endpoint.url)


def test_keep_alive_bytes_do_not_stretch_the_deadline(endpoint, model):
    endpoint.answer = lambda _: (200, (time.sleep(0.1) or b"\n" for _ in range(200)))
    with pytest.raises(EndpointError, match="No answer"):
        complete(model, "Go.", 1)


def test_nothing_from_the_operators_environment_is_sent(endpoint, model, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "operators")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Mine: operators\nUser-Agent: operators")
    complete(model, "Go.", 30)
    assert "operators" not in str(endpoint.requests)
    assert endpoint.requests[0]["headers"]["authorization"] == "Bearer sk-own-key"


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_reasoning_and_usage_are_kept(endpoint, model, field):
    usage = {"prompt_tokens": 7, "completion_tokens": "many"}
    endpoint.answer = lambda _: completion("[4]", usage=usage, **{field: "Hmm\0."})
    read = complete(model, "Go.", 30)
    assert (read.reasoning, read.prompt_tokens, read.completion_tokens) == ("Hmm.", 7, None)


def test_only_the_options_that_were_set_are_sent(endpoint, model):
    complete(model, "Go.", 30)
    model.temperature, model.token_limit, model.token_parameter = 0, 9, "max_completion_tokens"
    complete(model, "Go.", 30)
    plain, tuned = endpoint.requests
    assert set(plain) == {"model", "messages", "headers"}
    assert {k: tuned[k] for k in set(tuned) - set(plain)} == {
        "temperature": 0,
        "max_completion_tokens": 9,
    }


def test_a_researchers_model_cannot_reach_our_loopback_unless_allowed(endpoint, model, settings):
    model.player.owner_id = 1
    with pytest.raises(EndpointError, match="not a public address"):
        complete(model, "Go.", 30)
    assert not endpoint.requests
    settings.ARENA_ALLOW_PRIVATE_ENDPOINTS = True
    assert complete(model, "Go.", 30).text
