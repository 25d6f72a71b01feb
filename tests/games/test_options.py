"""A game's own options: what is taken, what is refused, and that each one plays at its limits."""

import inspect
import itertools
import pickle
import random
from dataclasses import replace

import numpy
import pytest
import textarena
from textarena.envs.registration import ENV_REGISTRY

import arena_games
from arena_games import bots, catalog, command, engines, options
from arena_games.conformance import playthroughs
from arena_games.conformance.playing import examples
from arena_games.running_game import RunningGame

ADJUSTABLE = [game for game in catalog.OURS if game.adjustable]
FAMILIES = [game for game in catalog.families() if game in ADJUSTABLE]


def judge(prompt):
    return "A" if "X is A" in prompt else "no"


def made(game, seed=1, seats=None, **chosen):
    env = arena_games.make(game, judge=judge, **chosen)
    env.reset(seats, seed)
    return env


def ends_of(option):
    """The lowest value and the highest."""
    match option:
        case options.Switch():
            return False, True
        case options.OneOf(choices=choices):
            return choices[0], choices[-1]
        case options.SomeOf(choices=choices):
            return list(choices[: option.fewest]), list(choices)
        case options.WholeList():
            return [option.lowest] * option.fewest, [option.highest] * option.most
    return option.lowest, option.highest


def is_taken(game, chosen):
    try:
        return bool(game.with_options(chosen))
    except ValueError:
        return False


def near(game, option, end):
    """Options with this one at that end, or as near to it as the others can be made to allow."""
    own, others = game.option_values(), [each for each in game.adjustable if each != option]
    values = [end]
    if isinstance(option, options.Whole):
        values = range(end, own[option.name], 1 if end < own[option.name] else -1)
    for value, count in itertools.product(values, range(3)):
        for some in itertools.combinations(others, count):
            for ends in itertools.product(*map(ends_of, some)):
                chosen = {each.name: end for each, end in zip(some, ends, strict=True)}
                if is_taken(game, chosen | {option.name: value}):
                    return chosen, value
    raise AssertionError(f"{option.name} takes no value near {end}.")


def played_out(env):
    """Play at random to the end, and return how it went. Bots' replies must all be valid."""
    has_bot, rng = "random" in bots.policies(env.game), random.Random(0)
    while not env.done:
        reply = env.bot_reply("random") if has_bot else rng.choice(examples(env.game))
        assert not (env.step(reply)[1]["invalid"] and has_bot), (env.game.chosen, reply)
    rewards, facts = env.close()
    assert all(-1 <= reward <= 1 for reward in rewards.values())
    assert "The cap of" not in facts[0]["reason"], env.game.chosen
    return env.get_messages(), facts, rewards


def try_the_reference_bot_and_grading(env):
    grader = engines.grader_of(env.game)
    for turn in range(2):
        if env.done or "reference" not in bots.policies(env.game):
            return
        if turn and grader and grader.is_installed():
            graded = env.grades() or {}
            assert all(0 <= regret <= 1 for regret in graded.values())
        assert not env.step(env.bot_reply("reference"))[1]["invalid"], env.game.chosen


@pytest.mark.parametrize("game", FAMILIES, ids=lambda game: game.family)
def test_each_option_changes_the_match_and_plays_to_the_end_at_its_limits(game):
    own = game.option_values()
    for option in game.adjustable:
        for end in [each for each in ends_of(option) if each != own[option.name]]:
            others, value = near(game, option, end)
            env = made(game.id, **others, **{option.name: value})
            opening = env.get_messages()
            try_the_reference_bot_and_grading(env.clone())
            story = played_out(pickle.loads(pickle.dumps(env.clone())))
            usual = made(game.id, **others if is_taken(game, others) else {})
            # A number must show from the start. A switch may only change what is dealt or told.
            if opening == usual.get_messages():
                assert isinstance(option, options.Switch | options.SomeOf), option.name
                assert story != played_out(usual), option.name


