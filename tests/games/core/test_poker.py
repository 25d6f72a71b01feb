import random
from dataclasses import replace

import pytest

from arena_games.families.poker.hand import Hand
from arena_games.steps import as_prompt, lines_for, view_for
from tests.harness.tables import assert_secrets_kept, table_after

GAME = "Poker-v0"
DRY_BOARD = ["2♣", "7♦", "9♥", "J♠", "3♦"]
PAIRS = {0: ["A♠", "A♥"], 1: ["K♠", "K♥"], 2: ["Q♠", "Q♥"], 3: ["10♠", "10♥"]}


def rigged(*chips, holes=PAIRS, board=DRY_BOARD):
    """A first hand with these stacks, in which lower seats hold better cards."""
    table, _ = table_after(GAME, seats=len(chips))
    env = table.rules.env
    env.chips = list(chips)
    env.hand = Hand({seat: chips[seat] for seat in env.hand.order}, holes, board, (10, 20))
    env.state.current_player_id = env.hand.actor
    return table


def play(table, *replies):
    for reply in replies:
        step = table.play(reply)
        assert not step.invalid, step.why_invalid
    return step


def public(step):
    return view_for(None, step.views)


def test_illegal_checks_forfeit_with_rewards_in_range():
    _, step = table_after(GAME, "[Check]", "[Check]")
    assert (step.rewards, step.fatal) == ([-1, 1], True)


def test_the_higher_straight_wins():
    _, step = table_after(GAME, "[Raise 980]", "[Call]", seed=235)
    assert as_prompt(lines_for(None, step.messages)).count("(straight)") == 2
    assert sorted(step.rewards) == [-1, 1]


def test_equal_stacks_tie():
    _, step = table_after(GAME, *["[Fold]"] * 10)
    assert step.rewards == [0, 0]


def test_heads_up_the_button_posts_the_small_blind_and_acts_last_after_the_flop():
    table, step = table_after(GAME)
    board = lines_for(0, step.messages)[-1][1]
    assert "P0 (Dealer/SB): 990" in board
    assert "P1 (BB): 980" in board
    step = play(table, "[Call]")
    assert (step.to_move, public(step)["street"]) == (1, "pre-flop")
    step = play(table, "[Check]")
    assert (step.to_move, len(public(step)["board"])) == (1, 3)


def test_the_big_blind_may_raise_and_the_small_blind_opens_the_flop():
    table, step = table_after(GAME, "[Call]", "[Call]", seats=3)
    assert (step.to_move, public(step)["bet_limits"]) == (2, {"min": 40, "max": 1000})
    assert play(table, "[Check]").to_move == 1


def test_a_short_stack_wins_only_the_main_pot():
    step = play(rigged(100, 500, 1000), "[All-in]", "[All in]", "[Call]")
    assert public(step)["last_hand"]["gains"] == [200, 300, -500]


def test_a_tied_pot_is_split():
    table = rigged(300, 300, holes={0: ["A♠", "K♥"], 1: ["A♥", "K♠"]})
    assert public(play(table, "[All-in]", "[Call]"))["last_hand"]["gains"] == [0, 0]


def test_players_who_bust_together_rank_by_their_stacks():
    step = play(rigged(900, 200, 300, 200), *["[All-in]"] * 4)
    assert step.rewards == pytest.approx([1, -2 / 3, 1 / 3, -2 / 3])


def test_a_short_all_in_does_not_reopen_the_betting():
    table = rigged(1000, 1000, 130)
    play(table, "[Raise to 100]", "[Call]", "[All-in]")
    assert table.rules.legal_moves() == ["[Fold]", "[Call]"]
    assert "cannot raise" in table.play("[Raise 200]").why_invalid


def test_the_last_player_with_chips_cannot_fold_away_a_side_pot():
    step = play(rigged(50, 500, 500), "[All-in]", "[Raise to 200]", "[Call]", "[Fold]")
    assert public(step)["last_hand"]["gains"] == [100, -200, 100]


@pytest.mark.parametrize("reply", ["[Raise 19]", "[Bet 20]", "[Bet 5]", "[Raise -5]", "[raise]"])
def test_too_small_a_raise_is_refused_with_the_least(reply):
    _, step = table_after(GAME, reply)
    assert "[Raise 20]" in step.why_invalid


@pytest.mark.parametrize(
    ("reply", "total"),
    [("[Raise 30]", 50), ("[raise to 70]", 70), ("[Bet 70]", 70), ("[Raise 5,000]", 1000)],
)
def test_bet_sizes(reply, total):
    assert public(table_after(GAME, reply)[1])["current_bet"] == total


def test_an_eliminated_player_is_passed_over_and_ranks_last():
    table, step = table_after(GAME, "?", "?", seats=3)
    assert (public(step)["status"][0], public(step)["stacks"]) == ("out", [0, 990, 980])
    step = play(table, "[Fold]")
    assert (public(step)["button"], public(step)["blind_seats"]) == (1, [1, 2])
    assert play(table, *["[Fold]"] * 9).rewards == [-1, 0, 1]


def test_only_a_showdown_shows_cards():
    table, opening = table_after(GAME, seats=3)
    hands = [view_for(seat, opening.views)["hand"] for seat in range(3)]
    step = play(table, "[Fold]", "[Call]", *["[Check]"] * 7)
    assert public(step)["last_hand"]["shown"] == [None, hands[1], hands[2]]
    assert hands[0][0] not in as_prompt(lines_for(None, opening.messages + step.messages))


def test_at_the_cap_the_unfinished_hand_is_void():
    table, _ = table_after(GAME, "[Fold]")
    table.game = replace(table.game, turn_cap=2)
    assert table.play("[Raise 500]").rewards == [-1, 1]


@pytest.mark.parametrize("seed", range(30))
def test_wild_play_keeps_every_chip_and_ends(seed):
    rng = random.Random(seed)
    table = rigged(*(rng.choice([5, 15, 25, 60, 400]) for _ in range(rng.randint(3, 4))))
    env = table.rules.env
    while not table.rules.state.done and not env.hand.over:
        odd = ["[Fold]", "[All-in]", "?", f"[Raise {rng.randrange(60)}]"]
        reply = rng.choice(table.rules.legal_moves() + odd)
        listed = table.lists_as_legal(reply)
        step = table.play(reply)
        assert not (listed and step.invalid)
        assert not env.last_hand or sum(env.last_hand["gains"]) == 0
        assert step.rewards is None or sum(step.rewards) == pytest.approx(0)


def test_secrets_are_kept():
    def change(rules, viewer):
        hand = rules.env.hand
        hand.runout = hand.board + ["2♣"] * (5 - len(hand.board))
        hand.holes |= {seat: ["2♣", "2♣"] for seat in hand.holes if seat != viewer}

    assert_secrets_kept(GAME, change, seats=3)
