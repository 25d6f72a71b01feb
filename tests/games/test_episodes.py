"""What the Gymnasium and OpenEnv environments share, which needs neither library."""

import pytest

import arena_games
from arena_games import seeds
from arena_games.training.episodes import Episodes


def test_a_deal_draws_its_seat_from_its_seed_which_is_for_training_unless_given():
    episodes = Episodes("KuhnPoker")
    seats = [episodes.reset(seed)["seat"] for seed in [*range(10)] * 2]
    assert seats[:10] == seats[10:] and {*seats} == {0, 1} and episodes.env.seed == 9
    episodes.reset()
    assert episodes.env.seed in seeds.TRAINING
    assert {Episodes("Nim", seat=1).reset(seed)["seat"] for seed in range(5)} == {1}


def test_each_steps_reward_is_that_of_the_same_match_in_a_batch():
    options = {"opponent": "reference", "rewards": {"result": 2, "invalid": 0.5, "regret": 1}}
    opening = ["Hm."]
    (ended,) = arena_games.make_batch("Nim", **options).play(
        lambda turns: [opening.pop() if opening else turns[0].legal_moves[0]], [0]
    )
    (trajectory,) = ended.trajectories
    episodes = Episodes("Nim", **options)
    episodes.reset(ended.seed, trajectory.seat)
    rewards, overs, infos = zip(
        *(episodes.step(move.reply) for move in trajectory.moves), strict=True
    )
    assert list(rewards) == [move.reward for move in trajectory.moves]
    assert overs.index(True) == len(overs) - 1
    assert (infos[0]["invalid"], infos[-1]["reason"]) == ("unreadable", ended.reason)
    with pytest.raises(ValueError, match="Call reset"):
        episodes.step("[0 1]")


def test_a_match_that_ends_before_the_first_turn_gives_its_result_at_the_first_step():
    episodes = Episodes("TicTacToe", opponent=lambda _: "Hm.", seat=1, rewards={"regret": 1})
    assert episodes.reset()["legal_moves"] == []
    assert episodes.step("")[:2] == (1, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponent": None}, "For self-play"),
        ({"opponent": "nobody"}, "has no 'nobody' bot"),
        ({"seat": 2}, "seat must be one of"),
        ({"num_players": 0}, "takes 2 players"),
        ({"rewards": {"speed": 1}}, "not 'speed'"),
    ],
)
def test_a_mistake_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        Episodes("Nim", **options).reset()
