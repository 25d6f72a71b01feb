from pathlib import Path

import textarena
from textarena.envs.registration import ENV_REGISTRY

from arena_games import catalog
from arena_games.game import SKILLS

STOCK_NUMBERS = textarena.api.NAME_TO_ID_DICT | textarena.api.MGC_NAME_TO_ID_DICT


def test_there_are_as_many_families_and_variants_as_the_readme_says():
    families, variants = len({game.family for game in catalog.OURS}), len(catalog.OURS)
    readme = (Path(__file__).parents[2] / "README.md").read_text()

    assert (families, variants) == (104, 250)
    assert f"{families} families of games in {variants} variants" in readme


def test_every_library_id_is_here_or_left_out_with_a_reason():
    for name, spec in ENV_REGISTRY.items():
        game, family = name.removesuffix("-raw"), spec.entry_point.split(".")[2]
        if name.endswith("-raw") and game not in catalog.games():
            assert catalog.LEFT_OUT.get(game) or catalog.LEFT_OUT.get(family), game
    assert not set(catalog.LEFT_OUT) & {name for g in catalog.OURS for name in (g.id, g.family)}


def test_the_stock_clients_numbers_are_ours_and_all_others_are_from_1000():
    assert {game.id: game.number for game in catalog.OURS if game.number < 1000} == STOCK_NUMBERS


def test_the_core_games_are_ranked_have_a_bot_and_lead_their_families():
    assert set(catalog.CORE) == {*STOCK_NUMBERS, "ConnectFour-v0", "KuhnPoker-v0", "Nim-v0"}
    for game in map(catalog.find, catalog.CORE):
        assert game.ranked
        assert "random" in game.bots
        assert catalog.find(game.family) == game


def test_the_balanced_subset_gives_every_skill_real_weight():
    subset = catalog.resolve(["BalancedSubset-v0"])
    assert len(subset) == 10
    assert {game.id for game in subset} <= set(catalog.CORE)
    for skill in SKILLS:
        assert sum(game.skills.get(skill, 0) for game in subset) >= 0.25, skill


def test_each_game_has_a_page_that_says_how_it_differs(client, db):
    listing = client.get("/games/").text
    assert all(f"/games/{game.id}/" in listing for game in catalog.families())
    assert all(client.get(f"/games/{game.id}/").status_code == 200 for game in catalog.OURS)
    assert "Bets and calls go into the pot." in client.get("/games/KuhnPoker-v0/").text
    assert "Nim" in client.get("/games/BalancedSubset-v0/").text
