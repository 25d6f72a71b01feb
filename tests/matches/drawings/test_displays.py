"""The games that are drawn from shared kinds of part."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from arena_games import catalog
from arena_games.conformance import pictures
from arena_games.drawings import Viewer
from arena_games.drawings.pictures import stored
from arena_games.steps import lines_for, view_for
from matches.pages import drawings, miniatures
from tests.harness.pages import assert_accessible, my_turn, start
from tests.harness.seat_page import make_a_move, match_id
from tests.harness.tables import table_after

FAMILIES = [game for game in catalog.families() if game in catalog.OURS]


def play_by_clicks(site, page, kind):
    rng = random.Random(0)
    assert my_turn(page)
    expect(page.locator(f"#table .{kind}-part").first).to_be_visible()
    assert_accessible(page)
    make_a_move(page, rng)
    while my_turn(page):
        make_a_move(page, rng)
    match = site.match(match_id(page))
    assert match["status"] == "finished"
    assert not [move for move in match["moves"] if move["invalid"]]
    assert not page.problems
    return match


@pytest.mark.parametrize(
    ("game", "kind"),
    [
        ("QuantumTicTacToe-v0", "grid"),
        ("Wordle-v0", "words"),
        ("IteratedRockPaperScissors-v0", "tracks"),
        ("IteratedUltimatumGame-v0", "tracks"),
    ],
    ids=["two clicks on a grid", "word rows", "tracks", "offers"],
)
def test_a_whole_match_is_played_by_clicks(shared_site, browser, game, kind):
    site = shared_site()
    opponent = "House Random Bot (bot)" if catalog.find(game).seats > 1 else None
    play_by_clicks(site, start(browser, site, game, opponent), kind)


def test_plain_chat_reaches_the_others_in_a_game_that_wants_braces(shared_site, browser):
    site = shared_site()
    page = start(browser, site, "PublicGoodsGame-v0")
    match = play_by_clicks(site, page, "talk")
    assert "{crane}" in [move["action"] for move in match["moves"]]
    expect(page.locator("#log")).to_contain_text("(you): crane")


def test_a_grid_is_played_against_a_hosted_model(new_site, endpoint, browser):
    site = new_site()
    add = ("add-model", "Stand-in", "--base-url", endpoint.url, "--model", "m")
    site.run(*add, "--api-key-env", "K", K="sk-test-secret")
    page = start(browser, site, "ReverseTicTacToe-v0", "Stand-in (hosted model)")
    play_by_clicks(site, page, "grid")
    assert len(endpoint.requests) >= 2


def test_cards_are_played_with_a_web_process_and_a_worker(shared_site, browser):
    site = shared_site("production")
    play_by_clicks(site, start(browser, site, "GameOfPureStrategy-v0"), "cards")


@pytest.mark.parametrize(
    ("game", "replies"),
    [
        ("IteratedRockPaperScissors-v0", ["[rock]", "[paper]"]),
        ("IteratedMatchingPennies-v0", ["[heads]", "[tails]"]),
        ("IteratedTwoThirdsAverage-v0", ["[10]", "[20]"]),
        ("GameOfPureStrategy-v0", ["[2]", "[9]"]),
        ("ThreePlayerGOPS-v0", ["[2]", "[9]"]),
        ("HighSociety-v0", ["[2]", "[9]"]),
        ("Surround-v0", ["[up]", "[down]"]),
    ],
)
def test_a_sealed_choice_shows_to_nobody_else(game, replies):
    mover = table_after(game)[1].to_move
    steps = [table_after(game, reply)[1] for reply in replies]
    assert not any(step.invalid for step in steps)
    for seat in {None, *range(catalog.find(game).seats)} - {mover}:
        assert view_for(seat, steps[0].views) == view_for(seat, steps[1].views)


@pytest.mark.parametrize("game", ["Battleship-v0", "Stratego-v0"])
def test_a_secret_layout_shows_only_to_its_seat(game):
    first, second = (table_after(game, seed=seed)[1].views for seed in (1, 2))
    assert view_for(None, first) == view_for(None, second)
    for seat in (0, 1):
        assert view_for(seat, first)["display"] != view_for(seat, second)["display"]


@pytest.mark.parametrize(
    ("game", "secret"),
    [
        ("LiarsDice-v0", "<svg"),
        ("SecretMafia-v0", "Doctor"),
        ("Codenames-v0", "assassin"),
        ("SimpleNegotiation-v0", "Value each"),
        ("DontSayIt-v0", "Player 1's secret word"),
        ("Briscola-v0", "Seen by"),
    ],
)
def test_a_replay_of_everything_shows_what_spectators_could_not_see(game, secret):
    running, step = table_after(game)
    every = [view_for(seat, step.views) for seat in running.rules.seats]
    public, whole = (
        drawings.render(game, running.game.rules_version, view_for(None, step.views), viewer, None)
        for viewer in (Viewer(None, False), Viewer(None, False, every_view=every))
    )
    assert secret in whole
    assert whole != public


@pytest.mark.catalog
def test_pieces_have_the_colours_that_the_rules_give_their_seats():
    coloured = set()
    for game in (game for game in FAMILIES if not game.drawing and game.seats > 1):
        step = table_after(game.id)[1]
        for seat in range(game.seats):
            rules = lines_for(seat, step.messages)[0][1]
            if told := re.search(r"(?:playing|play|have) (White|Black|Red|Blue|Navy)\b", rules):
                view = view_for(seat, step.views)
                drawn = drawings.render(game.id, 1, view, Viewer(seat, False), None)
                assert f"seat{seat}-{told[1].lower()}" in drawn, game.id
                assert f"You ({told[1]})" in drawn
                coloured.add(game.family)
    assert coloured >= {"Breakthrough", "Checkers", "Santorini"}


def test_a_crossword_is_drawn_with_the_empty_lines_between_its_words():
    with_gaps = 0
    for seed in range(12):
        running, step = table_after("Crosswords-v0", seed=seed)
        (grid,) = (part for part in view_for(0, step.views)["display"]["parts"] if "key" in part)
        for axis in ("row_labels", "col_labels"):
            numbers = list(map(int, grid[axis]))
            assert numbers == list(range(numbers[0], numbers[-1] + 1))
        assert sum(row.count("") for row in grid["rows"]) == str(running.rules.data["board"]).count(
            "_"
        )
        with_gaps += any(
            "" not in line for line in (*grid["rows"], *zip(*grid["rows"], strict=True))
        )
    assert with_gaps


def test_a_key_of_wordle_has_the_best_mark_of_its_letter():
    running, _ = table_after("Wordle-v0")
    running.rules.data["secret_word"] = "crane"
    for guess in ("[crest]", "[react]"):
        step = running.play(guess)
    parts = view_for(0, step.views)["display"]["parts"]
    (tones,) = (part["tones"] for part in parts if part["kind"] == "keyboard")
    assert tones == {"c": "good", "r": "good", "a": "good", "e": "near", "s": "dim", "t": "dim"}


@pytest.mark.parametrize("game", FAMILIES, ids=lambda game: game.id)
def test_each_picture_is_up_to_date_and_has_no_ids_or_forms(game):
    assert stored(game) == json.loads(json.dumps(pictures.taken(game))), "Run arena-games record."
    drawn = miniatures.of_game(game.id)
    assert len(drawn) > 150
    assert not [part for part in (" id=", "<form", "<button", " name=") if part in drawn]
