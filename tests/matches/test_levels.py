"""The house's bots at levels: choosing one, and being given the one that fits."""

import re

import pytest
from playwright.sync_api import expect

from agents import house
from agents.models import Player
from arena_games import bots, catalog
from leaderboard import levels
from leaderboard.models import Standing
from matches.matchmaking import fitting_levels, matchmaker, queue
from matches.models import Match, Seat
from matches.pages import level_choices
from matches.pages.forms import PlayForm
from tests.harness.pages import assert_accessible, my_turn, new_page


@pytest.fixture
def opponents(db, new_player):
    """Return the policies that the house seats against a new player who has this rating."""
    house.sync_bots()

    def opponents(game, points=None, tickets=1, **asked):
        player = new_player()
        if points is not None:
            figures = dict.fromkeys(("rating", "low", "high", "cautious"), 0)
            figures |= {"lead": points / 173.7, "lead_margin": 1, "anchored": True, "games": 9}
            Standing.objects.create(player=player, board=game, clean_only=False, **figures)
        for _ in range(tickets):
            queue.enqueue(player, catalog.resolve([game]), at_once=True, **asked)
        matchmaker.make_matches()
        seats = Seat.objects.filter(match__seats__player=player).exclude(player=player)
        return [seat.player.policy for seat in seats.order_by("match")]

    return opponents


def test_the_house_seats_the_level_nearest_to_a_players_rating(opponents):
    nim, three = levels.of_game("Nim-v0"), levels.of_game("ThreePlayerIPD-v0")
    assert opponents("Nim-v0") == opponents("Nim-v0", -200) == ["random"]
    assert opponents("Nim-v0", nim["level-3"] + 20) == ["level-3"]
    assert opponents("Nim-v0", 5000) == [max(nim, key=nim.get)]
    assert opponents("ThreePlayerIPD-v0", three["level-2"]) == ["level-2"] * 2


def test_a_level_plays_only_where_it_exists_and_one_owner_gets_a_share_of_the_searches(
    opponents, monkeypatch
):
    sixth = Player.objects.get(name="House Level 6 Bot")
    plain = next(g for g in catalog.games().values() if g.seats > 1 and len(bots.levels(g)) == 6)
    assert opponents(plain.id, opponent=sixth.pk) == []
    assert "goes up to level 5" in str(PlayForm({"game": plain.id, "opponent": sixth.slug}).errors)

    monkeypatch.setattr(levels, "of_game", lambda game: {"level-5": 800, "level-6": 1000})
    monkeypatch.setattr(fitting_levels, "OWNERS_SEARCHING_MATCHES", 2)
    assert opponents("PigDice-v0", 1000, tickets=3) == ["level-6", "level-6", "level-5"]
    assert Match.objects.filter(rated=True).count() == 3


def test_a_visitor_chooses_a_level_and_is_rated_from_it(new_site, browser):
    site, page = new_site(), new_page(browser)
    page.goto(f"{site.url}/play/")
    page.get_by_label("Opponent").select_option("house-level-3-bot")
    card = page.get_by_role("listitem").filter(has=page.locator('button[value="Nim-v0"]'))
    expect(card).to_contain_text(f"is {levels.of_game('Nim-v0')['level-3']} Elo here")
    assert_accessible(page)
    card.get_by_role("button").click()
    assert my_turn(page)
    page.get_by_text("Resign", exact=True).click()
    page.get_by_role("button", name="Resign and take the loss").click()
    expect(page.locator("#status")).to_contain_text("You played House Level 3 Bot")
    expect(page.locator("#rating")).to_contain_text("above the random bot", timeout=20_000)


def test_the_typical_ratings_of_the_levels_rise():
    labels = [level_choices.label(f"level-{number}", None) for number in range(1, 16)]
    shown = [int(points) for points in re.findall(r"about (\d+) Elo", " ".join(labels))]
    assert len(shown) == 11 and shown == sorted(shown)
