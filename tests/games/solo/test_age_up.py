import itertools

import pytest

from arena_games import catalog
from arena_games.families.age_up import bots as bot
from arena_games.families.age_up import town as economy
from arena_games.families.age_up.town import Town
from arena_games.running_game import RunningGame
from arena_games.steps import Setup, as_prompt, lines_for
from tests.harness.tables import bot_match, bot_reply, table_after

GAME = "AgeUp-v0"


def said(step):
    return as_prompt(lines_for(0, step.messages))


def seen(step, *keys):
    return tuple(step.views["public"][key] for key in keys)


def last_step(game, seed, policy):
    *_, (_, step) = bot_match(game, seed, policies=[policy])
    return step


@pytest.mark.parametrize(
    ("game", "start"),
    [
        ("AgeUp-v0", (200, 150, 8)),
        ("AgeUp-v0-food-poor", (80, 200, 8)),
        ("AgeUp-v0-wood-poor", (300, 40, 8)),
        ("AgeUp-v0-late-start", (120, 120, 6)),
    ],
)
def test_each_scenario_has_its_own_start(game, start):
    food, wood, people = start
    _, step = table_after(game)
    assert seen(step, "food", "wood", "population", "age") == (*start, 1)
    assert seen(step, "summary") == (f"Dark Age, {people} people, {food + wood} stock",)
    assert f"Food {food}, wood {wood}. Population {people}/10" in said(step)


@pytest.mark.parametrize(("horizon", "turns"), [(None, 60), (1, 1), (10, 10), (1000, 1000)])
def test_it_lasts_as_long_as_it_says_even_with_an_invalid_move_every_turn(horizon, turns):
    table = RunningGame(Setup(GAME, catalog.find(GAME).rules_version, 1, 1, horizon))
    assert f"for {turns} turn" in said(table.opening())
    for _ in range(turns):
        assert table.play("Hmm.").to_move == 0
        step = table.play("[wait]")
    assert step.reason == "Time is up: Dark Age, 8 people, 350 stock."


def test_each_order_gets_its_result_and_a_failed_one_is_no_invalid_move():
    _, step = table_after(
        GAME, "[build mill] [build lumber camp] [build castle] [train food] [train wood] [advance]"
    )
    assert not step.invalid
    assert (
        "build mill: built\n"
        "build lumber camp: failed, needs 50 more wood\n"
        "build castle: failed, no such building\n"
        "train food: trained\n"
        "train wood: failed, one villager a turn\n"
        "advance: failed, needs a lumber camp\n"
    ) in said(step)
    assert seen(step, "wood", "population") == (50, 9)


def test_the_population_cap_holds_until_a_house_is_built():
    table, step = table_after(GAME, "[train]", "[train]", "[train]")
    assert "failed, the population cap is 10" in said(step)
    assert seen(step, "population", "food") == (10, 100)
    assert seen(table.play("[build house] [train]"), "population", "cap") == (11, 15)


def test_the_idle_are_sent_first_and_then_the_other_workers():
    table, step = table_after(GAME, "[gather food 5] [gather wood 4]")
    assert seen(step, "workers") == ({"food": 4, "wood": 4, "idle": 0},)
    assert "gather food 99: sent 4" in said(table.play("[gather food 99]"))


def test_advancing_takes_turns_in_which_nobody_is_trained():
    table, _ = table_after(GAME)
    table.rules.town.stock = {"food": 600, "wood": 200}
    step = table.play("[build market] [build mill] [build lumber camp] [advance] [advance]")
    assert "needs a later age" in said(step)
    assert "already advancing" in said(step)
    for _ in range(economy.ADVANCE_TURNS - 1):
        assert seen(step, "age") == (1,)
        step = table.play("[train food]")
    assert seen(step, "summary") == ("Feudal Age, 8 people, 100 stock",)


def test_orders_past_the_limit_are_ignored_in_one_line():
    _, step = table_after(GAME, "[wait] " * 8 + "[train] " * 50)
    assert "50 more ignored" in said(step)
    assert seen(step, "population") == (8,)
    assert len(said(step)) < 500


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("So:\n1. [Train a villager]\n2. [Build a house]", "[train] [build house]"),
        ("[gather 3 wood], [build Lumber_Camp]", "[gather wood 3] [build lumber camp]"),
        ("[wait] [gather gold 2] [advance to Feudal Age]", "[wait] [gather gold 2] [advance]"),
        ("train villager for food", "[train food]"),
    ],
)
def test_orders_are_read_as_people_write_them(reply, action):
    assert table_after(GAME, reply)[1].action == action


def test_luck_follows_the_seed_and_not_the_earlier_orders():
    def gathered(seed, first):
        return said(table_after(GAME, first, "[gather food 8]", seed=seed)[1]).split("Gathered")[1]

    amounts = [gathered(seed, "[wait]").split()[0] for seed in range(8)]
    assert amounts == [gathered(seed, "[gather wood]").split()[0] for seed in range(8)]
    assert len(set(amounts)) > 2


def test_the_score_orders_towns_by_age_then_population_then_stock():
    scores = []
    for age, people, stock in itertools.product(
        range(1, 5), (6, 7, 99, economy.LAST_CAP), (0, 1, 5000, 999_999, 1_000_000)
    ):
        town = Town(stock // 2, stock - stock // 2, people)
        town.age = age
        scores.append(town.score())
    assert scores == sorted(set(scores))
    assert 0 < scores[0] < scores[-1] < 1


def test_invalid_moves_end_the_match_with_the_town_as_it_stands():
    _, step = table_after(GAME, "[train]", "", "[zzz]")
    assert step.fatal
    assert step.rewards == [Town(150, 150, 9).score()]


@pytest.mark.parametrize("game", [game.id for game in catalog.OURS if game.family == "AgeUp"])
def test_the_reference_bot_leaves_the_first_age_and_beats_the_random_one(game):
    for seed in range(8):
        reference = last_step(game, seed, "reference")
        assert reference.views["public"]["age"] >= 2
        assert reference.rewards > last_step(game, seed, "random").rewards


def test_the_reference_bot_gives_no_order_that_fails_and_turns_stay_short():
    table = RunningGame(Setup(GAME, catalog.find(GAME).rules_version, 1, 1, 150))
    step = table.opening()
    while step.to_move is not None:
        step = table.play(bot_reply(table, step, "reference"))
        assert "failed" not in said(step)
        assert len(said(step)) < 450
    assert seen(step, "age", "population") == (len(economy.AGES), economy.LAST_CAP)


def test_the_bot_and_its_advice_have_the_numbers_of_the_rules():
    for name in ("VILLAGER_FOOD", "HOUSE_WOOD", "LAST_CAP", "ADVANCE_TURNS"):
        assert getattr(bot, name) == getattr(economy, name)
    assert f"fewer than {economy.ADVANCE_TURNS} turns" in bot.ADVICE


# Scores of different runs are compared through these bots, so these must never be updated.
@pytest.mark.parametrize(
    ("policy", "digest"), [("random", "024ca61094"), ("reference", "0816ba5972")]
)
def test_a_bot_plays_as_it_always_has(policy, digest):
    assert last_step(GAME, 5, policy).digest.startswith(digest)
