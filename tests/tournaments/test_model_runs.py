"""Runs with models that behave as real providers do."""

import json
import re
import time

from tests.harness.endpoint import completion, thoughtful, with_context
from tests.harness.lab import is_trial, logged

NO_ROOM = (400, '{"error": {"message": "The maximum context length is 4096 tokens."}}')


def test_the_cap_holds_when_reasoning_is_reported_apart_and_the_estimate_is_revised(lab):
    def answer(request):
        time.sleep(0.05)
        thinking = 0 if is_trial(request) else 3000  # The trial needs no thought.
        usage = {"prompt_tokens": 300, "completion_tokens": 5, "total_tokens": 305 + thinking}
        return completion("[wait]", usage=usage)

    lab.endpoint.answer = answer
    variant = lab.variant("a", input_price=1, output_price=10, max_tokens=100)
    profile = lab.profile(variant, turns=20, budget_usd=0.10)
    report = lab.run("race", profile, "--json", code=1)

    paid = 4 * 0.00035 + len(lab.turns()) * 0.03035
    assert 0.05 < round(report["cost"], 6) == round(paid, 6) <= 0.10
    first = float(re.search(r"Estimated cost: a \$([\d.]+)\.", lab.said)[1])

    total = lab.run("race", "--resume", "1", "--budget-usd", "5", "--json")["cost"]
    revised = float(re.search(r"Revised estimate.*?: a \$([\d.]+)\.", lab.said)[1])
    assert first < total / 5
    assert 0.9 < revised / total < 1.1


def test_a_reported_cost_and_model_version_need_no_prices(lab):
    body = json.loads(completion("[wait]", usage={"cost": 0.25})[1]) | {"model": "m-2026"}
    lab.endpoint.answer = lambda _: (200, json.dumps(body))
    report = lab.run("race", lab.profile(lab.variant("a"), scenarios="balanced"), "--json")
    assert (report["cost"], report["table"][0]["model_versions"]) == (0.25 * (4 + 3), ["m-2026"])


def test_a_settings_error_stops_a_run_at_its_trial_call(lab):
    for answer, message in [
        (NO_ROOM, "maximum context length is 4096"),
        (completion("<think>The user wants", "length"), "token limit before it answered"),
    ]:
        lab.endpoint.answer = lambda _, answer=answer: answer
        assert not lab.run("evaluate", "--model", "m", "--base-url", lab.endpoint.url, code=1)
        assert message in lab.said
    # The check of its context goes out beside the first call. None is tried again.
    assert (len(lab.endpoint.requests), lab.turns()) == (2 * 4, [])


def test_a_model_that_passes_only_its_trial_is_stopped_early(lab):
    lab.endpoint.answer = lambda asked: completion("ready") if is_trial(asked) else NO_ROOM
    out = lab.run("evaluate", "--model", "m", "--base-url", lab.endpoint.url, code=1)
    assert "None of its first 20 prompts got an answer. HTTP 400" in out
    assert len(lab.endpoint.requests) < 40


def test_an_endpoint_that_stays_down_is_given_up_and_not_tried_for_every_match(lab):
    lab.endpoint.answer = lambda asked: completion("Hi") if is_trial(asked) else (503, "Down")
    variants = lab.variant("a"), {"name": "b", "bot": "random"}
    profile = lab.profile(*variants, rounds=10, turn_seconds=4, concurrency=1)
    assert lab.run("rank", profile, "--json", code=1)["problems"] == ["a: HTTP 503: Down"]
    assert lab.query("SELECT count(*) FROM tournaments_event WHERE kind = 'failure'") == [(2,)]


def test_a_trial_waits_out_a_rate_limit_and_refuses_a_context_that_is_too_small(lab):
    answers, small = [(429, '{"error": {"message": "Slow down."}}')], with_context(1024)
    lab.endpoint.answer = lambda asked: answers.pop() if answers else small(asked)
    profile = lab.profile(lab.variant("a"), games=["TicTacToe", "SecretMafia"])
    lab.run("race", profile, code=1)
    needed = re.search(r"needs a context of ([\d,]+) tokens: its prompts in SecretMafia", lab.said)
    assert lab.query("SELECT count(*) FROM matches_match") == [(0,)]

    lab.endpoint.answer = with_context(int(needed[1].replace(",", "")))
    assert lab.run("race", profile, "--json")["problems"] == []


