"""What a person does on the seat page."""

import re

from playwright.sync_api import expect

WORDS = ["crane", "moist", "plumb", "dwarf", "night", "jokes"]


def say(page, text):
    page.get_by_label("Your move or message").fill(text)
    page.get_by_label("Your move or message").press("Enter")


def click_a_move(page):
    page.locator("#table button[name=action]:enabled").first.click()


def resign(page):
    page.get_by_text("Resign", exact=True).click()
    page.get_by_role("button", name="Resign and take the loss").click()
    expect(page.locator("#status")).to_contain_text("You lost")


def match_id(page):
    page.wait_for_url(re.compile(r"/matches/\d+/"))
    return int(page.url.split("/")[4])


def in_turn_order(*pages):
    for page in pages:
        expect(page.locator("#status")).to_contain_text(" turn")
    return sorted(pages, key=lambda page: not page.locator("[data-turn]").count())


def make_a_move(page, rng):
    """Use whatever a shared display offers: its keys, or else its first form."""
    keys = page.locator("#table [data-key]:enabled:visible:not([data-fills], [aria-pressed=true])")
    if keys.count():
        _click_keys(page, keys, rng)
        return
    form = page.locator("#table :is(.form-part, .talk-part)").first
    for field in form.locator("input:not([type=hidden]), textarea").all():
        if field.get_attribute("type") == "number":
            low = int(float(field.get_attribute("min")))
            field.fill(str(rng.randint(low, int(float(field.get_attribute("max") or low + 1)))))
        else:
            field.fill(WORDS[(int(page.turn) - 1) % len(WORDS)])
    form.get_by_role("button").click()


def _click_keys(page, keys, rng):
    key = rng.choice(keys.all())
    for _ in range(8):
        submits = key.get_attribute("name") == "move"
        key.click()
        if submits:
            return
        following = page.locator(
            "#table :is(.target, .choices [name=move], .choices [data-key]):visible"
        )
        key = rng.choice((following if following.count() else keys).all())
    raise AssertionError("Eight clicks made no move.")
