"""The games that are played on OpenSpiel do what our words for them say."""

import copy
import itertools
import random
import re
from collections import Counter

import pytest

from arena_games import bots
from arena_games.bots import sparring
from arena_games.families.backgammon import notation
from arena_games.families.gin_rummy import cards
from arena_games.families.hanabi import partner
from arena_games.running_game import RunningGame
from arena_games.steps import as_prompt, lines_for
from tests.harness.tables import assert_secrets_kept, bot_match, setup, table_after

pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this Python")


def after(game, moves, seed=1):
    return table_after(game, *(f"[{move}]" for move in moves.split()), seed=seed)


def matches(game, count, policy="random"):
    """Yield each match before every move, and once it is over."""
    for seed in range(count):
        match = RunningGame(setup(game, seed), whole_views=False)
        yield match
        while match.to_move is not None:
            assert not match.apply(bots.play(match.position(), policy, seed, match.moves))[1]
            yield match


def endings(game, count, policy="random"):
    return [match for match in matches(game, count, policy) if match.to_move is None]


@pytest.mark.parametrize(
    ("game", "action", "spellings"),
    [
        ("Go-v0", "[e5]", ["E5", "B e5", "play E-5"]),
        ("Hex-v0", "[k11]", ["K11", "k 11"]),
        ("DotsAndBoxes-v0", "[a1-a2]", ["a2-a1", "A1 A2", "a1a2", "a1 to a2"]),
        ("Quoridor-v0", "[e3h]", ["E3H", "he3", "wall e3 horizontal"]),
        ("Quoridor-v0", "[e2]", ["move e2", "e1-e2", "e1e2"]),
        ("Backgammon-v0", "[bar/22 22/16]", ["Bar/22*/16", "bar-22, 22-16", "bar/22 22 to 16*"]),
        ("Backgammon-v0", "[6/off 6/off]", ["6/Off(2)", "6/off x2"]),
        ("GinRummy-v0", "[discard 10h]", ["discard TH", "Discard 10♥", "10 of hearts"]),
        ("GinRummy-v0", "[knock Ks]", ["knock and discard KS", "gin K♠", "knock king of spades"]),
        ("GinRummy-v0", "[draw upcard]", ["take the upcard", "draw from the discard pile"]),
        ("GinRummy-v0", "[draw stock]", ["draw", "Draw from deck"]),
        ("LeducPoker-v0", "[raise]", ["Raise", "raise to 4"]),
        ("Hanabi-v0", "[hint red]", ["clue R", "Reveal color red"]),
        ("Hanabi-v0", "[hint 3]", ["hint 3s", "tell rank 3"]),
    ],
)
def test_the_usual_spellings_are_read(game, action, spellings):
    grammar = table_after(game)[0].rules.grammar()
    assert {grammar.move_in(text) for text in spellings} == {action}


def test_go_captures_and_refuses_a_ko_a_suicide_and_the_letter_i():
    ko = "a2 b2 b1 c1 e5 a1"
    assert "captured 1 stone with a1" in str(after("Go-v0", ko)[1].messages)
    assert "retake a ko" in after("Go-v0", f"{ko} b1")[1].why_invalid
    assert not after("Go-v0", f"{ko} j9 j8 b1")[1].invalid
    assert "no liberty" in after("Go-v0", "a2 e5 b1 a1")[1].why_invalid
    assert "without i" in after("Go-v0", "i5")[1].why_invalid


def test_go_draws_when_a_board_comes_back():
    # Black sends two stones, White takes them, and Black takes one back.
    _, step = after("Go-v0", "b1 a2 c2 b2 d1 j9 a1 c1 b1")
    assert (step.rewards, step.reason) == (
        [0, 0],
        "An earlier board was repeated, which is a draw.",
    )


