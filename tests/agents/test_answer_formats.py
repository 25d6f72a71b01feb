"""Answers that come as a tool call or by a JSON schema, through each API and a real connection."""

import json

import jsonschema
import pytest
from django.core.management import call_command

from agents import house
from agents.hosting.completions import complete
from agents.models import Endpoint, Kind, Player
from agents.providers import requests
from agents.providers.settings import ModelSettings
from arena_games import catalog
from arena_games.prompts import samples
from arena_games.referee.pool import referees
from matches import tasks
from matches.actions import starting
from tests.harness.endpoint import completion, stream

ARGUMENTS = {"reasoning": "Not [0].", "move": "[4]"}
TEXT = json.dumps(ARGUMENTS)
START, END = TEXT[:9], TEXT[9:]
BESIDE = "Or [8]?"


def calling(*arguments, name="play", finish="tool_calls"):
    calls = [{"function": {"name": name, "arguments": each}} for each in arguments]
    return completion(BESIDE, finish, tool_calls=calls)


def piece(**function):
    return {"choices": [{"delta": {"tool_calls": [{"index": 0, "function": function}]}}]}


def json_delta(text):
    delta = {"type": "input_json_delta", "partial_json": text}
    return {"type": "content_block_delta", "index": 1, "delta": delta}


RESPONSE = {
    "status": "completed",
    "output": [
        {"type": "message", "content": [{"type": "output_text", "text": BESIDE}]},
        {"type": "function_call", "name": "play", "arguments": TEXT},
    ],
}
SAID, USED = {"type": "text", "text": BESIDE}, {"type": "tool_use", "name": "play", "input": {}}
PARTS = [{"text": BESIDE}, {"functionCall": {"name": "play", "args": ARGUMENTS}}]
GENERATED = {"candidates": [{"content": {"parts": PARTS}, "finishReason": "STOP"}]}
WHOLE = {
    "openai": json.loads(calling(TEXT)[1]),
    "responses": RESPONSE,
    "anthropic": {"content": [SAID, USED | {"input": ARGUMENTS}], "stop_reason": "tool_use"},
    "gemini": GENERATED,
}
EVENTS = {
    "openai": [
        {"choices": [{"delta": {"content": BESIDE}}]},
        *(piece(name="play", arguments=""), piece(arguments=START), piece(arguments=END)),
        {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]},
    ],
    "responses": [{"type": "response.completed", "response": RESPONSE}],
    "anthropic": [
        {"type": "content_block_start", "index": 0, "content_block": SAID},
        {"type": "content_block_start", "index": 1, "content_block": USED},
        *map(json_delta, ("", START, END)),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}},
    ],
    "gemini": [GENERATED],
}


def first_turn(game, **settings):
    history, match = next(samples.turns_of(catalog.find(game)))
    return requests.for_turn(history, ModelSettings(**{"answer_format": "tool"} | settings)), match


@pytest.fixture
def play(endpoint):
    def play(answer, **settings):
        endpoint.answer = lambda _: (200, json.dumps(answer)) if type(answer) is dict else answer
        model = Endpoint(player=Player(kind=Kind.HOSTED))
        model.take(ModelSettings(model="m", base_url=endpoint.url, **settings))
        request, match = first_turn("TicTacToe", answer_format=model.answer_format)
        read = complete(model, request, 60)
        return read, None if read.verdict else referees.play(match, read.reply).action

    return play


@pytest.mark.parametrize("api", WHOLE)
@pytest.mark.parametrize("streamed", [False, True])
def test_a_tool_call_is_played_though_no_tool_was_offered(play, endpoint, api, streamed):
    read, action = play(stream(*EVENTS[api]) if streamed else WHOLE[api], api=api, stream=streamed)
    assert (action, read.text, read.reasoning) == ("[4]", TEXT, BESIDE)
    assert "tools" not in endpoint.requests[0]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (calling(TEXT, finish="stop"), "[4]"),
        (calling({"action": 4}), "[4]"),
        (calling('{"cell": 4}', name="make_move"), "[4]"),
        (calling(TEXT, TEXT), "[4]"),
        (completion(None, "function_call", function_call={"name": "f", "arguments": TEXT}), "[4]"),
        (calling(TEXT, '{"move": "[5]"}'), "unreadable"),
        (calling('{"query": "Is [0] good?"}', name="search"), "unreadable"),
        (calling('{"move": "[4]'), "unreadable"),
        (calling(TEXT, finish="length"), "cut_off"),
    ],
)
def test_only_one_whole_move_in_the_calls_is_played(play, answer, expected):
    read, action = play(answer)
    assert (action or read.verdict[0]) == expected


