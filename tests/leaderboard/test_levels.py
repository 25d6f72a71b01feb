"""Elo points above the random bot, and the levels that are held fixed on that scale."""

import math

import pytest
from django.utils.html import strip_tags

from agents import house
from arena_games import catalog
from arena_games.bots import ratings
from leaderboard import levels
from leaderboard.citing import board_file, snapshots
from leaderboard.listing import Listing
from leaderboard.models import Snapshot
from tests.leaderboard.history import board, split

NIM = "Nim-v0"


def test_a_level_ties_its_opponents_to_a_random_bot_that_has_not_played(client, record):
    house.sync_bots()
    split(record, "model", "House Level 4 Bot", 75, 25)
    (model,) = board().values()
    rated = ratings.of_levels(NIM)

    assert model.anchored and not model.provisional
    assert model.elo == pytest.approx(rated["level-4"] + 400 * math.log10(3), abs=10)
    assert (model.elo_high - model.elo_low) / 2 == pytest.approx(79, abs=5)
    page = client.get("/leaderboard/?game=Nim")
    shown = f"{model.elo:.0f} {model.elo_low:.0f} to {model.elo_high:.0f}"
    assert shown in strip_tags(page.text) and f"Level 4 {rated['level-4']}" in strip_tags(page.text)
    assert f'"Elo above the random bot: model {model.elo:.0f}"' in page.text
    assert page.context["chart"].series[0].summary.endswith(f" to {model.elo:.0f}")
    for route in ("standings", "leaderboard"):
        answer = client.get(f"/api/v1/{route}?game=Nim").json()
        assert [item["elo_low"] for item in answer["items"]] == [model.elo_low]
        assert {"name": "Level 4", "elo": rated["level-4"]} in answer["levels"]
    assert f"{rated['level-4']} fixed" in strip_tags(client.get("/players/house-level-4-bot/").text)

    snapshots.compute(snapshots.request(Listing(NIM), {}, model.played_at.date(), "reader").pk)
    (again,) = board_file.read(bytes(Snapshot.objects.get().data)).standings()
    assert again["elo"] == pytest.approx(model.elo)


def test_overall_tells_apart_players_far_above_the_random_bot(record, monkeypatch):
    house.sync_bots()
    monkeypatch.setattr(levels, "of_game", lambda game: {"level-4": 2000, "level-5": 3000})
    for game in (NIM, "Chess-v0"):
        split(record, "strong", "House Level 4 Bot", 10, 10, game=game)
        split(record, "stronger", "House Level 5 Bot", 10, 10, game=game)
    rows = board("overall")
    assert [row.elo for row in rows.values()] == pytest.approx([3000, 2000], abs=40)
    assert rows["strong"].elo_high < rows["stronger"].elo_low


def test_a_board_of_several_games_marks_the_mean_of_their_levels():
    rated = [ratings.of_levels(game.id) for game in catalog.core_games()]
    marks = Listing().marks
    assert dict(marks)["Level 5"] == pytest.approx(sum(each["reference"] for each in rated) / 18)
    assert marks[-1].elo == pytest.approx(sum(each["strongest"] for each in rated) / 18)


def test_a_board_that_no_match_links_to_the_random_bot_says_what_its_zero_is(client, record):
    split(record, "one", "other", 15, 5)
    assert sum(row.elo for row in board().values()) == pytest.approx(0, abs=0.1)
    for path in ("/", "/leaderboard/?game=Nim", "/games/Nim-v0/"):
        page = client.get(path).text
        assert "Elo points above their average" in page and 'class="level"' not in page
