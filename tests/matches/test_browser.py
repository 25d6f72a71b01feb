"""People playing, in Chromium. tests/matches/drawings has a whole match of each core game."""

import re

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus

from tests.harness.clients import Model, Socket
from tests.harness.pages import assert_accessible, my_turn, new_page, start
from tests.harness.seat_page import click_a_move, in_turn_order, match_id, resign, say

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_guest_plays_a_hosted_model_with_a_reload_in_the_middle(
    new_site, backend, endpoint, browser
):
    site = new_site(backend)
    add = ("add-model", "Stand-in", "--base-url", endpoint.url, "--model", "m")
    site.run(*add, "--api-key-env", "K", K="sk-test-secret")
    page = start(browser, site, "TicTacToe-v0", "Stand-in (hosted model)")

    assert my_turn(page)
    click_a_move(page)
    assert my_turn(page)
    drawing, log = page.locator("#table").inner_html(), page.locator("#log").inner_text()
    page.reload()
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    assert (page.locator("#table").inner_html(), page.locator("#log").inner_text()) == (
        drawing,
        log,
    )
    click_a_move(page)
    while my_turn(page):
        click_a_move(page)

    expect(page.locator("#status")).to_contain_text("You played Stand-in model")
    match = site.match(1)
    assert (match["status"], len(match["moves"])) == ("finished", 7)
    assert {call["headers"]["authorization"] for call in endpoint.requests} == {
        "Bearer sk-test-secret"
    }
    assert not [f for f in page.frames_received if str(match["seed"]) in f or "Not [99]" in f]
    assert not [frame for frame in page.frames_received[:-2] if "Stand-in" in frame]
    page.goto(f"{site.url}/leaderboard/?game=TicTacToe")
    expect(page.locator("tbody")).to_contain_text("Guest")
    expect(page.locator("tbody")).to_contain_text("Stand-in")


def test_two_clicks_start_a_match_against_a_bot_and_a_typo_costs_nothing(shared_site, browser):
    site, page = shared_site(), new_page(browser)
    page.goto(f"{site.url}/play/")
    page.get_by_role("button", name="Play Connect Four", exact=True).click()
    page.get_by_role("button", name="Play the house now").click()
    assert my_turn(page)

    box = page.get_by_label("Your move or message")
    for typo, reason in [("9", "out of bounds"), ("oops", "No move"), ("8", "out of bounds")]:
        say(page, typo)
        expect(page.locator("#notice")).to_contain_text(reason)
        expect(box).to_have_value(typo)
    say(page, "3")
    expect(page.locator("#log")).to_contain_text(re.compile(r"\(you\) dropped .* column 3"))
    expect(box).to_have_value("")

    page.goto(f"{site.url}/play/")
    resign(page)
    expect(page.locator("#status .tag")).to_have_text("bot")
    first = match_id(page)
    page.get_by_role("button", name="Play again").click()
    expect(page).to_have_url(f"{site.url}/matches/{first + 1}/")


def test_a_whole_match_by_keyboard_alone(shared_site, browser):
    page = start(browser, shared_site(), "TicTacToe-v0")
    assert my_turn(page)
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("!!document.activeElement.closest('#table button')"):
            break
    page.keyboard.press("Enter")
    while my_turn(page):
        page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Play again")).to_be_visible()


def test_games_are_found_by_search_and_filters_and_several_can_be_queued_for(shared_site, browser):
    site, page = shared_site(), new_page(browser)
    page.goto(f"{site.url}/play/")
    page.get_by_label("Tick Nim").check()
    page.get_by_role("searchbox").fill("Poker")
    page.get_by_label("Length").select_option("short")
    expect(page.locator(".cards h2:visible")).to_have_text(
        ["Kuhn Poker", "Indian Poker", "Leduc Poker"]
    )
    page.get_by_label("Tick Kuhn Poker").check()
    page.get_by_role("button", name="Play any ticked game").click()

    expect(page.locator("#queue")).to_have_text("1 waiting, counting you.")
    Model(site).queue("Othello")
    expect(page.locator("#queue")).to_have_text("2 waiting, counting you.")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    assert_accessible(page)
    assert Model(site).queue("Nim").wait_for_match().match_id == match_id(page)


def test_a_game_that_nobody_can_fill_says_so_and_its_queue_can_be_left(shared_site, browser):
    site = shared_site()
    page = start(browser, site, "Chess-v0-blind", opponent=None)
    expect(page.get_by_text("Nobody can fill this right now")).to_be_visible()
    page.get_by_role("link", name="Leave the queue").click()
    with pytest.raises(TimeoutError):
        Model(site).queue("Chess-v0-blind").queue_socket.receive(1)


