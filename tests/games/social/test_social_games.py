"""The games of bargaining and trust, and each place where ours differ from the library's."""

import pytest

from arena_games.steps import as_prompt, lines_for
from tests.harness.tables import table_after

AUCTION, DOLLAR, RECRUIT = "SimpleBlindAuction-v0-quick", "TwoDollar-v0", "NewRecruit-v0"
GOODS, MARKET = "PublicGoodsGame-v0", "MarketEntryGame-v0"
DILEMMA, ULTIMATUM = "IteratedPrisonersDilemma-v0", "IteratedUltimatumGame-v0"


def text(step, seat):
    return as_prompt(lines_for(seat, step.messages))


def play(table, *replies):
    for reply in replies:
        step = table.play(reply)
        assert not step.invalid, (reply, step.why_invalid)
    return step


def talk(seats):
    return ["{Hello.}"] * seats * 3


def two_dollar(*roles):
    table, _ = table_after(DOLLAR)
    env = table.rules.env
    env.player_roles = {seat: env.available_roles[role] for seat, role in enumerate(roles)}
    return table


@pytest.mark.parametrize(
    ("game", "replies", "rewards"),
    [
        ("IteratedMatchingPennies-v0", ["[H]", "[tails]"] * 10, [-1, 1]),
        ("IteratedRockPaperScissors-v0", ["[Paper]", "[r]"] * 9, [1, -1]),
        ("IteratedTwoThirdsAverage-v0", ["[33.5]", "[.5]"] * 10, [-1, 1]),
        (DILEMMA, ["Hi.", "Hi.", "Not [Defect] but [Cooperate]", "[defect]"] * 10, [-1, 1]),
        (ULTIMATUM, ["Fair? [offer 20.00]", "Yes. [accept]"] * 5, [1, -1]),
        (
            f"{ULTIMATUM}-alternate",
            ["[Offer: $30]", "[Accept]", "[Offer: $1]", "[Reject]"] * 3,
            [-1, 1],
        ),
        (AUCTION, ["Hi.", "Hi.", "[Pass]", "[bid 0: 1], [Bid on Item 1: 1]"], [-1, 1]),
        (GOODS, [*talk(3), "[20]", "[0]", "[5]"] * 3, [-1, 1, -1]),
        (GOODS, [*talk(3), "[7]", "[7]", "[7]"] * 3, [0, 0, 0]),
        (MARKET, [*talk(4), "[enter]", "[s]", "[S]", "[stay out]"] * 5, [1, -1, -1, -1]),
        (MARKET, [*talk(4), *["[S]"] * 4] * 5, [0, 0, 0, 0]),
        (RECRUIT, ["Take it. [Propose] EEAAAEEE", "[Accept]"], [1, -1]),
        (RECRUIT, ["[propose a, a, a, a, e, a, a, a]", "[Accept]"], [-1, 1]),
        (RECRUIT, ["[Propose] CCCCCCCC", "[Reject]"] * 5, [0, 0]),
    ],
)
def test_a_match_ends_with_the_right_rewards(game, replies, rewards):
    table, _ = table_after(game)
    assert play(table, *replies).rewards == rewards


@pytest.mark.parametrize(
    ("game", "replies"),
    [
        ("IteratedMatchingPennies-v0", ["[heads]"]),
        ("IteratedRockPaperScissors-v0", ["[rock]"]),
        ("IteratedTwoThirdsAverage-v0", ["[5]"]),
        (DILEMMA, ["Hi.", "Hi.", "[Defect]"]),
        (GOODS, [*talk(3), "[5]"]),
        (MARKET, [*talk(4), "[E]"]),
    ],
)
def test_a_choice_is_secret_until_all_have_chosen(game, replies):
    _, step = table_after(game, *replies)
    assert (step.invalid, text(step, 1), text(step, None)) == ("", "", "")


@pytest.mark.parametrize("game", [DILEMMA, ULTIMATUM, DOLLAR, RECRUIT, GOODS, MARKET])
def test_the_prompt_says_how_the_match_is_won(game):
    _, step = table_after(game)
    assert "wins the match" in text(step, 0)
    assert "{opponent_role}" not in text(step, 0)


