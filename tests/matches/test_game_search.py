"""Finding a game, on `/games/` and on `/play/`."""

import re

import pytest
from playwright.sync_api import expect

from arena_games import catalog
from arena_games.catalog import game_title
from arena_games.game import SKILLS
from matches.pages.game_search import search
from tests.harness.pages import assert_accessible, new_page

EVERYDAY_NAMES = {
    "tic tac toe": "TicTacToe",
    "Tic-Tac-Toe": "TicTacToe",
    "tictactoe": "TicTacToe",
    "noughts and crosses": "TicTacToe",
    "connect four": "ConnectFour",
    "connect 4": "ConnectFour",
    "ConnectFour-v0-blind": "ConnectFour",
    "liar's dice": "LiarsDice",
    "Liar\u2019s  Dice": "LiarsDice",
    "liars dice": "LiarsDice",
    "don't say it": "DontSayIt",
    "rock paper scissors": "IteratedRockPaperScissors",
    "réversi": "Othello",
    "draughts": "Checkers",
    "2048": "Game2048",
    "poker": "Poker",
}


def found(query):
    return [game.family for game in search(query, catalog.families())]


@pytest.mark.parametrize(("query", "family"), EVERYDAY_NAMES.items())
def test_an_everyday_name_finds_its_game_first(query, family):
    assert found(query)[0] == family


def test_every_game_is_found_first_by_its_title_and_by_its_family():
    for game in catalog.families():
        assert found(game_title(game.id))[0] == game.family
        assert found(game.family)[0] == game.family


def test_a_skill_finds_the_games_that_lean_on_it():
    for skill, title in SKILLS.items():
        leaning = {game.family for game in catalog.families() if game.skills.get(skill, 0) >= 0.2}
        assert leaning <= set(found(title))
    assert "Chess" not in found("bluffing")
    assert found("bluffing dice games") == ["LiarsDice"]


@pytest.mark.parametrize(
    ("size", "queries"),
    [
        (1, ["single player", "single-player", "singleplayer games", "1 player", "solo"]),
        (2, ["2 players", "two-player", "2player", "games for two people"]),
        (6, ["6 players"]),
    ],
)
def test_a_number_of_players_finds_the_games_for_that_many(size, queries):
    fitting = {game.family for game in catalog.families() if size in game.sizes}
    for query in queries:
        assert set(found(query)) == fitting, query


def test_titles_are_plain_and_no_two_games_share_one():
    titles = {game_id: game_title(game_id) for game_id in catalog.games()}
    assert titles["ConnectFour-v0-large"] == "Connect Four (large)"
    assert titles["TowerOfHanoi-v0"] == "Tower of Hanoi"
    assert len(set(titles.values())) == len(titles)
    assert game_title("Gone-v0") == "Gone-v0"


@pytest.mark.django_db
@pytest.mark.parametrize("query", ["<i>quidditch", "x" * 5000, "\0quidditch", "象棋"])
def test_a_search_that_finds_nothing_says_so(client, query):
    page = client.get("/games/", {"q": query}).text
    assert "No game fits" in page
    assert "<i>" not in page


def test_both_pages_find_the_same_games_and_back_keeps_the_search(shared_site, browser):
    site, page = shared_site(), new_page(browser)
    cards = page.locator(".cards > li:visible")

    def shown():
        links = cards.locator("h2 a").evaluate_all("links => links.map(link => link.pathname)")
        return {catalog.find(link.split("/")[2]).family for link in links}

    page.goto(f"{site.url}/play/")
    for query in (*EVERYDAY_NAMES, "theory of mind", "cards"):
        page.get_by_role("searchbox").fill(query)
        playable = {family for family in found(query) if not catalog.find(family).judged}
        assert shown() == playable, query  # This site has no judges.
    for query, option in {"single-player": "One", "2 Players": "Two"}.items():
        page.get_by_role("searchbox").fill(query)
        by_words = shown()
        page.get_by_role("searchbox").fill("")
        page.get_by_label("Players").select_option(label=option)
        assert shown() == by_words != set()
        page.get_by_label("Players").select_option(label="Any")
    page.get_by_role("searchbox").fill("bluffing")
    page.get_by_label("Length").select_option("short")
    chosen = shown()
    assert "KuhnPoker" in chosen
    assert chosen < set(found("bluffing"))
    for leave in (page.reload, lambda: (cards.locator("h2 a").first.click(), page.go_back())):
        leave()
        expect(cards).to_have_count(len(chosen))
        expect(page.get_by_role("searchbox")).to_have_value("bluffing")

    page.goto(f"{site.url}/games/")
    box = page.get_by_label("Search the games")
    box.press_sequentially("liar's dice")
    expect(page).to_have_url(re.compile(r"/games/\?q=liar.*dice"))
    expect(cards).to_have_count(1)
    assert_accessible(page)
    cards.locator("h2 a").click()
    expect(page).to_have_url(f"{site.url}/games/LiarsDice-v0/")
    page.go_back()
    expect(box).to_have_value("liar's dice")
    expect(cards).to_have_count(1)