@pytest.mark.parametrize("family", [game.family for game in FAMILIES])
def test_a_variants_own_values_give_its_recorded_playthrough(family):
    variants = [game for game in ADJUSTABLE if game.family == family]
    for game in variants:
        values = game.option_values()
        assert game.with_options(values) is game
        if game.fit_options:
            game.fit_options(values)
    # That is a short cut. Here the rules really are given the values.
    game = variants[0]
    setup, steps = playthroughs.recorded(game)[0]
    running = RunningGame(setup, game=replace(game, options=game.options | game.option_values()))
    assert playthroughs.as_recorded(running.opening()) == steps[0]
    for step in steps[1:30]:
        assert playthroughs.as_recorded(playthroughs.replay(running, step)) == step


def test_other_options_do_not_leak_into_the_catalogs_game():
    piles = [1, 2]
    env = made("Nim-v0", piles=piles)
    piles.append(9)
    env.reset()
    assert env.grades() == {"[0 1]": 1, "[1 1]": 0, "[1 2]": 1}
    assert (
        made("Nim-v0").view()["piles"] == catalog.find("Nim").option_values()["piles"] == [3, 4, 5]
    )


def test_values_may_be_numpys_or_whole_floats():
    assert made("Nim", piles=numpy.array([2, 1])).view()["piles"] == [2, 1]
    assert made("Nim", piles=(numpy.int64(2), 1.0)).legal_moves() == ["[0 1]", "[0 2]", "[1 1]"]


@pytest.mark.parametrize(
    ("game", "chosen", "why"),
    [
        ("Nim", {"pile": [1]}, "Nim-v0: There is no option 'pile'. Did you mean 'piles'. Its opt"),
        ("Nim", {"oponent": "random"}, "Did you mean 'opponent'"),
        ("Nim", {"num_players": 2}, r"num_players is for reset\(\)"),
        ("TicTacToe", {"size": 4}, "It has no options of its own"),
        ("Nim", {"piles": []}, "piles must be a list of 1 to 10 whole numbers from 1 to 100"),
        ("Nim", {"piles": "12"}, "piles must be"),
        ("Nim", {"piles": [1, 0]}, "piles must be"),
        ("KuhnPoker", {"max_rounds": True}, "a whole number from 1 to 30, not True"),
        ("KuhnPoker", {"max_rounds": 2.5}, "not 2.5"),
        ("KuhnPoker", {"max_rounds": float("nan")}, "not nan"),
        ("KuhnPoker", {"max_rounds": None}, "not None"),
        ("Othello", {"board_size": 5}, "an even number"),
        ("Wordle", {"hardcore": "no"}, "True or False"),
        ("Golf", {"num_cards": 7}, "one of 6, 9, 12"),
        ("Bandit", {"buttons": ["red", "red"]}, "each once"),
        ("Minesweeper", {"rows": 4, "cols": 4}, "With 16 cells, num_mines must be at most 7"),
        ("GuessTheNumber", {"min_number": 20}, "min_number must be below max_number"),
        ("TowerOfHanoi", {"num_disks": 5}, "max_turns must be at least 31"),
    ],
)
def test_a_bad_option_is_refused_by_make_with_its_cause(game, chosen, why):
    with pytest.raises(ValueError, match=why):
        arena_games.make(game, **chosen)


def test_no_game_may_take_a_name_of_makes_own():
    parameters = inspect.signature(arena_games.make).parameters
    assert {*parameters} - {"options"} == {*options.OPTIONS_OF_MAKE}
    with pytest.raises(ValueError, match="cannot call an option prompt"):
        replace(catalog.find("Nim"), adjustable=[options.Switch("prompt", "Whether it prompts")])


def test_a_longer_game_is_not_cut_short_by_its_variants_cap():
    env = made("Nim", piles=[99])
    while not env.done:
        env.step("[0 1]")
    assert len(env.actions) > catalog.find("Nim").turn_cap
    assert env.close()[0] == {0: 1, 1: -1}


