"""`add-model` and `prompt`."""

import json

import pytest
from django.core.management import CommandError, call_command

from agents import credentials
from agents.models import Call, Endpoint, Player
from tests.harness.endpoint import completion


@pytest.fixture
def add(transactional_db, monkeypatch, capsys):
    monkeypatch.setattr("arena_site.management.commands.add_model.prepare_database", lambda: None)
    monkeypatch.setenv("KEY", "sk-secret")

    def add(*arguments):
        call_command("add_model", *arguments)
        return capsys.readouterr().out

    return add


NEW = ("mine", "--base-url", "http://127.0.0.1:9/v1", "--model", "m")


def test_it_takes_every_setting_and_keeps_those_not_given_again(add, tmp_path):
    (tmp_path / "mine.txt").write_text("{prompt}")
    add(
        *(*NEW, "--api-key-env", "KEY", "--api", "responses", "--max-tokens", "900", "--stream"),
        *("--param", 'reasoning={"effort": "low"}', "--prompt", "chat", "--legal-moves", "false"),
        *("--input-price", "1", "--output-price", "2", "--daily-budget", "5"),
        *("--games", "Nim,Chess", "Othello", "--template", str(tmp_path / "mine.txt")),
    )
    add("mine", "--model", "corrected", "--param", "top_p=1", "--rename", "Ours")

    stored = Endpoint.objects.get()
    assert (stored.player.name, stored.player.games) == (
        "Ours",
        ["Nim-v0", "Chess-v0", "Othello-v0"],
    )
    assert (stored.daily_budget, credentials.unseal(stored.sealed_key)) == (5, "sk-secret")
    assert stored.settings.model_dump(exclude={"system_prompt"}, exclude_none=True) == {
        "model": "corrected",
        "base_url": NEW[2],
        "api": "responses",
        "max_tokens": 900,
        "params": {"reasoning": {"effort": "low"}, "top_p": 1},
        "stream": True,
        "prompt": "chat",
        "legal_moves": False,
        "template": "{prompt}",
        "input_price": 1,
        "output_price": 2,
        "token_parameter": "max_tokens",
        "answer_format": "text",
        "headers_env": {},
    }


def test_a_change_after_it_has_played_starts_a_new_version(add):
    add(*NEW, "--api-key-env", "KEY")
    first = Player.objects.get()
    Call.objects.create(player=first, lineage=first.pk, match_id=1)
    assert "mine is ready" in add(*NEW, "--queue")
    assert "mine v2 has a new rating" in add("mine", "--temperature", "0")
    add("mine", "--base-url", "http://127.0.0.1:10/v1")

    old, new = Endpoint.objects.order_by("pk")
    assert (old.player.retired, old.temperature, new.temperature) == (True, None, 0)
    assert (new.queues, new.matches_at_once) == (True, 1)
    assert (old.sealed_key, new.sealed_key) == ("", "")  # Retiring and a new URL each drop the key.


def test_list_prices_are_filled_in(add):
    out = add(*NEW[:-1], "gpt-4o-mini", "--max-tokens", "100", "--daily-budget", "1")
    assert "$0.15 in and $0.6 out" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--max-tokens", "0", "--api", "antropic"], r"(?s)Did you mean anthropic.*--max-tokens"),
        (["--param", "effort"], "KEY=JSON"),
        (["--param", "reasoning={effort: low}"], "not JSON"),
        (["--games", "Ches"], "Unknown game"),
        (["--daily-budget", "5"], "both prices and a token limit"),
        (["--matches-at-once", "0"], "--matches-at-once"),
        (["--template", "absent.txt"], "cannot be read"),
        (["--test"], "The test failed. No connection"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored(add, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        add(*NEW, *arguments)
    assert not Player.objects.exists()


def test_it_can_play_a_turn_first(add, endpoint):
    endpoint.answer = lambda _: completion("[4]")
    assert "it played [4]." in add("mine", "--base-url", endpoint.url, "--model", "m", "--test")


def printed(capsys, *arguments):
    call_command("prompt", *arguments)
    return capsys.readouterr().out


def test_prompt_prints_a_seats_nth_turn(capsys):
    assert printed(capsys, "Othello", "--turn", "25").count("(you): [") == 24
    chat = json.loads(printed(capsys, "Nim", "--turn", "2", "--prompt", "chat", "--json"))
    assert [each["role"] for each in chat["messages"]] == ["system", "user", "assistant", "user"]
    assert "Valid moves" not in printed(capsys, "Chess", "--legal-moves", "false")
    assert printed(capsys, "Chess-v0-blind", "--turn", "5").count("(you): [") == 4
    with pytest.raises(CommandError, match="ends after the seat's turn"):
        printed(capsys, "TicTacToe", "--turn", "9")
