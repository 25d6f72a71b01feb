import time

import pytest

from agents import credentials, hosted
from agents.completions import EndpointError, complete
from agents.models import Endpoint
from tests.harness.endpoint import completion


@pytest.fixture
def model(endpoint):
    return Endpoint(base_url=endpoint.url, model="m", sealed_key=credentials.seal("sk-own-key"))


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
        ((200, "<html>Log in</html>"), "Log in"),
        ((200, ""), "an empty body"),
        ((200, '{"choices": []}'), "not a chat completion"),
        (completion(7), "not a chat completion"),
        ((503, "Down"), "HTTP 503: Down"),
        ((401, "Wrong key sk-own-key"), r"HTTP 401: Wrong key \[key\]"),
        ((307, "", {"location": "/elsewhere"}), "HTTP 307"),
    ],
)
def test_useless_answers_are_named_failures(endpoint, model, answer, cause):
    endpoint.answer = lambda _: answer
    with pytest.raises(EndpointError, match=cause):
        complete(model, "Go.", 30)
    assert len(endpoint.requests) == 1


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


def test_a_passing_failure_is_tried_again_and_a_lasting_one_is_not(endpoint, model):
    answers = [(401, "No"), completion("[4]"), (500, "Oops")]
    endpoint.answer = lambda _: answers.pop()
    assert hosted.ask(model, "Go.", 30).text == "[4]"
    with pytest.raises(EndpointError, match="401"):
        hosted.ask(model, "Go.", 30)
