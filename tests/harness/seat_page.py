"""What a person does on the seat page."""

import re

from playwright.sync_api import expect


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
        expect(page.locator("#status")).to_contain_text("You are Player")
    return sorted(pages, key=lambda page: not page.locator("[data-turn]").count())
