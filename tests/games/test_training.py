"""Batches, rewards and data sets, as a trainer uses them."""

import itertools
import subprocess
import sys

import pytest

import arena_games
from arena_games import seeds
from arena_games.yardstick import suites


def first_moves(turns):
    return [turn.legal_moves[0] for turn in turns]


def stepped(batch, steps, policy=first_moves, seed=0):
    turns, ended = batch.reset(seed=seed), []
    for _ in range(steps):
        assert len(turns) == batch.size
        turns, more = batch.step(policy(turns))
        ended += more
    return ended


def test_a_batch_mixes_games_restarts_them_and_each_match_is_that_of_its_seed():
    batch = arena_games.make_batch(["Nim-v0", "KuhnPoker-v0"], size=6, opponent="level-3")
    ended = stepped(batch, 20)
    assert len(ended) == len({each.seed for each in ended}) > 12
    assert {(t.game, t.seat) for each in ended for t in each.trajectories} == {
        *itertools.product(["Nim-v0", "KuhnPoker-v0"], [0, 1])
    }
    for each in ended:
        (own,) = each.trajectories
        env = arena_games.make(each.game, opponent="level-3", seat=own.seat)
        env.reset(seed=each.seed)
        for move in own.moves:
            assert move.turn.messages == env.get_messages()
            env.step(move.reply)
        assert env.close()[0] == each.rewards
        assert own.reward == own.moves[-1].reward == each.rewards[own.seat]
    assert stepped(batch, 20) == ended != stepped(batch, 20, seed=1)


def test_self_play_gives_each_seat_with_its_role_and_advantages_go_by_role():
    (nim, *_) = ended = stepped(arena_games.make_batch("Nim", 4), 120)
    assert [(t.role, t.reward) for t in nim.trajectories] == [("Player 0", -1), ("Player 1", 1)]
    baselines = arena_games.RoleBaselines(decay=0.5)
    gains = [[baselines.advantage(t) for t in each.trajectories] for each in ended]
    # The second seat always wins this way, so that is soon no news.
    assert (gains[0], gains[1], gains[-1]) == (
        [-1, 1],
        [-0.5, 0.5],
        pytest.approx([0, 0], abs=1e-6),
    )


def test_the_learner_takes_a_whole_side_of_a_game_of_teams():
    batch = arena_games.make_batch("Codenames", 2, opponent="random")
    for ended in batch.play(lambda turns: [""] * len(turns), range(2)):
        assert [t.seat for t in ended.trajectories] in ([0, 1], [2, 3])
        assert len({t.role for t in ended.trajectories}) == 2


def test_a_pool_has_bots_self_play_and_policies_that_are_asked_for_many_turns_at_once():
    asked = []

    def checkpoint(turns):
        asked.append(len(turns))
        return first_moves(turns)

    pool = ["random", None, checkpoint]
    ended = stepped(arena_games.make_batch("TicTacToe", 30, opponent=pool), 10)
    assert {(each.opponent, len(each.trajectories)) for each in ended} == {
        *zip(pool, [1, 2, 1], strict=True)
    }
    assert max(asked) > 3


def test_a_match_that_an_opponent_loses_at_once_is_reported_and_replaced():
    batch = arena_games.make_batch("Nim", 8, opponent=lambda turns: [""] * len(turns))
    own = [t for each in stepped(batch, 1) for t in each.trajectories]
    assert {(len(t.moves), t.reward) for t in own} == {(0, 1), (1, 1)}


def test_rewards_are_the_result_less_the_penalty_and_the_regret():
    replies = iter(["No idea.", "[0 1]", *["[0 1]", "[0 1]"], *["[1 1]"] * 4, *["[2 1]"] * 5])
    weights = {"result": 2, "invalid": 0.25, "regret": 0.5}
    (ended,) = arena_games.make_batch("Nim", rewards=weights).play(lambda _: [next(replies)], [0])
    first = ended.trajectories[0]
    # From 3, 4 and 5 only [0 2] wins, and no reply is as bad as the worst move.
    assert [(m.invalid, m.regret, m.reward) for m in first.moves[:2]] == [
        ("unreadable", 1, -0.75),
        (None, 1, -0.5),
    ]
    assert first.reward == sum(move.reward for move in first.moves)
    assert first.reward == -2 - 0.25 - 0.5 * sum(move.regret for move in first.moves)


def test_a_repeated_deal_is_a_group_with_one_start():
    batch = arena_games.make_batch(["KuhnPoker", "Nim"], 3, opponent=["random", "reference"])
    ended = batch.play(first_moves, [4, 4, 7, 4])
    assert ended[0] == ended[1] == ended[3] != ended[2]


