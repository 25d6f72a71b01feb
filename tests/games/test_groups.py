"""The groups that GRPO trains on. `test_trl.py` has the trainer itself."""

import random

import pytest

import arena_games
from arena_games.training.groups import MOST_TRIES, Groups

BY_MOVE = {"result": 0, "regret": 1, "invalid": 0.5}


def erratic(seed=0):
    rng = random.Random(seed)
    return lambda turns: [rng.choice([*turn.legal_moves, "Hmm."]) for turn in turns]


def test_a_preview_is_the_move_that_a_step_makes_and_changes_nothing():
    batch = arena_games.make_batch("Nim", 1, opponent="level-2", rewards=BY_MOVE)
    with pytest.raises(RuntimeError, match="reset"):
        batch.preview(0, "[0 1]")
    (turns, ended), previews = (batch.reset(seed=0), []), []
    while not ended:
        assert batch.preview(0, "Hmm.").invalid == "unreadable"
        previews.append(batch.preview(0, turns[0].legal_moves[0]))
        turns, ended = batch.step([previews[-1].reply])
    assert ended[0].trajectories[0].moves == previews


def test_without_the_result_a_group_is_replies_to_one_turn_and_the_match_goes_on():
    batch = arena_games.make_batch("TicTacToe", 3, rewards=BY_MOVE, prompt="chat")
    groups, policy = Groups(batch, 4), erratic()
    drawn = [group for _ in range(5) for group in groups.draw(policy, 3)[0]]
    assert len(drawn) == 15
    for group in drawn:
        assert len(group) == 4 and len({id(row.move.turn) for row in group}) == 1
        assert len({row.reward for row in group}) > 1
        for row in group:
            assert row.has_loss and row.reward == -row.move.regret - 0.5 * bool(row.move.invalid)
    assert max(len(group[0].move.turn.messages) for group in drawn) > 4


@pytest.mark.parametrize("opponent", [None, "level-1"])
def test_with_the_result_every_turn_has_its_trajectorys_reward_among_its_rivals(opponent):
    options = {"opponent": opponent, "rewards": {"result": 1, "invalid": 0.25}}
    batch = arena_games.make_batch("TicTacToe", 4, **options)
    play, ended = batch.play, []
    batch.play = lambda *arguments: ended.extend(found := play(*arguments)) or found

    groups, moves = Groups(batch, 4).draw(erratic(), 30)

    owners = {id(move): (m, t) for m in ended for t in m.trajectories for move in t.moves}
    assert len(groups) == 30 and len(moves) == len(owners)
    trained = [id(row.move) for group in groups for row in group if row.has_loss]
    assert len(trained) == len({*trained}) < 4 * 30
    for group in groups:
        match, own = owners[id(next(row.move for row in group if row.has_loss))]
        on_the_deal = (t for m in ended if m.seed == match.seed for t in m.trajectories)
        rivals = [each for each in on_the_deal if each.seat == own.seat]
        assert [row.reward for row in group] == [each.reward for each in rivals]
        for row, rival in zip(group, rivals, strict=True):
            assert not row.has_loss or owners[id(row.move)][1] is rival


@pytest.mark.parametrize("rewards", [BY_MOVE, {"result": 1}])
def test_turns_that_are_held_out_carry_no_loss(rewards):
    def keep(turn):
        return len(turn.legal_moves) < 8

    batch = arena_games.make_batch("TicTacToe", 4, rewards=rewards)
    groups, moves = Groups(batch, 4, keep=keep).draw(erratic(), 8)
    assert not all(keep(move.turn) for move in moves)
    assert {keep(row.move.turn) for group in groups for row in group if row.has_loss} == {True}

    groups, _ = Groups(batch, 4, keep=lambda _: False).draw(erratic(), 2)
    assert [[row.has_loss for row in group] for group in groups] == [[False] * 4] * 2


def test_a_policy_that_never_varies_still_fills_its_groups():
    batch = arena_games.make_batch("Nim", 1, rewards=BY_MOVE)
    groups, moves = Groups(batch, 2).draw(lambda turns: [""] * len(turns), 3)
    assert (len(groups), len(moves)) == (3, 3 * 2 * MOST_TRIES)


def test_rewards_of_no_weight_are_refused():
    with pytest.raises(ValueError, match="nothing is learned"):
        Groups(arena_games.make_batch("Nim", rewards={"result": 0}), 4)
