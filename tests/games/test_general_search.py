"""The general search, redealing, and the engines of the smaller families."""

import random

import pytest

from arena_games import bots, catalog, engines, reviews
from arena_games.bots import sparring
from arena_games.conformance import searching
from arena_games.families.briscola.rules import Briscola
from arena_games.rules import unseen
from arena_games.rules.tricks import face
from arena_games.running_game import RunningGame
from tests.harness.tables import setup, table_after


def random_match(game, seed=1, seats=None):
    """Yield the match before each move that the random bot makes."""
    match = RunningGame(setup(game, seed, seats), whole_views=False)
    while match.to_move is not None:
        yield match
        match.apply(bots.play(match.position(), "random", seed, match.moves))


def imagined(match, count):
    position = match.position()
    return [position.imagine(random.Random(seed)) for seed in range(count)]


def values_after(game, *moves):
    return reviews.values(table_after(game, *moves)[0].position(), ())


def test_only_the_centre_draws_reverse_tic_tac_toe():
    assert values_after("ReverseTicTacToe-v0") == {f"[{n}]": -(n != 4) for n in range(9)}


def test_only_the_centre_wins_wild_tic_tac_toe():
    values = values_after("WildTicTacToe-v0")
    assert {move for move in values if values[move] == 1} == {"[X 4]", "[O 4]"}


def test_chopsticks_is_drawn_and_its_solver_takes_the_last_hand_at_once():
    assert max(values_after("Chopsticks-v0").values()) == 0
    match, _ = table_after("Chopsticks-v0", "[split 2 0]", "[split 2 0]", "[attack 0 0]")
    assert {bots.play(match.position(), "reference", n, 3) for n in range(5)} == {"[attack 0 0]"}


@pytest.mark.parametrize("game", ["ReverseTicTacToe-v0", "WildTicTacToe-v0", "Chopsticks-v0"])
def test_a_solvers_value_is_the_result_when_it_plays_both_sides(game):
    assert bots.levels(catalog.find(game))[-1] == "level-5"
    for match in (each for seed in range(3) for each in random_match(game, seed)):
        promised, rest = max(reviews.values(match.position(), ()).values()), imagined(match, 1)[0]
        while rest.to_move is not None:
            rest.apply(bots.play(rest.position(), "reference", 0, rest.moves))
        assert rest.rewards[match.to_move] == promised


@pytest.mark.parametrize(
    "game", ["SimpleTak-v0", "Tak-v0-medium", "Alquerque-v0", "Crusade-v0", "SantoriniBaseFixed-v0"]
)
def test_a_search_tree_has_the_moves_and_the_endings_of_the_rules(game):
    engine = engines.engine_of(catalog.find(game))
    for seed in range(3):
        match, rng = RunningGame(setup(game), whole_views=False), random.Random(seed)
        while (seat := match.to_move) is not None:
            tree, after = engine.moves_of(match.position())
            match.apply(move := rng.choice(list(after)))
            state = after[move]
            if match.rewards is None:
                followers = {tree.after(state, each) for each in tree.moves(state)}
                assert followers == set(engine.moves_of(match.position())[1].values())
                assert tree.ending(state) in (None, 1)
            else:
                is_blocked = tree.ending(state) is None and not tree.moves(state)
                assert (-1 if is_blocked else tree.ending(state)) == match.rewards[1 - seat]


@pytest.mark.parametrize(
    ("patched", "name", "why"),
    [(Briscola, "redeal", "never changes a secret"), (unseen, "face", "the earlier secrets")],
)
def test_the_checks_notice_a_redeal_that_keeps_a_secret(monkeypatch, patched, name, why):
    monkeypatch.setattr(patched, name, lambda *_: 0)  # It deals nothing, or no longer sorts first.
    assert why in next(searching.redealing_faults(catalog.find("Briscola")))


def test_the_checks_notice_a_redeal_that_changes_the_seats_own_hand(monkeypatch):
    def redeal(rules, seat, rng):
        rules.data["players"][seat]["hand"].reverse()

    monkeypatch.setattr(Briscola, "redeal", redeal)
    assert "changes what seat" in next(searching.redealing_faults(catalog.find("Briscola")))


@pytest.mark.parametrize(
    ("game", "one", "another", "possible"),
    [
        ("GameOfPureStrategy-v0", "[2]", "[K]", 13),
        ("ThreePlayerGOPS-v0", "[2]", "[K]", 13),
        ("HighSociety-v0", "[2]", "[11]", 11),
        ("Surround-v0", "[up]", "[left]", 4),
    ],
)
def test_a_sealed_move_leaves_no_trace_in_a_redeal(game, one, another, possible):
    def sealed_after(move):
        twins = [twin.rules for twin in imagined(table_after(game, move)[0], 80)]
        return [str(each.data.get("pending_bids") or each.env.pending_actions) for each in twins]

    assert sealed_after(one) == sealed_after(another)
    assert len(set(sealed_after(one))) == possible


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_briscolas_trump_card_stays_where_everybody_knows_it_is(seats):
    def cards(match):
        data = match.rules.data
        hands = [card for player in data["players"].values() for card in player["hand"]]
        return [face(card) for card in data["deck"] + hands]

    for match in random_match("Briscola-v0", seats=seats):
        real, redealt = cards(match), cards(imagined(match, 1)[0])
        trump = face(match.rules.data["trump_card"])
        assert sorted(real) == sorted(redealt)
        assert trump not in real or real.index(trump) == redealt.index(trump)


