"""The card games, and each place where ours differ from the library's."""

import pytest

from arena_games.rules.places import rewards_by_place
from arena_games.steps import as_prompt, lines_for
from tests.harness.tables import bot_match, table_after

FACES = ["A", *map(str, range(2, 11)), "J", "Q", "K"]


def text(step, seat):
    return as_prompt(lines_for(seat, step.messages))


def play(table, *replies):
    for reply in replies:
        step = table.play(reply)
        assert not step.invalid, (reply, step.why_invalid)
    return step


def test_equal_scores_get_equal_rewards():
    assert rewards_by_place([60, 60]) == [0, 0]
    assert rewards_by_place([10, 70, 40]) == [-1, 1, 0]
    assert rewards_by_place([50, 50, 20]) == [0.5, 0.5, -1]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_briscola_deals_three_each_and_pays_by_points(seats):
    table, step = table_after("Briscola-v0", seats=seats)
    assert [len(player["hand"]) for player in table.rules.data["players"].values()] == [3] * seats
    while step.to_move is not None:
        step = play(table, "[Play 1]")
    points = list(table.rules.data["points_won"].values())
    assert sum(points) == 120
    assert step.rewards == rewards_by_place(points)


def test_the_winner_of_a_briscola_trick_draws_first():
    table, step = table_after("Briscola-v0")
    data, winners = table.rules.data, set()
    while data["deck"]:
        top = data["deck"][-1]
        step = play(table, "[play 1]", "[play 1]")
        assert top in data["players"][step.to_move]["hand"]
        winners.add(step.to_move)
    assert winners == {0, 1}


def test_german_whist_is_won_on_tricks():
    *_, (table, step) = bot_match("GermanWhist-v0", seed=2)
    tricks = list(table.rules.data["tricks_won"].values())
    assert sum(tricks) == 26
    assert step.rewards == rewards_by_place(tricks) != [0, 0]


@pytest.mark.parametrize(
    ("game", "rewards"), [("GameOfPureStrategy-v0", [1, -1]), ("ThreePlayerGOPS-v0", [1, -1, -1])]
)
def test_bidding_one_above_the_others_wins_pure_strategy(game, rewards):
    table, step = table_after(game)
    while step.to_move is not None:
        data, seat = table.rules.data, step.to_move
        step = play(table, f"[{FACES[(data['current_prize'] - (seat != 0)) % 13].lower()}]")
        if step.to_move is not None and data["pending_bids"]:
            assert not text(step, step.to_move)
    assert step.rewards == rewards


def test_an_elimination_ends_three_player_gops():
    _, step = table_after("ThreePlayerGOPS-v0", "[2]", "[3]", "[99]", "[99]")
    assert step.rewards == [1, 1, -1]


def test_high_society_scores_what_its_prompt_says():
    table, step = table_after("HighSociety-v0")
    assert "counts for nothing" in text(step, 0)
    assert "remaining cash" not in text(step, 0)
    while step.to_move is not None:
        step = play(table, table.rules.legal_moves()[-1] if step.to_move == 0 else "[1]")
    assert step.rewards == [1, -1]


def test_endless_ties_in_high_society_go_to_the_leader():
    table, step = table_after("HighSociety-v0", "[2]", "[3]")
    while step.to_move is not None:
        step = play(table, "[1]")
    assert step.rewards == [-1, 1]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_other_golfer_gets_a_last_turn(seats):
    table, step = table_after("Golf-v0", seats=seats)
    for slot in table.rules.data["players"][0]["cards"][1:]:
        slot["revealed"] = True
    step = play(table, "[draw]", "[swap 1, 1]")
    for seat in range(1, seats):
        assert step.to_move == seat
        step = play(table, "[draw]", "[discard]")
    scores = table.rules.env.scores()
    assert step.rewards[scores.index(min(scores))] == max(step.rewards) > 0


def test_a_golf_column_of_one_value_scores_nothing():
    table, _ = table_after("Golf-v0")
    slots = table.rules.data["players"][0]["cards"]
    for slot, value in zip(slots, [5, 1, 2, 5, 3, 4], strict=True):
        slot["card"] = {"value": value}
    assert table.rules.env.scores()[0] == 10


def test_a_golfer_sees_only_face_up_cards_and_real_moves():
    table, step = table_after("Golf-v0")
    assert "one last turn" in text(step, 0)
    for player in table.rules.data["players"].values():
        for slot in player["cards"]:
            shown = table.rules.env._card_to_string(slot["card"]) in text(step, 0)
            assert shown == slot["revealed"]
    assert "knock" not in table.play("[discard]").why_invalid


def test_golf_is_scored_at_the_cap():
    table, step = table_after("Golf-v0")
    while step.to_move is not None:
        step = play(table, "[take]", "[swap 1 1]")
    assert "cap" in step.reason
    assert step.rewards == rewards_by_place([-score for score in table.rules.env.scores()])


def test_an_indian_poker_check_does_not_carry_over():
    table, step = table_after("IndianPoker-v0", "[check]", "[check]", "[check]")
    assert table.rules.data["current_round"] == 2
    assert "Pot: 2" in text(step, step.to_move)


@pytest.mark.parametrize(("caller_card", "chips"), [(12, [198, 2]), (0, [0, 200])])
def test_a_short_stack_may_call_all_in(caller_card, chips):
    table, _ = table_after("IndianPoker-v0")
    data = table.rules.data
    data.update(player_chips={0: 98, 1: 100}, player_cards={0: caller_card, 1: 5})
    step = play(table, "[bet 100]", "[call]")
    antes = int(step.to_move is not None)
    assert [left + antes for left in data["player_chips"].values()] == chips
    assert step.rewards == (None if chips[0] else [-1, 1])


def spite(*, deck=None, **seat_zero):
    table, _ = table_after("SpiteAndMalice-v0")
    env = table.rules.env
    env.players[0].update(seat_zero)
    env.deck = env.deck if deck is None else deck
    return table, env


def test_emptying_the_payoff_pile_wins_spite_and_malice():
    table, _ = spite(payoff=["2♥", "A♠"], hand=["7♣"])
    assert play(table, "[play as 0] [play 2♥ 0] [discard 7C 0]").rewards == [1, -1]


def test_a_spite_hand_is_refilled_only_at_the_start_or_when_empty():
    table, env = spite(hand=["A♠", "2♠"])
    play(table, "[play AS 0]")
    assert table.play("[draw]").invalid
    play(table, "[play 2S 0] [draw]")
    assert len(env.players[0]["hand"]) == 5


def test_a_run_of_spite_moves_stops_at_an_illegal_one():
    table, env = spite(hand=["A♠", "9♠"])
    step = play(table, "[play AS 0] [play 9S 0] [discard 9S 0]")
    assert (step.to_move, env.players[0]["hand"]) == (0, ["9♠"])
    assert "A♠" in text(step, None)
    assert f"{env.players[1]['payoff'][-1]} on top" in text(step, 0)


def test_a_stuck_spite_player_is_passed_over_and_level_piles_draw():
    table, env = spite(deck=[], payoff=["9♠"], hand=["7♣", "8♣"])
    env.players[1].update(payoff=["9♥"], hand=[])
    assert play(table, "[discard 7C 0]").to_move == 0
    assert play(table, "[discard 8C 0]").rewards == [0, 0]
