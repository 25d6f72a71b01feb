"""Each kind of control, on a phone in Chromium: the game receives just what was entered."""

import json

from playwright.sync_api import expect

from arena_games import catalog
from tests.harness.pages import PHONE, my_turn, new_page, start
from tests.harness.seat_page import match_id

SPEECH = "First line.\nAnswer: I would rather not"
CUT_OFF_CHOICES = """() => [...document.querySelectorAll("#table option")].filter((option) => {
    const pen = document.createElement("canvas").getContext("2d");
    pen.font = getComputedStyle(option.parentNode).font;
    return pen.measureText(option.text).width > option.parentNode.clientWidth - 48;
}).map((option) => option.text)"""


def a_speech_and_a_form(page):
    box, count = page.locator("#t-speech"), page.locator("#t-speech-count")
    expect(page.get_by_role("textbox")).to_have_count(1)
    page.get_by_label("Price in dollars").fill("7")
    box.fill("é" * 3702)
    expect(count).to_have_text("3,702 of 3,700 characters: 2 too many")
    page.get_by_role("button", name="Offer", exact=True).click()
    expect(page.locator("#notice")).to_contain_text("Shorten it by 2")
    expect(box).to_have_value("é" * 3702)

    box.fill("")
    box.press_sequentially(SPEECH)
    page.reload()
    expect(box).to_have_value(SPEECH)
    expect(count).to_have_text(f"{len(SPEECH)} of 3,700 characters")
    page.get_by_role("button", name="Offer", exact=True).click()
    return [f"{SPEECH} [Offer: 7]"]


def a_speech_alone(page):
    page.fill("#t-speech", "accept")
    page.get_by_role("button", name="Send only the message").click()
    return ["accept"]


def lists(page):
    assert page.evaluate(CUT_OFF_CHOICES) == []
    for at, letter in enumerate("ABCDEEDC"):
        page.locator("#table select").nth(at).select_option(letter)
    page.get_by_role("button", name="Propose").click()
    return ["[Propose] ABCDEEDC"]


def a_keyboard(page):
    for letter in "CRANK":
        page.click(f"#t-key-{letter}")
    page.get_by_role("button", name="Erase a letter").click()
    page.click("#t-key-E")
    expect(page.locator(".is-entry")).to_have_text(list("CRANE"))
    page.get_by_role("button", name="Guess").click()
    expect(page.locator(".keyboard-part :is(.is-good, .is-near, .is-dim)")).to_have_count(5)
    return ["[crane]"]


def a_cell_and_a_wrong_entry(page):
    cell = page.locator("[data-fills][aria-label$=empty]").first
    row, column = (key := cell.get_attribute("data-key")).split()
    taken = page.locator(f'[data-key^="{row} "].is-given').first.inner_text()
    cell.click()
    page.keyboard.type(f"{taken}\n")
    expect(page.locator(f'[data-key="{key}"].is-bad b')).to_have_text(taken)
    expect(page.locator("#mistake")).to_contain_text("You have 1 try left.")
    expect(page.locator("#mistake")).to_be_in_viewport(ratio=1)
    return [f"[{row} {column} {taken}]"]


def two_cells(page):
    page.click('[data-key="1 2"]')
    page.click('[data-key="3 4"]')
    page.get_by_role("button", name="Mark the word").click()
    return ["[1 2 3 4]"]


def piles(page):
    drawn = []
    while not (steps := page.get_attribute("#table form", "data-steps")):
        page.click('[data-key="draw"]')
        drawn.append("[draw]")
        if not my_turn(page):  # A rare deal allows no move but drawing.
            return drawn
    move, keys = next(each for each in json.loads(steps).items() if len(each[1]) == 2)
    for key in keys:  # By the pile's name, since the whole pile is the button.
        page.locator(f'.fan:has([data-key="{key}"])').first.click(position={"x": 9, "y": 9})
    return [*drawn, move]


def cards_in_any_order(page):
    for number in ("11", "2", "7"):
        page.locator(".label").get_by_text(number, exact=True).click()
    return ["[2, 7, 11]"]


def a_chess_piece(page):
    piece = page.locator("[data-targets]").last
    origin, target = piece.get_attribute("data-square"), piece.get_attribute("data-targets")[:2]
    piece.click()
    page.click(f"#t-{target}")
    return [f"[{origin}{target}]"]


def radio_buttons(page):
    if not page.locator("#t-bid").count():  # The bot has opened with the highest bid.
        page.click("#t-call")
        return ["[Call]"]
    page.select_option("#t-quantity", "10")
    page.check("#t-face-6")
    page.click("#t-bid")
    return ["[Bid: 10, 6]"]


ENTRIES = [
    ("UsedCarNegotiation-v0", a_speech_and_a_form),
    ("UsedCarNegotiation-v0", a_speech_alone),
    ("NewRecruit-v0", lists),
    ("Wordle-v0", a_keyboard),
    ("Sudoku-v0", a_cell_and_a_wrong_entry),
    ("WordSearch-v0", two_cells),
    ("Klondike-v0", piles),
    ("Set-v0", cards_in_any_order),
    ("Chess-v0", a_chess_piece),
    ("LiarsDice-v0", radio_buttons),
]


def test_the_game_receives_what_each_kind_of_control_enters(shared_site, browser):
    site, page = shared_site(), new_page(browser, **PHONE)
    for game, enter in ENTRIES:
        opponent = "House Random Bot (bot)" if catalog.find(game).seats > 1 else None
        start(browser, site, game, opponent, page).turn = 0
        assert my_turn(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        entered = enter(page)
        if my_turn(page):
            assert not any(box.input_value() for box in page.locator("textarea").all())
            page.get_by_text("Resign", exact=True).click()
            page.get_by_role("button", name="Resign and take the loss").click()
            expect(page.locator("[data-over]")).to_be_attached()
        match = site.match(match_id(page))
        (seat,) = (at for at, each in enumerate(match["seats"]) if "Bot" not in each["name"])
        assert [move["action"] for move in match["moves"] if move["seat"] == seat] == entered
    assert not page.problems
