"""The drawings of the games of cards, words and talk."""

import random
import re

import pytest
from playwright.sync_api import expect

from arena_games import catalog
from arena_games.drawings import Viewer
from arena_games.families.spelling_bee.bots import any_short_word
from arena_games.steps import view_for
from matches.pages import drawings
from tests.harness.pages import assert_accessible, my_turn, start
from tests.harness.tables import bot_match, drawn_with, table_after

VARIANTS = [(game.id, game.seats) for game in drawn_with("hands")]


def click_first(page, *selectors):
    """The first of these that the drawing has."""
    next(found for each in selectors if (found := page.locator(each)).count()).first.click()


def say(page):
    page.fill("#t-speech", "<b>Good day</b> [all]")
    page.click("#t-say")


def kuhn_poker(page, moves):
    click_first(page, "#t-bet", "#t-call")


def poker(page, moves):
    if moves == 0 and page.locator("#t-total").count():
        page.fill("#t-total", page.get_attribute("#t-total", "min"))
        page.click("#t-bet")
    else:
        click_first(page, *["#t-size-1"] * (moves > 3), "#t-call", "#t-check")


def colonel_blotto(page, moves):
    for field, units in zip("ABC", ("11", "9", ""), strict=True):
        page.fill(f"#t-units-{field}", units)
    page.click("#t-deploy")


def spelling_bee(page, moves):
    if moves:
        expect(page.locator("#t-give-up")).to_be_hidden()
        page.get_by_text("Give up", exact=True).click()
        page.click("#t-give-up")
        return
    letters = page.locator(".letters li").all_text_contents()
    played = page.locator("#table .place > span:not(:has(.quiet))").all_text_contents()
    least = int(page.get_attribute("#t-word", "minlength"))
    view = {"letters": letters, "words": played, "min_length": least}
    page.fill("#t-word", any_short_word(view, random.Random(1)).strip("[]"))
    page.click("#t-play")


def codenames(page, moves):
    if page.locator("#t-clue").count():
        page.fill("#t-clue", "qzxj")
        page.fill("#t-number", "3")
        page.click("#t-give-clue")
    else:
        click_first(page, ".codewords button" if moves else "#t-pass")


def negotiation(page, moves):
    if moves % 2 and page.locator("#t-deny").count():
        click_first(page, "#t-accept", "#t-deny")
        return
    page.locator('[id^="t-give-"]:not([max="0"])').first.fill("1")
    page.fill("#t-get-Ore", "2")
    page.fill("#t-speech", "A fair price")
    page.click("#t-offer")


def dilemma(page, moves):
    if page.locator("#t-say").count():
        say(page)
        return
    page.get_by_label("Cooperate").first.check()
    page.get_by_label("Defect").last.check()
    page.click("#t-decide")


def mafia(page, moves):
    if page.locator("#t-say").count():
        say(page)
        return
    if page.locator("#t-speech").count():
        page.fill("#t-speech", "Not [0]")
    click_first(page, ".village button")


PLAYS = {
    "KuhnPoker-v0": kuhn_poker,
    "Poker-v0": poker,
    "ColonelBlotto-v0": colonel_blotto,
    "SpellingBee-v0": spelling_bee,
    "DontSayIt-v0": lambda page, moves: say(page),
    "Codenames-v0": codenames,
    "SimpleNegotiation-v0": negotiation,
    "ThreePlayerIPD-v0": dilemma,
    "SecretMafia-v0": mafia,
}


@pytest.mark.parametrize("game", PLAYS)
def test_a_whole_match_is_played_on_its_drawing(game, shared_site, browser):
    site = shared_site()
    page, moves = start(browser, site, game), 0
    while my_turn(page):
        if moves == 1:
            assert_accessible(page)
        PLAYS[game](page, moves)
        moves += 1
    if moves < 2:  # The bots can end a match, or kill the player, before then.
        assert_accessible(page)

    match_id = page.url.partition("/matches/")[2].split("/")[0]
    match = site.match(match_id)
    assert match["status"] == "finished"
    assert not any(seat["left"] for seat in match["seats"])
    assert not page.problems


@pytest.mark.parametrize(
    ("game", "seats"), [*VARIANTS, ("Poker-v0-small", 9), ("SecretMafia-v0", 9)]
)
@pytest.mark.catalog
def test_every_position_renders_with_controls_only_for_the_seat_on_turn(game, seats):
    # A variant only changes its family's sizes.
    stride = 1 if catalog.games()[game] in catalog.families() else 5
    for running, step in bot_match(game, seats=seats):
        if running.moves % stride and step.to_move is not None:
            continue
        for seat in (None, *range(seats)):
            turn = 1 if seat is not None and seat == step.to_move else None
            view = view_for(seat, step.views)
            html = drawings.render(
                game, running.game.rules_version, view, Viewer(seat, bool(turn)), turn
            )
            assert html
            assert "None" not in html
            assert ("ws-send" in html) == bool(turn)
            controls = re.findall(r'<(?:button|textarea|input)(?! type="hidden")([^>]*)>', html)
            ids = {re.search(r'id="(t-[^"]+)"', control)[1] for control in controls}
            assert len(ids) == len(controls)
            assert bool(controls) == bool(turn)


def test_a_night_looks_the_same_whoever_is_acting():
    nights = {}
    for _, step in bot_match("SecretMafia-v0"):
        for seat in (None, *range(6)):
            view = view_for(seat, step.views)
            if view["phase"] == "night":
                html = drawings.render("SecretMafia-v0", 1, view, Viewer(seat, False), None)
                assert nights.setdefault((seat, *view["alive"]), html) == html
    assert nights


def test_a_message_to_the_mafia_cannot_change_the_target():
    running, step = table_after("SecretMafia-v0")
    first, second, *_ = view_for(step.to_move, step.views)["legal"]
    fields = {"speech": f"Not {second}", "target": first.strip("[]")}
    action = running.play(drawings.compose("SecretMafia-v0", {}, fields)).action
    assert action == f"Not ({second.strip('[]')}) {first}"


@pytest.mark.parametrize(("answer", "stake"), [("[fold]", 1), ("[call]", 2)])
def test_kuhn_cards_are_shown_only_after_a_showdown(answer, stake):
    _, step = table_after("KuhnPoker-v0", "[bet]", answer)
    last = view_for(None, step.views)["last_hand"]
    assert sorted(last["gains"]) == [-stake, stake]
    assert [bool(hand) for hand in last["shown"]] == [answer == "[call]"] * 2


@pytest.mark.parametrize("game", PLAYS)
@pytest.mark.parametrize("junk", ["", "]][", "-1e9", "9" * 5000], ids=len)
def test_junk_in_a_form_raises_nothing(game, junk):
    names = ["total", "units-A", "word", "clue", "give-Ore", "get-", "towards-", "target", "speech"]
    for fields in ({}, dict.fromkeys(names, junk)):
        running, _ = table_after(game)
        running.play(drawings.compose(game, {}, fields) or "")