def test_a_prompt_that_is_truncated_during_a_run_is_not_played(lab):
    small, large = with_context(2050), with_context(10**6)
    lab.endpoint.answer = lambda asked: (large if is_trial(asked) else small)(asked)
    variant = lab.variant("a", system_prompt="Long. " * 5000)
    out = lab.run("race", lab.profile(variant, scenarios="balanced"), code=1)

    assert "a: The server seems to have truncated the prompt" in out
    assert lab.query("SELECT status, move_count FROM matches_match") == [("live", 0)]


def test_evaluate_names_its_suite_and_sends_its_prompt_and_settings(lab):
    lab.endpoint.answer = lambda _: completion("Hm.")
    model = ("evaluate", "--model", "m", "--base-url", lab.endpoint.url)
    out = lab.run(*model, "--size", "1", "--param", "reasoning_effort=low", "--param", "top_p=0.5")
    assert out.startswith("Suite: arena-eval-3 (size 1)\n\nScore: at most -")
    last = lab.endpoint.requests[-1]
    assert (last["reasoning_effort"], last["top_p"]) == ("low", 0.5)
    assert "It is your turn." in last["messages"][1]["content"]

    assert lab.run(*model, "--suite", "arena-eval-1", "--json")["label"] == "arena-eval-1"
    assert lab.endpoint.requests[-1]["messages"][1]["content"].startswith("\n[GAME]")
    lab.run(*model, "--suite", "arena-eval-1", "--prompt", "chat", code=1)
    assert "has the log prompt" in lab.said


def test_the_log_holds_every_prompt_exactly(lab):
    lab.endpoint.answer = thoughtful
    (lab.folder / "mine.txt").write_text("You are a champion.\n{prompt}")
    variants = [lab.variant("a", prompt="chat"), lab.variant("b", template="mine.txt")]
    report = lab.run("rank", lab.profile(*variants, games="TicTacToe", rounds=1), "--json")

    stored = logged(report["log"], "SELECT agent_id, messages_json FROM prompts")
    sent = [json.dumps(request["messages"]) for request in lab.turns()]
    assert sorted(json.dumps(json.loads(text)) for _, text in stored) == sorted(sent)
    assert {name for name, text in stored if "champion" in text} == {"b"}

    publish = "from tournaments.publishing import *; set_published(Run.objects.get(), True)"
    lab.run("shell", "-c", publish)
    exported = map(json.loads, lab.run("export", "transcripts").splitlines())
    turns = [turn for match in exported for turn in match["turns"] if not turn["stand_in"]]
    assert sorted(json.dumps(turn["messages"]) for turn in turns) == sorted(sent)


def test_a_match_begun_under_older_rules_is_played_again_on_resuming(lab):
    lab.endpoint.answer = lambda r: (401, "No") if lab.turns()[1:] else thoughtful(r)
    lab.run("race", lab.profile(lab.variant("a"), games="Chess"), code=1)
    lab.query("UPDATE matches_match SET rules_version = 1")
    lab.query("UPDATE matches_move SET messages = '[]'")  # Those rules gave another match.
    lab.endpoint.answer = thoughtful
    assert lab.run("race", "--resume", "1", "--json")["problems"] == []
    assert lab.query("SELECT status FROM matches_match ORDER BY id") == [("void",), ("finished",)]


def test_a_profile_sets_no_system_prompt_an_answer_format_and_secret_headers(lab):
    lab.env["GATEWAY"] = "gate-4711-secret"
    lab.endpoint.answer = lambda _: completion('{"reasoning": "gate-4711-secret", "move": "wait"}')
    settings = {"system_prompt": "", "answer_format": "json", "headers_env": {"X-Gate": "GATEWAY"}}
    profile = lab.profile(lab.variant("a", **settings), scenarios="balanced")
    report = lab.run("race", profile, "--json")

    (trial,) = [each for each in lab.endpoint.requests if "one word: ready" in str(each)]
    for request in (trial, *lab.turns()):
        assert [message["role"] for message in request["messages"]] == ["user"]
        assert request["headers"]["x-gate"] == "gate-4711-secret"
        assert request["response_format"]["type"] == "json_schema"
    tables = [name for (name,) in logged(report["log"], "SHOW TABLES")]
    log = str([logged(report["log"], f"FROM {name}") for name in tables])
    assert "GATEWAY" in log
    assert "4711-secret" not in f"{report} {lab.said} {log}"
