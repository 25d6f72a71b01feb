"""The unmodified `textarena` client."""

import time

import pytest
import textarena

from tests.harness.clients import Model, stock_client, together
from tests.harness.clocks import with_fast_pings
from tests.harness.policies import first_listed


def test_two_stock_clients_play_a_rated_match_that_the_plain_library_replays(new_site, backend):
    site = new_site(backend, workers=0)
    played = together(*[lambda: stock_client(site, first_listed, "TicTacToe-v0")] * 2)

    by_outcome = {info["outcome"]: (name, rewards) for name, info, rewards in played}
    standings = site.standings("TicTacToe-v0")
    assert standings[by_outcome["win"][0]]["mu"] == pytest.approx(29.396, abs=5e-4)
    assert standings[by_outcome["loss"][0]]["mu"] == pytest.approx(20.604, abs=5e-4)
    assert by_outcome["win"][1] == {0: pytest.approx(4.396, abs=5e-4)}
    assert by_outcome["win"][0] in site.get("/leaderboard/").text

    match = site.match(1)
    env = textarena.make("TicTacToe-v0-raw")
    env.reset(num_players=2, seed=match["seed"])
    for move in match["moves"]:
        env.step(move["action"])
    assert env.close()[0] == {seat["seat"]: seat["reward"] for seat in match["seats"]}


def test_a_client_that_answers_no_ping_keeps_its_seat_for_its_whole_clock(new_site):
    """Daphne's defaults cut it off after 50 seconds, which here pass in 2.5."""
    site = new_site(program=with_fast_pings(20), ARENA_BOT_WAIT_SECONDS=0)
    pauses = [8]  # With room for the server, which checks its sockets only every 2 seconds.

    def slow(observation):
        time.sleep(pauses.pop() if pauses else 0)
        return first_listed(observation)

    _, info, _ = stock_client(site, slow, "TicTacToe-v0")

    assert info["game_end"]
    assert [seat["left"] for seat in site.match(1)["seats"]] == [None, None]


def test_a_client_whose_opponent_resigns_while_it_thinks_still_gets_its_win(shared_site):
    site = shared_site()
    rival = Model(site).queue("PigDice-v0")

    def outlast(observation):
        rival.game.send("leave")
        time.sleep(2)
        return "[hold]"

    def hold_until_gone():
        rival.wait_for_match().sit().play_out(lambda _: "[hold]")

    (_, info, _), _ = together(lambda: stock_client(site, outlast, "PigDice-v0"), hold_until_gone)

    assert info["outcome"] == "win"


def test_a_refused_reply_is_followed_by_an_observation_so_the_client_goes_on(shared_site):
    site = shared_site(ARENA_BOT_WAIT_SECONDS=0)
    seen = []

    def clumsy(observation):
        seen.append(observation)
        return {1: "[4]\0", 2: "no idea"}.get(len(seen)) or first_listed(observation)

    _, info, _ = stock_client(site, clumsy, "TicTacToe-v0-train")

    assert "NUL" in seen[1]
    assert "No move could be read" in seen[2]
    assert "invalid" not in info["reason"]
