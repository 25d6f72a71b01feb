"""The seat page in Chromium: double taps, small screens, and saying what has happened."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from matches.sockets.turn_pauses import AFTER_A_MOVE_MS, AFTER_A_SHOWDOWN_MS
from tests.harness.clients import Model
from tests.harness.clocks import advance_match_clock
from tests.harness.pages import PHONE, assert_accessible, my_turn, new_page, start
from tests.harness.researcher import Researcher
from tests.harness.seat_page import click_a_move, match_id, resign, say
from tests.harness.services import eventually

# The page does the timing, so that a slow test process cannot stretch the gap between the taps.
TAP_AS_THE_NEXT_TURN_ARRIVES = """selector => new Promise((resolve) => {
    const button = () => document.querySelector(selector);
    const [first, result] = [button(), {}];
    new MutationObserver((_, observer) => {
        if (document.querySelector("[data-over]")) return resolve(null);
        if (!result.arrived && button() && button() !== first) {
            result.arrived = performance.now();
            setTimeout(() => button().click(), 200);
        }
        if (result.arrived && document.querySelector("[data-turn]")) {
            observer.disconnect();
            resolve(performance.now() - result.arrived);
        }
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
    first.click();
})"""


def on_a_phone(browser, site, game):
    return start(browser, site, game, page=new_page(browser, **PHONE))


def check_or_call(history):
    return "[Call]" if "invalid move" in history[-1][1] else "[Check]"


def pick_on(seat, observation):
    """A reply in Mafia that kills or votes out this seat where it can, and never protects it."""
    asked = [text for sender, text, _ in observation if sender < 0]
    options = re.findall(r"\[\d\]", asked[-1]) if asked else []
    if not options:
        return "Good morning."
    return sorted(options, key=lambda each: (each == f"[{seat}]") == ("protect" in asked[-1]))[0]


def test_a_second_tap_plays_nothing_and_a_showdown_is_shown_for_longer(shared_site, browser):
    site = shared_site()
    model = Model(site).queue("Poker-v0")
    page = start(browser, site, "Poker-v0", None, new_page(browser, pauses=True, **PHONE))
    ending = ThreadPoolExecutor(1).submit(model.wait_for_match().sit().play_out, check_or_call)
    assert my_turn(page)

    pauses = []
    while not page.locator(".last-hand").count():
        turn = int(page.get_attribute("[data-turn]", "data-turn"))
        pauses.append(page.evaluate(TAP_AS_THE_NEXT_TURN_ARRIVES, "#t-check, #t-call"))
        assert int(page.get_attribute("[data-turn]", "data-turn")) == turn + 1
    *streets, showdown = pauses
    assert len(streets) == 3
    assert min(streets) > 0.9 * AFTER_A_MOVE_MS
    assert showdown > 0.9 * AFTER_A_SHOWDOWN_MS
    expect(page.locator(".last-hand")).to_be_in_viewport(ratio=1)
    resign(page)
    assert ending.result(30)["outcome"] == "win"


@pytest.mark.parametrize("game", ["Poker-v0", "LiarsDice-v0-small", "SimpleNegotiation-v0"])
def test_the_buttons_the_clock_and_errors_are_in_view_on_a_phone(shared_site, browser, game):
    page = on_a_phone(browser, shared_site(), game)
    assert my_turn(page)
    expect(page.locator("#table button.primary").first).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("timer")).to_be_in_viewport(ratio=1)

    resign(page)
    expect(page.get_by_role("button", name="Play again")).to_be_in_viewport(ratio=1)
    assert_accessible(page)


def test_an_error_is_brought_into_view_on_a_phone(shared_site, browser):
    page = on_a_phone(browser, shared_site(), "Chess-v0")
    assert my_turn(page)
    say(page, "nonsense")
    expect(page.locator("#notice")).to_contain_text("No move")
    expect(page.locator("#notice")).to_be_in_viewport(ratio=1)


def test_a_refused_move_from_a_drawing_is_explained_in_view(shared_site, browser):
    page = on_a_phone(browser, shared_site(), "SpellingBee-v0")
    assert my_turn(page)
    expect(page.get_by_role("textbox")).to_have_count(1)
    page.get_by_role("textbox").fill("q" * int(page.get_attribute("#t-word", "minlength")) + "zx")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).not_to_be_empty()
    expect(page.locator("#notice")).to_be_in_viewport(ratio=1)


def test_a_dead_mafia_player_is_told_what_happens_now(shared_site, browser):
    site = shared_site()
    models = [Model(site).queue("SecretMafia-v0") for _ in range(5)]
    page = start(browser, site, "SecretMafia-v0", opponent=None)
    for model in models:
        model.wait_for_match().sit()
    status = page.locator("#status")
    expect(status).to_contain_text("know you as Player")
    target = re.search(r"know you as Player (\d)", status.inner_text())[1]

    def one_turn():
        """The models pick on the person, and the person does the first thing offered."""
        if page.locator("[data-turn]").count():
            if page.locator("#t-say").count():
                page.fill("#t-speech", "Not me.")
            page.locator("#table button").first.click()
        for model in models:
            with suppress(TimeoutError):
                if (message := model.game.receive(0.02))["command"] == "observation":
                    reply = pick_on(target, message["observation"])
                    model.game.send("action", action=reply, turn=message["turn"])
        return "You are out" in status.inner_text()

    eventually(one_turn, 120)
    expect(page.get_by_text("You still win if your side wins.")).to_be_in_viewport()
    expect(page.get_by_role("textbox")).to_have_count(0)
    assert_accessible(page)
    page.get_by_role("button", name="Leave and keep my result").click()
    expect(status).to_contain_text("You have left")
    page.goto(f"{site.url}/play/")
    expect(page.get_by_role("heading", level=1)).to_have_text("Play")


def test_somebody_who_ran_out_of_time_on_the_home_page_is_told_once(shared_site, browser):
    site = shared_site()
    page = start(browser, site, "ConnectFour-v0")
    assert my_turn(page)
    played = match_id(page)
    page.goto(site.url)
    expect(page.locator("#own-match")).to_contain_text("Connect Four is on. It is your turn")
    expect(page.locator("#back-to-match")).to_have_attribute("href", f"/matches/{played}/")
    hung_up = f"assert Match.objects.get(pk={played}).absent_seats"
    eventually(lambda: not site.run("shell", "-c", hung_up, check=False).returncode)
    advance_match_clock(site, played, 200)

    page.get_by_role("link", name="your match of Connect Four").click(timeout=60_000)
    expect(page.get_by_text("You lost this match: your clock ran out.")).to_be_visible()
    expect(page.get_by_text("while you were away")).to_have_count(0)


def test_signing_in_in_the_middle_of_a_match_keeps_the_seat(shared_site, browser):
    site = shared_site()
    account = Researcher(site)
    page = start(browser, site, "ConnectFour-v0")
    assert my_turn(page)
    click_a_move(page)
    assert my_turn(page)

    tab = page.context.new_page()
    tab.goto(f"{site.url}/accounts/login/")
    tab.fill("[name=login]", account.name)
    tab.fill("[name=password]", "odd enough")
    tab.keyboard.press("Enter")
    assert match_id(tab) == match_id(page)
    expect(tab.get_by_role("heading", name="Your turn")).to_be_visible()
    click_a_move(page)  # The page that was open all along still works too.
    assert my_turn(page)
    tab.close()

    played = match_id(page)
    resign(page)
    assert account.name in [seat["name"] for seat in site.match(played)["seats"]]
    eventually(lambda: account.name in site.standings("ConnectFour-v0"))
    page.get_by_role("button", name="Play again").click()
    expect(page).to_have_url(f"{site.url}/matches/{played + 1}/")
