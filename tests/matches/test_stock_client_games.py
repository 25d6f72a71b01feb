"""The unmodified client, with its own wrappers, in every game that it knows."""

import json
import sqlite3
from contextlib import closing

import pytest
import textarena

from arena_games import bots, catalog
from arena_games.steps import view_for
from tests.harness.clients import Model, stock_client, together

LATEST_VIEW = """
    SELECT match.game, seat.number, move.views FROM agents_player player
    JOIN matches_seat seat ON seat.player_id = player.id
    JOIN matches_match match ON match.id = seat.match_id
    JOIN matches_move move ON move.match_id = match.id
    WHERE player.name = ? ORDER BY move.id DESC LIMIT 1
"""


def play_as_a_bot(site, name, **game):
    """The agent takes its seat's view from the database, so that it can always move validly."""

    def agent(observation):
        assert observation.strip()
        with closing(sqlite3.connect(site.folder / "arena.sqlite3")) as database:
            game, seat, views = database.execute(LATEST_VIEW, [name]).fetchone()
        view = view_for(seat, json.loads(views))
        return bots.reply(catalog.find(game), "random", view, len(observation), 0)

    for _ in range(12):
        try:
            return stock_client(site, agent, name=name, **game)[1]
        except RuntimeError as error:  # It raises if it is killed before its first turn.
            assert "No valid observation" in str(error)
    raise AssertionError("It never had a turn.")


@pytest.mark.timeout(400)
def test_it_finishes_a_match_in_each_of_its_games_and_both_mindgames_tracks(new_site):
    site = new_site(ARENA_BOT_WAIT_SECONDS=0)
    games = [game for game in textarena.api.NAME_TO_ID_DICT if game != "SecretMafia-v0"]
    infos = together(*[lambda g=game: play_as_a_bot(site, f"for-{g}", game=g) for game in games])
    infos.append(play_as_a_bot(site, "for-mafia", track="Social Detection"))
    generalization = {"Codenames-v0", "ColonelBlotto-v0", "ThreePlayerIPD-v0"}
    while not all(site.standings(game) for game in generalization):
        assert len(infos) < 60
        infos += together(
            *[
                lambda n=n: play_as_a_bot(site, f"general-{n}", track="Generalization")
                for n in range(3)
            ]
        )

    assert all(info["game_end"] for info in infos)
    with closing(sqlite3.connect(site.folder / "arena.sqlite3")) as database:
        played = database.execute("SELECT game FROM matches_match WHERE status = 'finished'")
        assert {game for (game,) in played} == {*games, "SecretMafia-v0", *generalization}
        assert not database.execute("SELECT reply FROM matches_move WHERE invalid != ''").fetchall()


def test_the_balanced_subset_can_be_queued_for_and_a_solo_game_starts_at_once(shared_site):
    site = shared_site()
    models = [Model(site).queue("BalancedSubset-v0") for _ in range(2)]
    assert models[0].wait_for_match().found["env_id"] in catalog.BALANCED_SUBSET

    solo = Model(site).queue("GuessTheNumber").wait_for_match().sit()
    assert solo.play_out(lambda _: "No idea.")["outcome"] == "loss"
