"""Flooding the operator's model with speech neither voids a match nor wins it."""

import json

import pytest

from tests.harness.clients import Model
from tests.harness.endpoint import completion

GAME = "SimpleNegotiation-v0"
SPEECH = "Consider this. " * 260 + "zebra [Offer: 1 Wood -> 1 Ore]"
PRICES = ("--input-price", "1000", "--output-price", "0", "--max-tokens", "50")
"""A thousand tokens cost a dollar."""


def prompt_of(request):
    return request["messages"][-1]["content"]


@pytest.fixture
def talk_at(new_site, endpoint):
    def talk_at(*options, speech=SPEECH):
        site = new_site(ARENA_BOT_WAIT_SECONDS=0)
        model = ("--base-url", endpoint.url, "--model", "m", "--no-queue")
        site.run("add-model", "house", *model, *options)
        talker = Model(site, "talker").queue(GAME).wait_for_match().sit()
        talker.play_out(lambda _: speech)
        return site, site.match(talker.match_id)

    return talk_at


def error(status, **fields):
    return status, json.dumps({"error": fields})


@pytest.mark.parametrize(
    ("too_much", "answer"),
    [
        (lambda text: len(text) > 6000, error(400, code="context_length_exceeded")),
        (lambda text: "Consider" in text, error(400, message="We do not care for that.")),
        (lambda text: "zebra" in text, completion("", "content_filter")),
        (
            lambda text: len(text) > 6000,
            completion("I", "length", {"prompt_tokens": 4095, "completion_tokens": 1}),
        ),
    ],
    ids=["context", "unknown error", "filter", "cut off by the context"],
)
def test_a_prompt_that_speech_spoils_is_sent_again_with_less(talk_at, endpoint, too_much, answer):
    endpoint.answer = lambda ask: answer if too_much(prompt_of(ask)) else completion("No. [Deny]")
    site, match = talk_at("--max-tokens", "50")

    assert (match["status"], match["clean"]) == ("finished", True)
    assert not [move for move in match["moves"] if move["invalid"]]
    answered = prompt_of(endpoint.requests[-1])
    assert "(cut short) [Offer: 1 Wood -> 1 Ore]" in answered
    turns = json.loads(site.get("/api/v1/export/transcripts.jsonl").text)["turns"]
    assert [turn["messages"] for turn in turns if turn["messages"]][-1][-1]["content"] == answered
    again = Model(site).queue(GAME).wait_for_match().sit().play_out(lambda _: "Hello.")
    assert "house" in again["opponents"]


def test_speech_cannot_use_up_a_budget(talk_at, endpoint):
    endpoint.answer = lambda _: completion("No. [Deny]")  # No usage, so each byte is charged.
    _, match = talk_at(*PRICES, "--daily-budget", "20")

    assert (match["status"], match["clean"]) == ("finished", True)
    assert sum(len(prompt_of(request)) for request in endpoint.requests) < 20_000


def test_a_bot_plays_on_when_the_money_is_gone_and_beating_it_earns_nothing(talk_at, endpoint):
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "cost": 9.5}
    endpoint.answer = lambda _: completion("No. [Deny]", usage=usage)
    site, match = talk_at(*PRICES, "--daily-budget", "10", speech="Hello.")

    assert (match["status"], match["clean"], len(endpoint.requests)) == ("finished", False, 1)
    results = {each["player"]: each for each in site.get("/api/v1/results").json()["items"]}
    assert not results["house"]["counted"]
    assert results["talker"]["counted"] == (results["talker"]["outcome"] == "loss")
    assert " 0 differ" in site.run("verify").stdout
