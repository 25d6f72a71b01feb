"""How each game's moves are judged."""

from itertools import pairwise

import pytest

from arena_games import catalog, engines, reviews
from arena_games.engines import Position
from arena_games.referee import searchers
from arena_games.yardstick import replaying
from tests.conftest import need
from tests.harness.tables import bot_match, setup, table_after


def review(game, *actions):
    found = replaying.review(setup(game), actions)
    assert len(found) == len(actions)
    return found


def of_bots(game, seed, policy):
    steps = [step for _, step in bot_match(game, seed, policies=[policy] * 2)]
    return steps, replaying.review(setup(game, seed), [step.action for step in steps[1:]])


def test_an_edge_against_the_centre_loses_tic_tac_toe():
    centre, edge = review("TicTacToe-v0", "[4]", "[1]")

    assert (centre["worth"], centre["blunder"]) == (0, False)
    assert (edge["worth"], edge["blunder"], edge["best"]) == (-1, True, "[0]")


def test_only_the_move_that_leaves_a_nim_sum_of_zero_keeps_the_win():
    assert not review("Nim-v0", "[0 2]")[0]["blunder"]
    assert (
        review("Nim-v0", "[0 1]")[0] | {"lost": 2, "best": "[0 2]"} == review("Nim-v0", "[0 1]")[0]
    )


@pytest.mark.parametrize(
    ("lead", "card", "values"),
    [
        (0, "K", {"[fold]": -1, "[call]": 1}),
        (0, "J", {"[fold]": -1, "[call]": -1}),
        (1, "J", {"[fold]": 0, "[call]": -1}),
        (2, "J", {"[fold]": 1, "[call]": 0}),
        (-2, "K", {"[fold]": -1, "[call]": 0}),
    ],
)
@pytest.mark.parametrize("seat", [0, 1])
def test_facing_the_last_bet_in_kuhn_poker_a_move_is_worth_its_result(lead, card, values, seat):
    view = {"round": 3, "rounds": 3, "hand": [card], "legal": [*values]}
    view["scores"] = [lead - 1 if each == seat else -lead - 2 for each in (0, 1)]
    position = Position(
        game=catalog.find("KuhnPoker"), seat=seat, view=view, earlier_actions=(), imagine=None
    )

    assert reviews.values(position, []) == values


def test_in_kuhn_poker_seat_1_opens_the_first_round_as_the_review_assumes():
    assert table_after("KuhnPoker-v0")[1].to_move == 1


def test_leaving_an_open_three_in_connect_four_is_a_blunder():
    *before, last = review("ConnectFour-v0", "[col 3]", "[col 3]", "[col 2]", "[col 2]")

    assert not any(each["blunder"] for each in before)
    assert (last["worth"], last["blunder"], last["best"]) in [
        (-1, True, f"[col {n}]") for n in (1, 4)
    ]


@pytest.mark.parametrize(
    "game", ["Othello-v0-tiny", "Othello-v0-small", "ConnectFour-v0", "Nim-v0-medium"]
)
def test_the_last_move_is_worth_the_result_and_exact_values_follow_from_each_other(game):
    for seed in range(2):
        steps = [step for _, step in bot_match(game, seed)]
        found, actions = [], [step.action for step in steps[1:]]
        for made in range(max(0, len(actions) - 6), len(actions)):
            position = replaying.opened(setup(game, seed), actions[:made]).position()
            values = reviews.values(position, [actions[made]])
            found.append(reviews.verdict(position, actions[made], values))
        assert found[-1]["worth"] == steps[-1].rewards[steps[-2].to_move]
        if game != "ConnectFour-v0":  # It rarely gets to where it is exact.
            for (one, then), (first, second) in zip(
                pairwise(found[-6:]), pairwise(steps[-7:-1]), strict=True
            ):
                sign = 1 if first.to_move == second.to_move else -1
                assert one["worth"] == sign * (then["worth"] + then["lost"])


@pytest.mark.parametrize("game", ["TicTacToe-v0", "Nim-v0", "KuhnPoker-v0"])
def test_the_strongest_level_never_blunders_where_the_random_one_does(game):
    def blunders(policy):
        return sum(each["blunder"] for n in range(10) for each in of_bots(game, n, policy)[1])

    assert blunders("strongest") == 0 < blunders("random")


def by_stockfish(moves):
    need(engines.grader_of(catalog.find("Chess")).is_installed(), "stockfish")
    actions = [f"[{move}]" for move in moves.split()]
    return searchers.for_runs_and_reviews.review(setup("Chess-v0"), actions)


def test_stockfish_sees_that_a_third_repetition_throws_a_win_away():
    black_loses_the_queen = "e2e4 e7e5 g1f3 d8h4 f3h4 "
    found = by_stockfish(black_loses_the_queen + "b8c6 b1c3 c6b8 c3b1 " * 2)
    first_time, third_time = found[8], found[12]

    assert first_time["worth"] > 0.7 and not first_time["blunder"]
    assert abs(third_time["worth"]) < 0.05 and third_time["blunder"]


def test_stockfish_sees_the_fools_mate_coming():
    found = by_stockfish("f2f3 e7e5 g2g4 d8h4")

    assert [each["blunder"] for each in found] == [False, False, True, False]
    assert found[2]["worth"] < -0.95 and found[3]["worth"] > 0.95