def test_a_bad_list_of_replies_plays_none_of_them():
    batch = arena_games.make_batch("Nim", 2)
    turns = batch.reset(seed=0)
    for replies, why in (
        (["[0 1]"], "1 replies for 2"),
        (["[0 1]", None], "not NoneType"),
        ("ab", "list"),
    ):
        with pytest.raises((TypeError, ValueError), match=why):
            batch.step(replies)
    assert [turn.seat for turn in batch.step(first_moves(turns))[0]] == [1, 1]


@pytest.mark.parametrize(
    ("mistake", "why"),
    [
        (lambda: arena_games.make_batch([]), "at least one game"),
        (lambda: arena_games.make_batch("Nim", 0), "size must be from 1"),
        (lambda: arena_games.make_batch("Nim", opponent=["random", "best"]), "no 'best' bot"),
        (lambda: arena_games.make_batch("Nim", opponent=[]), "pool of opponents is empty"),
        (lambda: arena_games.make_batch("Nim", rewards={"win": 1}), "not 'win'"),
        (lambda: arena_games.make_batch("Nim", rewards={"invalid": -1}), "from 0 up"),
        (lambda: arena_games.make_batch("Taboo", rewards={"regret": 1}), "is graded"),
        (lambda: arena_games.preference_pairs("Stratego", 5), "not graded"),
        (lambda: arena_games.demonstrations("Stratego", 5), "no 'reference' bot"),
    ],
)
def test_a_mistake_is_named(mistake, why):
    with pytest.raises(ValueError, match=why):
        mistake()


def test_no_training_seed_is_one_that_a_suite_can_deal():
    env = arena_games.make("Nim")
    env.reset()
    drawn = [env.seed, *(arena_games.training_seed(number) for number in range(1000))]
    assert len(set(drawn)) == 1001 and all(seed in seeds.TRAINING for seed in drawn)
    assert max(suites.seed_of(seed, 1, "Nim-v0") for seed in drawn) < 2**53 < seeds.TRAINING.start


def at(row):
    """Return a match of Nim at a row's position, from the moves that its prompt lists."""
    env = arena_games.make("Nim")
    env.reset(seed=0)
    for line in row["prompt"][-1]["content"].splitlines():
        if line.startswith("Player ") and line.endswith("]"):
            env.step(line.partition(": ")[2])
    assert env.get_messages() == row["prompt"]
    return env


def test_data_sets_have_best_moves_and_blunders_and_no_prompt_twice():
    shown = arena_games.demonstrations(["Nim", "KuhnPoker"], 400)
    assert len({str(row["prompt"]) for row in shown}) == 400
    assert [row["game"] for row in shown] == ["Nim-v0", "KuhnPoker-v0"] * 200
    assert {at(row).grades()[row["completion"][0]["content"]] for row in shown[::2]} == {0}
    pairs = arena_games.preference_pairs("Nim", 100)
    assert len({str(row["prompt"]) for row in pairs}) == 100
    for row in pairs:
        grades = at(row).grades()
        assert [grades[row[key][0]["content"]] for key in ("chosen", "rejected")] == [0, 1]
    assert pairs == arena_games.preference_pairs("Nim", 100)


def test_a_game_that_runs_out_of_positions_gives_fewer_rows():
    rows = arena_games.demonstrations("Nim", 10**6, bot="random", template="{board}")
    assert 50 < len(rows) < 4 * 5 * 6


def test_a_function_that_opposes_a_chat_gets_all_of_it_and_its_own_seat():
    told = []

    def opponent(prompt):
        told.append((env.seat, prompt, env.get_messages()))
        return env.legal_moves()[0]

    env = arena_games.make("TicTacToe", prompt="chat", opponent=opponent)
    env.reset(seed=0)
    env.step("[4]")
    env.step("[8]")
    seat, prompt, messages = told[-1]
    assert (seat, env.seat, len(messages), messages) == (1, 0, 4, env.get_messages(1)[:4])
    assert messages[1]["content"] in prompt and "You answered: [0]" in prompt


@pytest.mark.server
def test_importing_the_package_is_enough_and_loads_no_game():
    program = (
        "import sys, arena_games; assert 'arena_games.environment' not in sys.modules;"
        "arena_games.catalog.games(); arena_games.judging.NoJudgeError;"
        "arena_games.adapters.inspect"
    )
    failure = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert failure.splitlines()[-1] == "ModuleNotFoundError: No module named 'inspect_ai'"


def test_evaluate_sends_the_prompt_that_a_model_was_trained_on():
    sent = []
    style = {"template": "Choose from {legal_moves}", "system_prompt": "Play"}

    def policy(turns):
        sent.extend(turns)
        return first_moves(turns)

    arena_games.evaluate(policy, "positions", games=["Nim"], size=1, **style)
    texts = [message["content"] for message in sent[0].messages]
    assert texts == ["Play", f"Choose from {', '.join(sent[0].legal_moves)}"]
    with pytest.raises(TypeError, match="not 'piles'"):
        arena_games.evaluate(policy, games=["Nim"], piles=[1, 2])
