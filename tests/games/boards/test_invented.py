"""Games whose rules are drawn from the seed."""

import hashlib
import math
from random import Random

import pytest

import arena_games
from arena_games import catalog, seeds
from arena_games.conformance import displays
from arena_games.families.invented import dealing, generator, wording
from arena_games.families.invented.geometry import COLUMNS, at
from arena_games.families.invented.interpreter import Interpreter
from arena_games.families.invented.parts import Effect, Goal, Kind, Limit, RuleSet, Shape, Step
from arena_games.families.invented.vetting import Vetting
from arena_games.running_game import RunningGame
from arena_games.yardstick import suites
from tests.harness.tables import setup

ASIDE = seeds.EVALUATION.start


def squares(names):
    return sum(at(COLUMNS.index(name[0]), int(name[1]) - 1) for name in names.split())


def rule_set(kind, goal, **parts):
    return RuleSet(**{"kind": kind, "goal": goal, "width": 4, "height": 4} | parts)


def placing(**parts):
    return rule_set(Kind.TERRITORY, Goal.MOST_STONES, **parts)


def taking(goal=Goal.MOVE_LAST, **parts):
    return rule_set(Kind.TAKING, goal, **{"steps": (Step.STRAIGHT,), "lengths": (1, 2)} | parts)


def moving(kind, goal, first, second, **parts):
    steps = {"steps": (Step.STRAIGHT,), "capturing_steps": (Step.DIAGONAL,)}
    return rule_set(kind, goal, pieces=(squares(first), squares(second)), **steps | parts)


def drawn(count, set_aside):
    rng = Random(0)
    return [
        generator.draw(rng, size, kind, set_aside=set_aside)
        for _ in range(count)
        for size in generator.SIZES
        for kind in Kind
    ]


@pytest.fixture
def after(monkeypatch):
    """Return the match of a rule set after some moves, which commas divide."""

    def play(rules, moves=""):
        monkeypatch.setattr(dealing, "dealt", lambda *_: rules)
        match = RunningGame(setup("Invented-v0"))
        for move in filter(None, moves.split(", ")):
            assert not match.play(f"[{move}]").invalid, move
        return match

    return play


@pytest.mark.parametrize(
    ("rules", "moves", "board"),
    [
        (placing(effect=Effect.TURN_BESIDE), "a1, b2, a2", "..../..../XX../X..."),
        (placing(effect=Effect.TURN_CORNERS), "a1, b2, a2", "..../..../XO../O..."),
        (placing(effect=Effect.TRAP), "a1, b1, c1", "..../..../..../X#X."),
        (placing(effect=Effect.PUSH), "b1, a1, c2, d1", "..../..../..X./OX.O"),
        (placing(effect=Effect.OPPOSITE), "a1, b2", "...#/..#./.O../X..."),
        (taking(effect=Effect.OPPOSITE), "b1 a1", "CC../CCCC/CCCC/..CC"),
        (taking(effect=Effect.FALL, blocked=squares("b3")), "a1 b1", ".CCC/C#CC/C.CC/CCCC"),
        (moving(Kind.CAPTURES, Goal.MOVE_LAST, "a1", "b2 d4"), "a1 b2", "...O/..../.X../#..."),
        (moving(Kind.RACE, Goal.GET_HOME, "a3 b1", "d4", target=2), "a3 a4", "...O/..../..../.X.."),
    ],
)
def test_a_move_changes_the_board_as_its_parts_say(after, rules, moves, board):
    assert "/".join(map("".join, after(rules, moves).view(0)["board"])) == board


@pytest.mark.parametrize(
    ("limit", "allowed"),
    [
        (Limit.SAME_LINE, "b1 c1 a2 a3"),
        (Limit.OTHER_LINE, "b2 c2 b3 c3"),
        (Limit.TOUCHING, "b1 a2 b2"),
        (Limit.APART, "c1 c2 a3 b3 c3"),
        (Limit.SAME_DIAGONAL, "b2 c3"),
        (Limit.KNIGHTS_MOVE, "c2 b3"),
    ],
)
def test_a_limit_narrows_the_moves_and_a_refusal_repeats_it(after, limit, allowed):
    match = after(rules := placing(width=3, height=3, limit=limit), "a1")
    assert match.legal_moves() == [f"[{name}]" for name in allowed.split()]
    forbidden = next(name for name in ("b1", "b2", "c3") if name not in allowed)
    assert match.play(f"[{forbidden}]").why_invalid == wording.limit_of(rules)


def test_a_limit_lapses_when_it_would_leave_no_move(after):
    assert len(after(placing(width=3, height=3, limit=Limit.APART), "b2").legal_moves()) == 8


