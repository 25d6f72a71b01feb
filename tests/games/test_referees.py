import functools
import json
import os
import signal
import threading

import pytest
import textarena

from arena_games.referee import children, pool
from arena_games.referee.pool import GameBrokenError, History, Pool, referees
from arena_games.steps import next_digest
from tests.harness.tables import Refereed, setup


@pytest.fixture
def own_pool():
    pool = Pool()
    yield pool
    pool.close()


def inspect(match):
    return json.loads(match.play("[inspect]").messages[-1][1])


def test_fifty_interleaved_matches_each_replay_alone_identically(own_pool):
    matches = [Refereed(setup("PigDice-v0", seed)) for seed in range(50)]
    while live := [match for match in matches if not match.over]:
        for match in live:
            match.play_bot()

    assert len({tuple(step.digest for step in match.steps) for match in matches}) == 50
    for match in matches:
        alone = Refereed(match.setup, own_pool)
        plain = textarena.make("PigDice-v0-raw")
        plain.reset(num_players=2, seed=match.setup.seed)
        for step in match.steps[1:]:
            alone.play(step.action)
            plain.step(step.action)
        assert alone.steps == match.steps
        assert list(dict(sorted(plain.close()[0].items())).values()) == match.steps[-1].rewards


@pytest.mark.parametrize("trouble", ["[raise]", "[spin]", "[sleep]", "[exit]", "[dial]"])
def test_a_reply_that_breaks_a_game_leaves_no_trace_on_it_or_its_neighbour(trouble):
    neighbour, undisturbed = Refereed(setup("PigDice-v0", 2)), Refereed(setup("PigDice-v0", 2))
    expected = [undisturbed.play("[roll]") for _ in range(6)]
    played = [neighbour.play("[roll]") for _ in range(3)]
    match = Refereed(setup("Trouble-v0", 2))

    step = match.play(trouble)

    assert (step.invalid, step.action, step.to_move) == ("illegal", "", 0)
    assert step.crash
    assert "spoiled" not in step.views["public"]
    assert played + [neighbour.play("[roll]") for _ in range(3)] == expected


@pytest.mark.parametrize("victims", [["pid"], ["parent", "pid"]])
def test_a_referee_killed_from_outside_is_no_players_fault(own_pool, victims):
    match = Refereed(setup("Trouble-v0"), own_pool)
    facts = inspect(match)
    for victim in victims:
        os.kill(facts[victim], signal.SIGKILL)

    assert inspect(match)["pid"] != facts["pid"]


def test_referees_get_a_fixed_hash_seed_and_none_of_our_environment(own_pool, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    environment = inspect(Refereed(setup("Trouble-v0"), own_pool))["env"]
    assert environment["PYTHONHASHSEED"] == "0"
    assert not {"OPENAI_API_KEY", "ARENA_DATA_DIR", "HOME"} & set(environment)


def test_a_move_that_lost_the_race_is_forgotten(own_pool):
    here, elsewhere = Refereed(setup("TicTacToe-v0")), Refereed(setup("TicTacToe-v0"), own_pool)
    here.play("[0]")
    elsewhere.play("[8]")
    here.steps = list(elsewhere.steps)

    assert here.play("[0]") == elsewhere.play("[0]")


def test_a_referee_is_sent_only_the_moves_that_it_lacks():
    match = Refereed(setup("TicTacToe-v0", 77))
    digest = next_digest(match.play("[0]").digest, "[1]")
    asked = []

    def actions_from(start):
        asked.append(start)
        return ["[0]", "[1]"][start:]

    step = match.pool.play(History(match.setup, digest, actions_from), "[2]")

    assert asked == [1]
    assert step.views["public"]["board"][0] == ["O", "X", "O"]


def test_a_game_that_fails_in_replay_is_broken():
    history = History(setup("Trouble-v0", 5), next_digest("", "[raise]"), lambda _: ["[raise]"])
    with pytest.raises(GameBrokenError, match="in replay"):
        Refereed(setup("Trouble-v0", 6)).pool.play(history, "[pass]")


def test_matches_that_share_a_setup_do_not_evict_each_other():
    shared, asked = setup("TicTacToe-v0", 78), []
    played = {1: [], 2: [], 3: []}

    def play(match_id, action):
        actions = played[match_id]
        history = History(
            shared,
            functools.reduce(next_digest, actions, ""),
            lambda start: asked.extend(actions[start:]) or actions[start:],
            match_id,
        )
        actions.append(referees.play(history, action).action)

    referees.open(shared)
    for actions in (["[0]", "[0]", "[4]"], ["[1]", "[1]", "[5]"], ["[2]", "[3]", "[6]"]):
        for match_id, action in enumerate(actions, 1):
            play(match_id, action)
    assert asked == []


@pytest.mark.parametrize("view", [{}, {"sleep": 60}], ids=["spins", "sleeps"])
def test_a_bot_that_hangs_is_stopped_and_others_go_on(own_pool, view):
    with pytest.raises(GameBrokenError, match="in its random bot"):
        own_pool.bot_reply("Stalled-v0", "random", view, 0, 0)
    assert own_pool.bot_reply("Nim-v0", "random", {"legal": ["[0 1]"]}, 0, 0) == "[0 1]"


@pytest.fixture
def slow_machine(monkeypatch):
    """Each request finds its referee unable to run, for five times as long as a game may sleep."""
    send, timers = children.Child.send, []

    def held_up(child, request):
        _, pid = child.start()
        os.kill(pid, signal.SIGSTOP)
        timers.append(threading.Timer(1, os.kill, [pid, signal.SIGCONT]))
        timers[-1].start()
        send(child, request)

    def begin():
        monkeypatch.setattr(pool, "STEP_SECONDS", 0.2)
        monkeypatch.setattr(children.Child, "send", held_up)

    yield begin
    for timer in timers:
        timer.cancel()


def test_a_busy_machine_changes_neither_a_bots_answer_nor_a_games_step(own_pool, slow_machine):
    question = ("Nim-v0", "random", {"legal": ["[0 1]", "[1 1]", "[2 1]"]}, 7, 0)
    usual, match = own_pool.bot_reply(*question), Refereed(setup("TicTacToe-v0"), own_pool)
    slow_machine()

    assert own_pool.bot_reply(*question) == usual
    step = match.play("[4]")
    assert (step.action, step.invalid, step.crash) == ("[4]", "", "")


def test_a_referee_that_never_gets_to_run_is_an_outage(own_pool, slow_machine, monkeypatch):
    match = Refereed(setup("TicTacToe-v0"), own_pool)
    slow_machine()
    monkeypatch.setattr(children, "STARVED_SECONDS", 0.3)
    with pytest.raises(children.RefereeUnavailableError):
        match.play("[4]")

    monkeypatch.undo()
    assert not match.play("[4]").invalid