def test_a_redealt_whist_hand_keeps_its_prizes_and_could_have_been_played_as_it_was():
    prizes, refused, ruled_out = set(), {}, 0
    for match in random_match("GermanWhist-v0", seed=2):
        data, other = match.rules.data, 1 - match.to_move
        prizes |= {face(data["next_card"])} if data["next_card"] else set()
        hand = data["players"][other]["hand"]
        for twin in imagined(match, 4):
            for real, redealt in zip(hand, twin.rules.data["players"][other]["hand"], strict=True):
                assert redealt == real or face(real) not in prizes
                assert redealt["suit"] not in refused.get(face(real), "")
                ruled_out += face(real) in refused
        own = data["players"][match.to_move]["hand"]
        for _, led in data["current_trick"]:
            if all(card["suit"] != led["suit"] for card in own):
                refused |= {face(card): refused.get(face(card), "") + led["suit"] for card in own}
    assert ruled_out > 50


def test_a_redealt_fleet_would_have_given_every_shot_the_same_answer():
    def answers(match, shots):
        said = [" ".join(text for _, text, _, _ in match.apply(shot)[0]) for shot in shots]
        return [[word for word in ("Miss!", "Hit!", "Sunk!") if word in text] for text in said]

    shots, moved = [], 0
    for match in random_match("Battleship-v0"):
        other, again = 1 - match.to_move, RunningGame(setup("Battleship-v0"))
        fleet = [["~"] * 5 for _ in range(5)]
        placed = imagined(match, 1)[0].rules.data["ship_placements"][other]
        for name, ends in placed.items():
            (top, left), (bottom, right) = sorted(ends)
            for row in fleet[top : bottom + 1]:
                row[left : right + 1] = name[0] * (right + 1 - left)
        moved += fleet != again.rules.data["board"][other]
        again.rules.data["board"][other] = fleet
        assert answers(again, shots) == answers(RunningGame(setup("Battleship-v0")), shots)
        shots.append(bots.play(match.position(), "random", 1, match.moves))
    assert moved > 20


def test_a_redeal_in_memory_moves_only_the_cards_that_were_never_turned():
    match, _ = table_after("MemoryGame-v0", "[0 0 0 1]", "[3 2 3 3]")
    boards = [twin.rules.data["board"] for twin in [match, *imagined(match, 10)]]
    squares = [(row, column) for row in range(4) for column in range(4)]
    kept = [(r, c) for r, c in squares if len({board[r][c] for board in boards}) == 1]
    assert kept == [(0, 0), (0, 1), (3, 2), (3, 3)]


# The start of the digest of one seeded match against the random bot. These record behaviour and
# must never be updated: a level that plays differently no longer has the rating that it ships with.
FROZEN = {
    ("SimpleTak-v0", "level-6"): "a3d9df5ca5",
    ("Tak-v0", "level-7"): "27f30fc5ab",
    ("ReverseTicTacToe-v0", "level-5"): "ff603feeb5",
    ("WildTicTacToe-v0", "level-5"): "4226fbf651",
    ("Chopsticks-v0", "level-5"): "21e558f384",
    ("QuantumTicTacToe-v0", "level-6"): "9b3b949f37",
    ("ThreePlayerTicTacToe-v0", "level-5"): "f17ccf9f20",
    ("Alquerque-v0", "level-7"): "4ef2f81983",
    ("Crusade-v0", "level-7"): "d179475d66",
    ("SantoriniBaseFixed-v0", "level-7"): "a14f75a16e",
    ("Briscola-v0", "level-6"): "02d2bc2694",
    ("GermanWhist-v0", "level-5"): "ddff1d56ee",
    ("GameOfPureStrategy-v0", "level-6"): "eced0ff45a",
    ("ThreePlayerGOPS-v0", "level-5"): "eb651cdd3d",
    ("Golf-v0", "level-6"): "4d08df639d",
    ("HighSociety-v0", "level-6"): "138d41c403",
    ("Surround-v0", "level-6"): "d8c473dbc5",
    ("Battleship-v0", "level-6"): "31c015f8a9",
    ("MemoryGame-v0", "level-6"): "c4ec8be0e1",
    ("IndianPoker-v0", "level-5"): "04929144ca",
}


def digest_of(game, policy):
    return sparring.played(setup(game, 5), lambda seat: "random" if seat else policy, 5).digest


@pytest.mark.parametrize(("game", "policy"), FROZEN)
def test_an_engine_plays_as_it_always_has(game, policy):
    assert digest_of(game, policy).startswith(FROZEN[game, policy])
