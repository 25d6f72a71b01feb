"""Driving the site in a browser."""

import shutil

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PHONE = {"viewport": {"width": 375, "height": 560}, "has_touch": True, "is_mobile": True}
"""A small phone, less the browser's own bars."""
_SERIOUS_FINDINGS = """axe.run({resultTypes: ["violations"]}).then(results => results.violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .map(found => [found.id, found.nodes.slice(0, 3).map(node => node.html.slice(0, 200))]))"""


def chromium_path():
    """The headless shell is preferred, since it takes half the CPU time."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    return next(filter(None, map(shutil.which, names)), None)


def new_page(browser, pauses=False, **options):
    """A fresh visitor. `page.problems` gathers script errors and policy violations.

    Without `pauses`, it has turned off the pause before each turn, which makes long matches slow.
    """
    context = browser.new_context(**options)
    if not pauses:
        context.add_init_script("if (location.host) localStorage.pauses = false")
    page = context.new_page()
    page.frames_received, page.problems = [], []
    page.on(
        "websocket", lambda ws: ws.on("framereceived", lambda f: page.frames_received.append(f))
    )
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on(
        "console", lambda line: "Content Security" in line.text and page.problems.append(line.text)
    )
    return page


def start(browser, site, game, opponent="House Random Bot (bot)", page=None):
    """Start a match from the game's page, against a house player, or against anybody if None."""
    page = page or new_page(browser)
    page.goto(f"{site.url}/games/{game}/")
    if opponent:
        page.get_by_label("Opponent").select_option(label=opponent)
    page.get_by_role("button", name="Play", exact=True).click()
    return page


def my_turn(page):
    """Wait for the next turn that has not been waited for. False once the match is over."""
    last = getattr(page, "turn", 0)
    state = page.locator(f'[data-turn]:not([data-turn="{last}"]), [data-over]')
    expect(state).to_be_attached()
    page.turn = state.get_attribute("data-turn")
    return page.turn is not None


def assert_accessible(page):
    """No serious axe-core finding, no sideways scrolling and no script error, light or dark."""
    if not page.evaluate("Boolean(window.axe)"):
        page.evaluate(Axe().axe_script)
    for scheme, width in (("light", 1100), ("dark", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        serious = page.evaluate(_SERIOUS_FINDINGS)
        assert not serious, (page.url, scheme, serious)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
    assert not page.problems