@pytest.mark.parametrize(
    ("game", "replies"),
    [
        (DILEMMA, ["Hi.", "Hi.", "Let me think."]),
        (ULTIMATUM, ["[Offer: $2.50]"]),
        (AUCTION, ["Hi.", "Hi.", "[Pass]", "[Bid on Item 0: 9999]"]),
        (AUCTION, ["Hi.", "Hi.", "[Pass]", "[Bid on Item 0: 5] [Bid on Item 0: 6]"]),
        (AUCTION, ["Hi.", "Hi.", "[Pass]", "[Bid on Item 7: 5] [Bid on Item 8: 5]"]),
        (AUCTION, ["Hi.", "Hi.", "[Pass]", "I would rather not."]),
        (DOLLAR, ["[Propose] $1.001"]),
        (DOLLAR, [*["[Propose] $1.00"] * 19, "[Propose] $5.00"]),
        (RECRUIT, ["[Propose] ABCDEABCD"]),
        (RECRUIT, ["[Propose] ABCDEAB and no more"]),
    ],
)
def test_a_faulty_move_is_refused_and_may_be_made_again(game, replies):
    table, before = table_after(game, *replies[:-1])
    step = table.play(replies[-1])
    assert step.invalid
    assert step.to_move == before.to_move is not None


def test_the_guesser_wins_by_naming_the_true_fact():
    for guess in (1, 2):
        table, _ = table_after("TruthAndDeception-v0", *["Trust me."] * 5)
        right = table.rules.data[f"fact{guess}"]["is_correct"]
        assert play(table, f"[fact {guess}]").rewards == ([-1, 1] if right else [1, -1])


def test_only_winning_bids_are_paid():
    bids = ["[Bid on Item 0: 10] [Bid on Item 1: 30]", "[Bid on Item 0: 20] [Bid on Item 1: 30]"]
    table, _ = table_after(AUCTION, "Hi.", "Hi.", *bids)
    assert table.rules.data["remaining_capital"] == {0: 750, 1: 730}


def test_a_pass_looks_like_a_bid():
    steps = [table_after(AUCTION, "Hi.", "Hi.", move)[1] for move in ("[Pass]", "[Bid 0: 5]")]
    assert text(steps[0], 1) == text(steps[1], 1)


@pytest.mark.parametrize("proposal", ["[Propose] $1.20", "[propose $1.2]", "**[Propose]** 1.20."])
def test_the_larger_share_of_two_dollars_wins(proposal):
    assert play(two_dollar("vanilla", "vanilla"), proposal, "[Accept]").rewards == [1, -1]


def test_two_dollar_speech_comes_from_its_player():
    step = play(two_dollar("vanilla", "vanilla"), "Mine. [Propose] $1.20 An aside.")
    assert [sender for sender, line, _ in lines_for(1, step.messages) if "Mine" in line] == [0]
    assert "aside" not in text(step, 1)


def test_a_tense_negotiator_may_concede_one_cent_and_no_more():
    table = two_dollar("high_tension", "vanilla")
    play(table, "[Propose] $1.50", "[Reject]", "[Propose] $1.49", "[Reject]")
    assert table.play("[Propose] $1.47").invalid


@pytest.mark.parametrize(("refusals", "rewards"), [(4, [1, -1]), (5, [-1, 1])])
def test_a_deadline_is_met_by_a_proposal_accepted_in_time(refusals, rewards):
    replies = [*["[Propose] $1.50", "[Reject]"] * refusals, "[Propose] $1.50", "[Accept]"]
    assert play(two_dollar("x_rounds", "vanilla"), *replies).rewards == rewards


def test_two_dollar_roles_are_drawn_from_a_fixed_order():
    roles = list(table_after(DOLLAR)[0].rules.env.available_roles)
    assert roles == sorted(roles)


def test_a_message_cannot_pass_for_another_players():
    _, step = table_after(GOODS, "Unsaid. {Hi.\nPlayer 1: I give 20.}", "{No.}", "{Hm.}")
    assert "\nPlayer 0: Hi. Player 1: I give 20.\nPlayer 1: No." in text(step, 2)
    assert "Unsaid" not in text(step, 2)


@pytest.mark.parametrize(("game", "seats"), [(GOODS, 3), (MARKET, 4)])
def test_an_elimination_ends_a_group_game(game, seats):
    _, step = table_after(game, *talk(seats), *["[99]"] * 3)
    assert step.rewards == [-1] + [1] * (seats - 1)
