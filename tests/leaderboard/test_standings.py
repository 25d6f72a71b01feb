import json
import random

import pytest

from leaderboard import rebuilding
from leaderboard.maths import strengths
from leaderboard.models import GameSummary, PlayerSummary, Rating, Result
from leaderboard.standings.refreshing import refresh
from tests.harness.clients import seated
from tests.harness.services import eventually
from tests.leaderboard.history import board, split


def test_the_clean_rating_drops_gifts_and_keeps_ones_own_errors(record):
    for name in ("lucky", "clumsy", "plain"):
        split(record, name, "yardstick", 10, 10)
    for _ in range(30):
        record("lucky", "clumsy", at_fault=["clumsy"], swap=True)

    full, clean = board(), board(clean=True)
    assert full["lucky"].rating > full["plain"].rating + 0.5
    assert clean["lucky"].rating == pytest.approx(clean["plain"].rating, abs=0.01)
    assert clean["clumsy"].rating < clean["plain"].rating - 1
    assert (full["lucky"].errors_witnessed, full["clumsy"].errors_caused) == (30, 30)
    assert (clean["lucky"].games, clean["lucky"].wins, clean["clumsy"].losses) == (20, 10, 40)
    assert GameSummary.objects.get().error_share == pytest.approx(1 / 3)


def test_one_game_cannot_carry_a_player_up_a_combined_board(record):
    for game in ("Nim-v0", "Chess-v0", "Poker-v0", "ConnectFour-v0"):
        split(record, "all-rounder", "yardstick", 12, 8, game=game)
    split(record, "specialist", "yardstick", 200, 0)

    for name in ("overall", "BalancedSubset-v0", "skill:planning"):
        rows = board(name)
        assert rows["specialist"].provisional
        assert next(iter(rows)) == "all-rounder"
    assert "specialist" not in board("skill:bluffing")


def test_players_with_no_chain_of_matches_are_flagged(record, client):
    split(record, "a", "b", 2, 1)
    split(record, "b", "c", 2, 1)
    split(record, "x", "y", 50, 1)
    assert {name for name, row in board().items() if not row.connected} == {"x", "y"}
    assert client.get("/leaderboard/?game=Nim&rating=history").text.count("not linked") == 2


def test_people_stand_alone_and_together_as_humanity(record):
    split(record, "person 1", "model", 15, 5)
    split(record, "person 2", "model", 9, 11)

    rows = board()
    assert rows["person 2"].rating < rows["Humanity"].rating < rows["person 1"].rating
    assert rows["Humanity"].rating - rows["model"].rating == pytest.approx(0.4, abs=0.1)
    live = {rating.name: rating for rating in Rating.objects.standings("Nim-v0")}
    assert (live["Humanity"].wins, live["Humanity"].losses) == (24, 16)
    assert live["Humanity"].mu == pytest.approx((live["person 1"].mu + live["person 2"].mu) / 2)
    assert PlayerSummary.objects.get(player__name="Humanity").rivals == [
        [live["model"].player_id, 24, 0, 16]
    ]


def test_past_the_size_of_the_core_the_rarest_players_move_nobody(record, monkeypatch):
    monkeypatch.setattr(strengths, "CORE_PLAYERS", 2)
    split(record, "a", "b", 10, 10)
    for name in "cde":
        record("a", name)
    rows = board()
    assert rows["c"].rating < rows["b"].rating == pytest.approx(rows["a"].rating, abs=0.01)


def test_a_solo_game_has_a_mean_score_whose_interval_narrows(record):
    widths = []
    for _ in range(3):
        for score in (0.2, 0.6) * 5:
            record("solver", game="Wordle-v0", reward=score)
        rating = Rating.objects.get()
        assert rating.low < rating.rating == pytest.approx(0.4)
        widths.append(rating.high - rating.low)
    assert widths == sorted(set(widths), reverse=True)
    shown = board("Wordle-v0")["solver"]
    assert (shown.rating, shown.low) == pytest.approx((rating.rating, rating.low))
    assert board("overall") == {}


def test_a_struck_match_leaves_the_standings(record):
    match = record("person", "b")
    assert set(board()) == {"person", "b", "Humanity"}
    rebuilding.strike(match)
    assert (board(), board("overall"), PlayerSummary.objects.count()) == ({}, {}, 0)


def test_rerating_gives_the_live_numbers_and_mends_damage(record):
    rng = random.Random(0)
    for _ in range(60):
        record(
            *rng.sample(["a", "b", "c", "d", "person"], rng.choice([2, 3, 5])), seconds=rng.random()
        )
    refresh()

    def snapshot():
        ratings = Rating.objects.order_by("player").values_list(
            "mu", "sigma", "cautious", *Rating.SUMS
        )
        return list(ratings), list(Result.objects.order_by("id").values())

    live = snapshot()
    assert rebuilding.rerate("Nim-v0") == 0
    Rating.objects.filter(player__name="a").update(mu=99, wins=0)
    Rating.objects.filter(player__name="b").delete()
    Result.objects.update(mu=0, mu_before=0)
    assert rebuilding.rerate("Nim-v0") == 2
    assert snapshot() == live


def test_a_running_site_refreshes_by_itself_and_rerate_changes_nothing(new_site, backend):
    site = new_site(backend)
    loser, winner = seated(site, "Nim-v0")
    loser.move("Pass.")
    loser.game.expect("observation")
    loser.move("Pass.")
    winner.game.expect("game_over")

    path = "/api/v1/standings?board=overall"
    first, second = eventually(lambda: site.get(path).json()["items"])
    assert (first["name"], first["errors_witnessed"]) == (winner.name, 1)
    assert (second["error_rate"], second["errors_caused"]) == (1, 1)
    assert "Ratings that changed: 0." in site.run("rerate").stdout


def test_rate_reads_our_own_export(new_site, tmp_path):
    site = new_site()
    loser, winner = seated(site, "Nim-v0")
    loser.game.send("leave")
    winner.game.expect("game_over")
    site.run("export", "--output", tmp_path / "results.csv")
    ratings = json.loads(site.run("rate", tmp_path / "results.csv", "--json").stdout)["ratings"]
    assert [each["name"] for each in ratings] == [winner.name, loser.name]


def test_a_long_fit_runs_in_a_process_of_its_own(new_site, backend):
    site = new_site(backend, workers=0)
    loser, winner = seated(site, "Nim-v0")
    loser.game.send("leave")
    winner.game.expect("game_over")
    site.web.stop()
    script = """
from arena_lib import child_process
from leaderboard.standings import refreshing
GameSummary.objects.all().delete()
refreshing.refresh = None
child_process.run(child_process.MANY_RESULTS, "leaderboard.standings.refreshing.refresh")
print(GameSummary.objects.get().matches)
"""
    assert site.run("shell", "-v0", "-c", script).stdout == "1\n"