def test_values_too_large_for_the_solver_leave_no_grades_and_say_why():
    assert made("PigDice", winning_score=300).grades() is None
    with pytest.raises(ValueError, match="winning_score up to 100"):
        arena_games.make("PigDice", opponent="level-6", winning_score=300)
    assert made("PigDice-v0-500", winning_score=10, max_turns=20).grades()["[roll]"] == 0


def test_the_entry_follows_its_options():
    with pytest.raises(ValueError, match="takes 2, 3, 4 players"):
        made("Snake", seats=5, width=4, height=4, num_apples=1)
    assert made("MarketEntryGame", market_capacity=5).num_players == 6
    assert "[cat]" in made("Wordle", word_length=3).get_observation()[1]
    assert "over 30 moves" in made("PigDice", max_turns=30).get_observation()[1]


def test_the_rules_lists_and_reasons_that_assumed_a_variant_follow_the_options():
    env = made("Mastermind", code_length=2, num_numbers=2, duplicate_numbers=True)
    assert env.legal_moves() == ["[1 1]", "[1 2]", "[2 1]", "[2 2]"]
    grades = made("GuessTheNumber", max_number=511, max_turns=9).grades()
    assert min(grades, key=grades.get) == "[256]"
    assert "(4)" in played_out(made("Codenames", max_turns=4))[1][0]["reason"]
    assert "30 tokens kept = 45.0" in made("PublicGoodsGame", endowment=40).get_observation()[1]
    assert (
        "If 4 players enter (over"
        in made("MarketEntryGame", market_capacity=3).get_observation()[1]
    )


@pytest.mark.parametrize("suffix", ["", "-train", "-raw"])
def test_the_librarys_make_takes_them_after_register(suffix):
    before = dict(ENV_REGISTRY)
    try:
        arena_games.register()
        env = textarena.make(f"Nim-v0{suffix}", piles=[1, 2])
    finally:
        ENV_REGISTRY.clear()
        ENV_REGISTRY.update(before)
    env.reset(num_players=2)
    assert "pile 1: 2" in str(env.get_observation()[1])


def test_a_batch_and_a_data_set_take_them_and_baselines_keep_them_apart():
    batch = arena_games.make_batch([("Nim", {"piles": [1]}), ("Nim", {"piles": [1, 1]})], size=2)
    ended = batch.play(lambda turns: [turn.legal_moves[0] for turn in turns], [0, 1])
    baselines, firsts = arena_games.RoleBaselines(), [match.trajectories[0] for match in ended]
    assert [each.options for each in firsts] == [{"piles": [1]}, {"piles": [1, 1]}]
    assert [baselines.advantage(each) for each in firsts] == [1, -1]
    rows = arena_games.demonstrations("Nim", 1, piles=[1, 2])
    assert rows[0]["completion"][0]["content"] == "[1 1]"


def test_taboos_smallest_category_has_the_cards_that_its_limit_allows():
    taboo = catalog.find("Taboo")
    for category in taboo.adjustable[0].choices:
        made(taboo.id, categories=[category], max_rounds=12, max_attempts_per_player=7)
    assert not is_taken(taboo, {"max_rounds": 10, "max_attempts_per_player": 9})


def test_the_command_says_which_options_each_game_has(monkeypatch, capsys):
    def said(*names):
        monkeypatch.setattr("sys.argv", ["arena-games", "options", *names])
        command.main()
        return capsys.readouterr().out

    assert {"Nim-v0: piles", "TicTacToe-v0: none"} <= {*said().splitlines()}
    assert "piles=[4, 2, 3, 7]  The size of each pile: a list of 1 to 10" in said("Nim-v0-medium")
    assert said("TicTacToe") == "TicTacToe-v0 has no options.\n"
    with pytest.raises(SystemExit, match="Unknown game 'Nimm'"):
        said("Nimm")