def test_two_friends_play_by_a_link_talk_in_markup_and_take_a_rematch(shared_site, browser):
    site = shared_site()
    host = start(browser, site, "DontSayIt-v0", "Friends, by a link (unrated)")
    link = host.get_by_label("Send them this link").input_value()
    Model(site).queue("DontSayIt")  # A stranger in the open queue must not get the seat.
    friend = new_page(browser)
    friend.goto(link)
    assert_accessible(friend)
    friend.get_by_role("button", name="Join").click()
    first, second = in_turn_order(host, friend)

    second.get_by_label("Your move or message").fill("half a thou")
    expect(first.get_by_role("textbox")).to_have_count(1)
    first.get_by_label("What you say").fill(MARKUP)
    first.keyboard.press("Control+Enter")
    expect(second.locator("#log")).to_contain_text(MARKUP)
    expect(second.get_by_role("textbox")).to_have_count(1)
    expect(second.get_by_label("What you say")).to_have_value("half a thou")
    expect(second.get_by_label("What you say")).to_be_focused()
    assert second.locator("img").count() == 0

    resign(second)
    expect(first.locator("#status")).to_contain_text("unrated")
    assert_accessible(first)
    played = match_id(first)
    second.get_by_role("button", name="Offer a rematch").click()
    expect(first.get_by_text("Your opponent offers a rematch.")).to_be_visible()
    first.get_by_role("button", name="Accept the rematch").click()
    for page in (first, second):
        expect(page).to_have_url(f"{site.url}/matches/{played + 1}/")
    assert not site.match(played + 1)["rated"]


def test_strangers_meet_see_a_lost_connection_and_can_report(new_site, browser):
    site = new_site()
    first, second = in_turn_order(
        *(start(browser, site, "Nim-v0", opponent=None) for _ in range(2))
    )
    address = second.url
    second.goto("about:blank")
    expect(first.locator("#status")).to_contain_text("has lost their connection")
    second.goto(address)
    expect(first.locator("#status")).not_to_contain_text("lost")
    expect(first.locator("#clock")).to_have_text(re.compile(r"[23]:\d\d"))

    say(first, "0 1")
    expect(second.locator("#status")).to_contain_text("Last move: Opponent, 0 1")
    resign(second)
    expect(first.locator("#rating")).to_contain_text("Your rating in this game", timeout=20_000)
    first.get_by_text("Report this match").click()
    first.get_by_label("What went wrong").fill("Rude.")
    first.get_by_role("button", name="Send to the admins").click()
    expect(first.get_by_text("The admins have your report.")).to_be_visible()
    script = "from matches.models import Report; print(Report.objects.get().detail)"
    assert "Rude." in site.run("shell", "-c", script).stdout


def test_a_second_tab_20_seconds_offline_and_a_restart_all_keep_the_seat(new_site, browser):
    site = new_site()
    page = start(browser, site, "ConnectFour-v0")
    assert my_turn(page)
    tab = page.context.new_page()
    tab.goto(f"{site.url}/play/")
    assert my_turn(tab)
    say(tab, "0")
    assert my_turn(page)
    tab.close()

    page.get_by_label("Your move or message").fill("1")
    page.context.set_offline(True)
    expect(page.get_by_text("Your seat is kept")).to_be_visible()
    page.wait_for_timeout(20_000)
    page.context.set_offline(False)
    page.get_by_label("Your move or message").press("Enter")
    assert my_turn(page)

    page.get_by_label("Your move or message").fill("2")
    site.web.stop()
    expect(page.get_by_text("Your seat is kept")).to_be_visible()
    site.start()
    expect(page.get_by_text("Your seat is kept")).to_be_hidden()
    page.get_by_label("Your move or message").press("Enter")
    expect(page.locator("#log li", has_text="(you) dropped")).to_have_text(
        [re.compile(f"column {n}") for n in range(3)]
    )


def test_a_guest_meets_a_waiting_model_whose_name_stays_text(shared_site, browser):
    site = shared_site()
    model = Model(site, "<i>slanted</i>").queue("LiarsDice-v0")
    page = start(browser, site, "LiarsDice-v0", opponent=None)
    model.wait_for_match().sit()
    expect(page.locator("#status")).to_contain_text(" turn")

    cookie = {"Cookie": "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())}
    seat_url = f"{site.ws_url}/matches/{model.match_id}/ws"
    for origin in (None, "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus):
            Socket(site, seat_url, additional_headers=cookie, origin=origin)
    Socket(site, seat_url, additional_headers=cookie, origin=site.url)

    model.game.send("leave")
    expect(page.locator("#status")).to_contain_text("You played <i>slanted</i>")

    start(browser, site, "TicTacToe-v0", "<i>slanted</i> (remote model)", page=page)
    expect(page.get_by_role("heading", name="Waiting for <i>slanted</i>")).to_be_visible()
    Model(site).queue("Othello")
    assert model.queue("TicTacToe", "Nim").wait_for_match().match_id == match_id(page)
