"""What holds for every game for one player."""

import copy
from itertools import islice

import pytest
from textarena.envs.registration import ENV_REGISTRY

from arena_games import catalog
from arena_games.steps import as_prompt, lines_for
from tests.games.solo.solvers import SOLVERS
from tests.harness.tables import bot_match, bot_reply, table_after

GAMES = [game for game in catalog.OURS if game.max_players == 1]
FAMILIES = [game for game in catalog.families() if game in GAMES]
NO_SOLVER = ("Game2048", "AgeUp", "Klondike", "UltimateTexasHoldem", "Hanabi")
SOLVED_HERE = [
    game.id
    for game in GAMES
    if game.id == "2048-v0-ultra-easy"
    or (game.family not in NO_SOLVER and game.id != "Sokoban-v0-medium")
]


def give_up(table):
    table = copy.deepcopy(table)
    table.play("")
    return table.play("").rewards[0]


@pytest.mark.parametrize("game", [game.id for game in GAMES])
def test_silence_earns_nothing(game):
    assert give_up(table_after(game)[0]) <= 0


def test_only_the_tower_of_hanoi_is_the_same_on_every_seed():
    """The conformance checks prove that each game's `chance` is true of it."""
    assert {game.family for game in GAMES if not game.chance} == {"TowerOfHanoi"}


@pytest.mark.parametrize("game", ["Countdown-v0", "Cryptarithm-v0"])
def test_each_seed_sets_another_puzzle(game):
    openings = {str(table_after(game, seed=seed)[1].messages) for seed in range(20)}
    assert len(openings) == 20


@pytest.mark.parametrize("game", SOLVED_HERE)
def test_solving_it_scores_1_and_giving_up_on_the_way_scores_less(game, capsys):
    for seed in range(3):
        table, step = table_after(game, seed=seed)
        for reply in SOLVERS[table.game.family](table.rules):
            if table.moves in (0, 1, 4):
                assert -1 <= give_up(table) < 1
            step = table.play(reply)
            assert not step.invalid, (reply, step.why_invalid)
            if step.to_move is None:
                break
        assert step.rewards == [1.0]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("game", [game.id for game in FAMILIES if game.bots])
def test_giving_up_never_beats_playing_on(game):
    for seed in range(3):
        forfeits = []
        for table, step in bot_match(game, seed):
            if step.to_move == 0 and table.moves % 7 in (0, 1) and table.moves < 60:
                forfeits.append(give_up(table))
        assert max(forfeits) <= step.rewards[0]


@pytest.mark.parametrize("game", ["Crosswords-v0", "Set-v0", "Sudoku-v0", "WordSearch-v0"])
def test_giving_up_keeps_progress_that_could_not_be_lost(game):
    table, _ = table_after(game)
    for reply in islice(SOLVERS[table.game.family](table.rules), 2):
        table.play(reply)
    assert 0 < give_up(table) < 1


@pytest.mark.parametrize(
    ("game", "limit", "replies"),
    [
        ("Cryptarithm-v0", 100, ["[F 1]", "[F 2]"]),
        ("FifteenPuzzle-v0", 200, None),
        ("LogicPuzzle-v0", 30, None),
        ("Slitherlink-v0", 200, ["[h 0 0]"]),
        ("Sokoban-v0", 30, None),
        ("TowerOfHanoi-v0", 14, ["[A B]", "[B A]"]),
    ],
)
def test_the_move_limit_is_stated_and_exact(game, limit, replies):
    table, step = table_after(game)
    assert f"{limit} moves" in as_prompt(lines_for(0, step.messages))
    while step.to_move is not None:
        reply = replies[table.moves % len(replies)] if replies else bot_reply(table, step)
        step = table.play(reply)
    assert table.moves == limit
    assert 0 <= step.rewards[0] < 1


@pytest.mark.parametrize(("game", "limit"), [("GuessTheNumber-v0", 10), ("Mastermind-v0", 20)])
def test_there_are_as_many_guesses_as_the_prompt_says(game, limit):
    table, _ = table_after(game)
    (answer,) = SOLVERS[table.game.family](table.rules)
    wrong = [move for move in table.rules.legal_moves() if move != answer.replace(",", "")]
    assert table_after(game, *wrong[:limit])[1].rewards[0] < 1
    assert table_after(game, *wrong[: limit - 1], answer)[1].rewards == [1]


def test_every_variant_of_these_families_is_hosted_or_explained():
    prefixes = tuple(game.id for game in FAMILIES)
    ids = {
        name[:-4] for name in ENV_REGISTRY if name.startswith(prefixes) and name.endswith("-raw")
    }
    assert ids - {game.id for game in GAMES} <= set(catalog.LEFT_OUT)