@pytest.mark.parametrize(
    ("api", "answer_format", "path"),
    [
        ("openai", "tool", "tools 0 function parameters"),
        ("openai", "json", "response_format json_schema schema"),
        ("responses", "tool", "tools 0 parameters"),
        ("responses", "json", "text format schema"),
        ("anthropic", "tool", "tools 0 input_schema"),
        ("anthropic", "json", "output_config format schema"),
        ("gemini", "tool", "tools 0 functionDeclarations 0 parametersJsonSchema"),
        ("gemini", "json", "generationConfig responseJsonSchema"),
    ],
)
def test_each_api_is_sent_the_legal_moves_as_a_schema(play, endpoint, api, answer_format, path):
    play(WHOLE[api], api=api, answer_format=answer_format)
    sent = endpoint.requests[0]
    for key in path.split():
        sent = sent[int(key) if key.isdecimal() else key]
    assert sent == first_turn("TicTacToe")[0].schema
    assert sent["properties"]["move"]["enum"] == [f"[{cell}]" for cell in range(9)]
    assert list(sent["properties"]) == ["reasoning", "move"]


@pytest.mark.parametrize(
    ("game", "settings"),
    [("TicTacToe", {"legal_moves": False}), ("Othello-v0-hard", {}), ("Poker", {}), ("Wordle", {})],
)
def test_a_move_is_free_text_unless_the_prompt_lists_every_legal_one(game, settings):
    assert "enum" not in json.dumps(first_turn(game, **settings)[0].schema)


def test_a_chat_still_only_grows_at_its_end():
    settings = ModelSettings(answer_format="json", prompt="chat")
    turns = samples.turns_of(catalog.find("TicTacToe"))
    first, second, *_ = [requests.for_turn(seat, settings) for seat, _ in turns if seat.seat == 0]
    assert second.messages[: len(first.messages)] == first.messages
    assert "as one JSON object" in second.messages[-1]["content"]


@pytest.mark.parametrize("game", ["Chess", "SimpleNegotiation", "SecretMafia", "ThreePlayerIPD"])
def test_an_answer_by_the_schema_is_played_and_its_reasoning_is_not_shown(game):
    settings = ModelSettings(answer_format="json")
    for _, (history, match) in zip(range(8), samples.turns_of(catalog.find(game)), strict=False):
        schema = requests.for_turn(history, settings).schema
        move = (history.turns[-1].view.get("legal") or [None])[0]
        known = {"reasoning": "My secret is [9].", "speech": "Good luck.", "move": move}
        answer = {key: known[key] for key in schema["required"]}
        jsonschema.validate(answer, schema)
        step = referees.play(match, json.dumps(answer))
        assert not step.invalid
        assert all(answer[key] in step.action for key in ("speech", "move") if answer.get(key))
        assert "My secret" not in str(step.messages)


@pytest.mark.django_db(transaction=True)
def test_the_form_sets_it_and_a_ladder_turn_uses_it(client, hosted, endpoint):
    endpoint.answer = lambda _: calling(TEXT)
    page = client.post("/models/new/", hosted | {"answer_format": "tool"}, follow=True)
    assert "A tool call" in page.text
    assert endpoint.requests[0]["tool_choice"] == "required"
    rival = Player.objects.create(name="rival", kind=Kind.BOT, policy="random")
    deal = starting.deal(catalog.find("TicTacToe"), 2)
    match = starting.start_match(*deal, [Player.objects.get(name="Mine"), rival], rated=True)
    tasks.take_turn(match.pk, 0)
    assert match.moves.get(number=1).action == "[4]"
    assert "calling the tool play" in endpoint.requests[-1]["messages"][-1]["content"]


@pytest.mark.django_db
def test_a_change_of_format_starts_a_new_version(endpoint, monkeypatch):
    monkeypatch.setattr("arena_site.management.commands.add_model.prepare_database", lambda: None)
    model = house.add_model("m", endpoint.url, "m", "")
    model.calls.create(lineage=model.pk, match_id=1, seconds=1)
    call_command("add_model", "m", "--answer-format", "json")
    stored = Endpoint.objects.values_list("player__name", "answer_format")
    assert dict(stored) == {"m": "text", "m v2": "json"}