def test_our_count_of_a_go_board_names_openspiels_winner():
    assert "Black has 81 points" in after("Go-v0", "e5 pass pass")[1].reason
    for match in endings("Go-v0", 12):
        assert match.moves <= 162
        if counted := re.search(r"Black has (\d+) .* White has (\d+)", match._ending[1]):
            assert (int(counted[1]) > int(counted[2]) + 7.5) == (match.rewards[0] == 1)


def test_hex_swaps_and_joins_as_its_rules_say():
    match, step = after("Hex-v0", "c2 swap")
    assert (match.view(0)["board"][2][1], step.to_move) == ("B", 0)
    assert "R" not in "".join(match.view(0)["board"])
    assert after("Hex-v0", "c2 d4 swap")[1].invalid
    slope = [f"{column}{row}" for row, column in enumerate("kjihgfedcba", 1)]
    moves = " ".join(f"{red} {blue}1" for red, blue in zip(slope, "abcdefghij", strict=False))
    assert after("Hex-v0", f"{moves} a11")[1].rewards == [1, -1]


def test_a_box_gives_another_move_and_our_count_names_the_winner():
    match, step = after("DotsAndBoxes-v0", "a1-b1 a1-a2 b1-b2 a2-b2")
    assert (step.to_move, match.view(0)["boxes"][-1]) == (1, "1...")
    for match in endings("DotsAndBoxes-v0", 20):
        first, second = map("".join(match.view(0)["boxes"]).count, "01")
        assert (first + second, match.rewards[0]) == (16, (first > second) - (first < second))


def quoridor_moves(view):
    """List the moves from the text of the rules, with squares as complex numbers."""
    pawns = [complex(ord(name[0]) - 97, int(name[1]) - 1) for name in view["pawns"]]
    own, other = pawns[view["turn"]], pawns[1 - view["turn"]]

    def cut_by(wall):
        at, (over, along) = complex(ord(wall[0]) - 97, int(wall[1]) - 1), (1j, 1)
        over, along = (over, along) if wall[2] == "h" else (along, over)
        return {at + over / 2, at + along + over / 2}

    def steps(at, cut):
        near = (at + way for way in (1, -1, 1j, -1j) if at + way / 2 not in cut)
        return {to for to in near if 0 <= to.real < 9 and 0 <= to.imag < 9}

    def has_a_way(start, row, cut):
        seen, waiting = {start}, [start]
        while waiting and (at := waiting.pop()).imag != row:
            waiting += sorted(steps(at, cut) - seen, key=lambda to: -abs(to.imag - row))
            seen |= set(waiting[-4:])
        return at.imag == row

    cut = set().union(*map(cut_by, view["walls"]))
    squares = steps(own, cut)
    if other in squares:
        beyond = steps(other, cut) - {own}
        squares = squares - {other} | (beyond & {2 * other - own} or beyond)
    moves = {f"[{chr(97 + int(at.real))}{int(at.imag) + 1}]" for at in squares}
    for wall in map("".join, itertools.product("abcdefgh", "12345678", "hv")):
        is_free = cut.isdisjoint(cut_by(wall)) and wall[:2] not in {w[:2] for w in view["walls"]}
        if view["walls_left"][view["turn"]] and is_free:
            ways = (
                has_a_way(*each, cut | cut_by(wall)) for each in zip(pawns, (8, 0), strict=True)
            )
            moves |= {f"[{wall}]"} if all(ways) else set()
    return moves


def test_quoridors_moves_are_those_of_its_rules():
    views = [each.view(each.to_move) for each in matches("Quoridor-v0", 2) if not each.rewards]
    views = views[:24:2] + views[24::8]
    meeting = "e2 e8 e3 e7 e4 e6 e5"
    for moves in (meeting, f"{meeting} e6h", f"{meeting} e6h d5v a1h", "d1v e1v a8h"):
        match, step = after("Quoridor-v0", moves)
        assert not step.invalid
        views.append(match.view(match.to_move))
    assert "[e2h]" not in views[-1]["legal"]
    for view in views:
        assert set(view["legal"]) == quoridor_moves(view)