@pytest.mark.parametrize(
    ("rules", "moves", "winner"),
    [
        (rule_set(Kind.LINES, Goal.MAKE_SHAPE, shape=Shape.WEDGE), "a1, d1, b2, d2, a3", 0),
        (rule_set(Kind.LINES, Goal.AVOID_SHAPE, shape=Shape.CORNER), "a1, d1, b2, d2, a2", 1),
        (rule_set(Kind.LINES, Goal.MAKE_SHAPE, shape=Shape.LINE_OF_3), "c1, a4, d1, c4, a2", None),
        (placing(height=1, stars=squares("a1")), "a1, b1, c1, d1", 0),
        (placing(height=1), "a1, b1, c1, d1", 1),
        (rule_set(Kind.TERRITORY, Goal.LARGEST_GROUP, height=1), "b1, a1, c1, d1", 0),
        (taking(height=1), "a1 b1, c1 d1", 1),
        (taking(Goal.GET_STUCK, height=1), "a1 b1, c1 d1", 0),
        (taking(height=1, stars=squares("a1"), extra_moves=True), "a1 b1, c1 d1", 0),
        (moving(Kind.RACE, Goal.GET_HOME, "a1", "d2", target=1), "a1 a2, d2 d1", 1),
        (moving(Kind.CAPTURES, Goal.CAPTURE_SOME, "a1 d1", "b2 d4", target=1), "a1 b2", 0),
    ],
)
def test_the_goal_decides_the_winner(after, rules, moves, winner):
    rewards = after(rules, moves).rewards
    assert (rewards and rewards.index(1)) == winner


def test_every_part_is_drawn_and_gives_a_game_that_ends_and_can_be_clicked(after):
    rng, every = Random(0), drawn(4, set_aside=False) + drawn(4, set_aside=True)
    for rules in every:
        game = Interpreter(rules)
        if not game.moves(game.start):
            continue
        match = after(rules)
        assert not displays.fault(match.rules.display(0), match.legal_moves(), talks=False)
        while match.to_move is not None:
            match.apply(rng.choice(match.legal_moves()))
        assert sorted(match.rewards) == [-1, 1]
    for field, parts in {"goal": Goal, "limit": Limit, "effect": Effect, "shape": Shape}.items():
        assert {getattr(rules, field) for rules in drawn(30, set_aside=True)} >= {*parts}


def test_training_meets_no_part_and_no_recipe_that_is_set_aside():
    def recipes(set_aside):
        return {(r.kind, r.goal, r.limit, r.effect, r.extra_moves) for r in drawn(60, set_aside)}

    trained, tested = recipes(set_aside=False), recipes(set_aside=True)
    assert not trained & tested
    only_tested = {part for each in tested for part in each} - {p for each in trained for p in each}
    assert only_tested == {*generator.PARTS_SET_ASIDE}


def test_only_the_seeds_of_sites_and_suites_deal_what_is_set_aside():
    for seed in (0, 5, 2**32 - 1, seeds.for_training(1), seeds.for_training(2)):
        assert not generator.is_set_aside(dealing.dealt("small", seed))
    for number in range(5):
        seed = suites.seed_of(0, number, "Invented-v0-small")
        assert generator.is_set_aside(dealing.dealt("small", seed))


def test_a_deal_that_runs_out_of_work_takes_a_spare_on_the_right_side(monkeypatch):
    monkeypatch.setattr(dealing, "MOST_WORK", 0)
    for size, set_aside in dealing.SPARES:
        spare = dealing.dealt.__wrapped__(size, ASIDE * set_aside)
        assert spare in dealing.spares(size, set_aside=set_aside)
        assert generator.is_set_aside(spare) == set_aside


def test_every_spare_passes_a_long_vetting():
    for size, set_aside in dealing.SPARES:
        for rules in dealing.spares(size, set_aside=set_aside):
            assert not Vetting(Random(0), size, math.inf, dealing.SPARE_THOROUGHNESS).fault(rules)


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        (taking(height=1), "over too soon"),
        (taking(lengths=(1,)), "One side nearly always wins"),
        (taking(extra_moves=True), "A twist seldom changes play"),
        (taking(limit=Limit.MUST_CAPTURE), "A twist seldom changes play"),
        (rule_set(Kind.LINES, Goal.MAKE_SHAPE, shape=Shape.SQUARE), "goal seldom decides|One side"),
    ],
)
def test_vetting_names_what_is_wrong(rules, fault):
    found = Vetting(Random(0), "small", math.inf).fault(rules)
    assert any(part in found for part in fault.split("|")), found


def test_what_seeds_deal_is_part_of_the_rules_version():
    """Playthroughs hold only three rule sets. If this digest changes, raise the version."""
    dealt = [dealing.dealt(size, seed) for size in generator.SIZES for seed in (1, 2, ASIDE)]
    games = map(Interpreter, dealt + drawn(10, set_aside=False) + drawn(10, set_aside=True))
    texts = "".join(wording.rules_for(0, game) for game in games if game.moves(game.start))
    digest = hashlib.sha256(texts.encode()).hexdigest()[:10]
    assert (catalog.find("Invented").rules_version, digest) == (1, "f65f6aea31")


def test_a_small_games_regret_is_true(after):
    after(taking(height=1))
    env = arena_games.make("Invented-v0-small")
    env.reset(seed=1)
    assert [move for move, regret in env.grades().items() if not regret] == ["[b1 c1]"]
    assert env.bot_reply("strongest") == "[b1 c1]"
