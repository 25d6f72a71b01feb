"""A guest in Chromium."""

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus

from tests.harness.clients import Model, Socket


def start(browser, site, game, opponent=None):
    page = browser.new_context().new_page()
    page.frames_received = []
    page.on(
        "websocket", lambda ws: ws.on("framereceived", lambda f: page.frames_received.append(f))
    )
    page.goto(f"{site.url}/play/")
    if opponent:
        page.get_by_label("Opponent").select_option(label=opponent)
    page.get_by_role("button", name=f"Play {game}", exact=True).click()
    return page


def take_turn(page):
    """Click the first move on offer. False once the match is over."""
    moves, again = page.locator("#moves button"), page.get_by_role("link", name="Play again")
    expect(moves.first.or_(again)).to_be_visible()
    if again.is_visible():
        return False
    button = moves.first.element_handle()
    button.click()
    button.wait_for_element_state("hidden")
    return True


def test_a_guest_plays_a_hosted_model_with_a_reload_in_the_middle(
    new_site, backend, endpoint, browser
):
    site = new_site(backend)
    add = (
        "add-model",
        "Stand-in",
        "--base-url",
        endpoint.url,
        "--model",
        "m",
        "--api-key-env",
        "K",
    )
    site.run(*add, K="sk-test-secret")
    page = start(browser, site, "TicTacToe-v0", "Stand-in (hosted model)")

    assert take_turn(page)
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    board, log = page.locator("#board").inner_text(), page.locator("#log").inner_text()
    page.reload()
    expect(page.locator("#board")).to_have_text(board)
    assert page.locator("#log").inner_text() == log
    while take_turn(page):
        pass

    expect(page.locator("#status")).to_contain_text("You played Stand-in model")
    match = site.match(1)
    assert (match["status"], len(match["moves"])) == ("finished", 7)
    assert {request["headers"]["authorization"] for request in endpoint.requests} == {
        "Bearer sk-test-secret"
    }
    assert not [f for f in page.frames_received if str(match["seed"]) in f or "Not [99]" in f]
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("tbody")).to_contain_text("Guest")
    expect(page.locator("tbody")).to_contain_text("Stand-in")


def test_two_clicks_start_a_match_against_a_bot_and_a_typo_costs_nothing(shared_site, browser):
    site = shared_site()
    page = start(browser, site, "ConnectFour-v0")
    page.get_by_role("button", name="Play the house now").click()
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()

    box = page.get_by_label("Your move or message")
    for typo, reason in [("9", "out of bounds"), ("oops", "No move"), ("8", "out of bounds")]:
        box.fill(typo)
        box.press("Enter")
        expect(page.locator("#notice")).to_contain_text(reason)
        expect(box).to_have_value(typo)
    box.fill("3")
    box.press("Enter")
    expect(page.locator("#log")).to_contain_text("You [col 3]")
    expect(box).to_have_value("")

    page.goto(f"{site.url}/play/")
    page.get_by_text("Resign", exact=True).click()
    page.get_by_role("button", name="Resign and take the loss").click()
    expect(page.locator("#status")).to_contain_text("You lost")
    expect(page.locator("#status .tag")).to_have_text("bot")


def test_a_guest_meets_a_waiting_model_and_its_markup_stays_text(shared_site, browser):
    site = shared_site()
    model = Model(site, "<i>slanted</i>")
    model.queue("LiarsDice-v0")
    page = start(browser, site, "LiarsDice-v0")
    model.wait_for_match().sit()
    expect(page.locator("#board")).to_contain_text("Your current Dice")
    assert sum(frame.count("Your current Dice") for frame in page.frames_received) == 1

    cookie = {"Cookie": "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())}
    table = f"{site.ws_url}/matches/{model.match_id}/ws"
    for origin in (None, "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus):
            Socket(site, table, additional_headers=cookie, origin=origin)
    Socket(site, table, additional_headers=cookie, origin=site.url)

    model.game.send("leave")
    expect(page.locator("#status")).to_contain_text("You played <i>slanted</i>")