def backgammon_opening(roll):
    return next(
        m
        for seed in range(200)
        if (m := after("Backgammon-v0", "", seed)[0]).view(0)["dice"] == roll
    )


def test_backgammon_takes_joined_steps_and_refuses_half_a_roll():
    match = backgammon_opening("6-5")
    seat = match.to_move
    for move in ("[24/18]", "[24/19 24/18]", "[13/24]", "[30/24 99/0]"):
        assert "way to play 6-5" in copy.deepcopy(match).play(move).why_invalid
    assert not match.play("I run: 24/13 is best. [24/13]").invalid
    assert [match.view(0)["checkers"][seat][point] for point in (24, 13)] == [1, 6]


def test_a_backgammon_move_does_what_it_says_and_a_double_can_be_given_whole():
    doubles = hits = 0
    for match in matches("Backgammon-v0", 2):
        if (seat := match.to_move) is None:
            assert match.view(0)["checkers"][match.rewards.index(1)][0] == 15
            continue
        view, halves = match.view(seat, with_display=False), match.clone()
        halves.apply(move := view["legal"][-1])
        if "first" in view["dice"] and "last" in halves.view(0)["dice"]:
            halves.apply(second := halves.legal_moves()[0])
            move, doubles = f"{second[:-1]} {move[1:]}", doubles + 1
            whole = match.clone()
            assert not whole.play(move).invalid
            assert whole.rules.view(0) == halves.rules.view(0)
        own, other = view["checkers"][seat], view["checkers"][1 - seat]
        for start, end in notation.steps_in(move):
            own[start], own[end] = own[start] - 1, own[end] + 1
            if end and other[25 - end]:
                other[25 - end], other[25], hits = other[25 - end] - 1, other[25] + 1, hits + 1
        assert halves.rules.view(0)["checkers"] == view["checkers"]
    assert doubles > 10 < hits


def test_gin_rummy_scores_the_deadwood_that_it_shows():
    kinds, laid_off = Counter(), 0
    for match in endings("GinRummy-v0", 60, "reference"):
        told = match.rules.last_hand
        if scored := re.search(r"scores (\d+) for (.*)\.", told):
            knockers, others = map(int, re.findall(r"counts (\d+)", told))
            bonus = 0 if scored[2] == "the knock" else 25
            assert knockers <= 10 and int(scored[1]) == abs(others - knockers) + bonus
            assert (scored[2] == "an undercut") == (knockers > others)
            assert "lays off" not in told or knockers
            kinds[scored[2]], laid_off = kinds[scored[2]] + 1, laid_off + ("lays off" in told)
        elif "is equal" in told:
            assert len(set(re.findall(r"counts (\d+)", told))) == 1
            kinds["equal"] += 1
    assert len(kinds) == 4 and laid_off > 3


def test_gin_rummy_ends_a_hand_at_the_last_two_cards_and_then_the_other_seat_begins():
    match, step = after("GinRummy-v0", "pass pass")
    assert (step.to_move, len(match.view(0)["cards"])) == (0, 11)
    while match.view(0)["hand"] == 1:
        stock, legal = match.view(0)["stock"], match.legal_moves()
        step = match.play("[draw stock]" if "[draw stock]" in legal else legal[0])
    assert (stock, legal[0], step.to_move, match.view(0)["totals"]) == (2, "[pass]", 1, [0, 0])


def test_leduc_has_its_stakes_and_the_seats_begin_in_turn():
    match, _ = after("LeducPoker-v0", "bet raise")
    assert match.legal_moves() == ["[fold]", "[call]"]
    match, step = after("LeducPoker-v0", "bet raise call bet raise")
    assert match.view(0)["stakes"] == [9, 13]
    step = match.play("[fold]")
    assert (match.view(0)["totals"], step.to_move) == ([-9, 9], 1)


def test_hanabis_partner_sees_no_card_of_its_own_and_has_the_habits_that_are_stated(monkeypatch):
    asked = []

    def noting(view, choice=partner.choice):
        asked.append((view, choice(view)))
        return asked[-1][1]

    monkeypatch.setattr(partner, "choice", noting)
    scores = [25 * match.rewards[0] for match in endings("Hanabi-v0", 10, "reference")]

    assert sum(scores) > 190
    for view, move in asked:
        assert not any("card" in card for card in view["own"])
        if move.startswith("[hint") and view["tokens"] < 8:
            sign = move[6].upper()
            *_, card = (card for card in view["other"] if sign in card["card"])
            playable = {f"{colour}{top + 1}" for colour, top in view["fireworks"].items()}
            could_be = {each for each in partner.possible(card) if sign in each}
            assert card["card"] in playable or not could_be & playable


def test_hanabi_scores_nothing_after_three_mistakes():
    _, step = table_after("Hanabi-v0")
    match = next(each for each in endings("Hanabi-v0", 5) if not each.view(0)["lives"])
    assert match.rewards == [0]
    assert "More than 20 is a win" in as_prompt(lines_for(0, step.messages))


@pytest.mark.parametrize("game", ["LeducPoker-v0", "GinRummy-v0", "Hanabi-v0"])
def test_changing_a_secret_changes_nothing_that_another_seat_is_shown(game):
    rng, changed = random.Random(0), 0

    def redeal(rules, viewer):
        for seat in rules.seats if viewer is None else [viewer]:
            rules.redeal(seat, rng)

    if game != "Hanabi-v0":  # There, no seat or spectator sees the secrets.
        assert_secrets_kept(game, redeal)
    for match in itertools.islice(matches(game, 2, "level-4"), 0, None, 3):
        for seat in match.rules.seats if match.rewards is None else ():
            real, other = match.rules, match.clone().rules
            redeal(other, seat)
            changed += real.spiel.history() != other.spiel.history()
            for shown in ("board", "view", "display"):
                assert getattr(other, shown)(seat) == getattr(real, shown)(seat)
    assert changed > 5


def test_no_message_of_gin_rummy_names_a_card_that_the_opponent_hides():
    heard = {0: "", 1: "", None: ""}
    for match, step in bot_match("GinRummy-v0", 3, policies=["reference", "random"]):
        if match.rules.hand > 1:
            break
        for viewer in heard:
            heard[viewer] += as_prompt(
                [x for x in lines_for(viewer, step.messages) if "Rummy" not in x[1]]
            )
            for seat in {0, 1} - {viewer}:
                view = match.view(seat)
                hidden = set(view["cards"]) - set(view["taken"][seat])
                assert not hidden & set(re.findall(r"\w+", heard[viewer]))
    assert len(set(cards.NAMES) & set(re.findall(r"\w+", heard[None]))) > 5


# The start of the digest of one seeded match against the reference bot. These record behaviour and
# must never be updated: a level that plays differently no longer has the rating that it ships with.
FROZEN = {
    ("Go-v0", "level-6"): "c3eefc6edf",
    ("Hex-v0", "level-7"): "2b014b2fbf",
    ("Backgammon-v0", "level-3"): "f621cf4568",
    ("GinRummy-v0", "level-3"): "1862742394",
    ("LeducPoker-v0", "level-3"): "34c9b8d534",
    ("DotsAndBoxes-v0", "level-7"): "4379b83be5",
    ("Quoridor-v0", "level-6"): "51c7e50869",
    ("Hanabi-v0", "level-5"): "ce77f9a248",
}


@pytest.mark.parametrize(("game", "level"), FROZEN)
def test_a_level_plays_as_it_always_has(game, level):
    ended = sparring.played(setup(game, 5), lambda seat: "reference" if seat else level, 5)
    assert ended.digest[:10] == FROZEN[game, level]
