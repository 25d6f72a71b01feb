"""Waiting for a match in Chromium: several tabs, invitations, rematches and outages."""

import re
import signal

from playwright.sync_api import expect

from tests.harness.clients import Model
from tests.harness.pages import assert_accessible, my_turn, new_page, start
from tests.harness.seat_page import in_turn_order, match_id, resign

FRIENDS = "Friends, by a link (unrated)"


def invite(browser, site, game):
    host = start(browser, site, game, FRIENDS)
    expect(host.locator("#queue")).to_contain_text("needed")
    return host, host.get_by_label("Send them this link").input_value()


def visit(browser, link):
    page = new_page(browser)
    page.goto(link)
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()


def seats(page):
    return page.get_by_role("list", name="Seats").get_by_role("listitem")


def test_an_invitation_waits_while_its_host_plays_in_another_tab(shared_site, browser):
    site = shared_site()
    host, link = invite(browser, site, "Chess-v0")
    tab = start(browser, site, "Nim-v0", page=host.context.new_page())
    assert my_turn(tab)
    expect(seats(host)).to_have_text(["You in another match", "Empty seat"])
    host.reload()
    expect(host.get_by_label("Send them this link")).to_have_value(link)

    friend = visit(browser, link)
    press(friend, "Join")
    expect(seats(friend)).to_have_text(["You", re.compile(r"Guest \w+ in another match")])
    expect(friend.locator("#queue")).to_have_text("The match starts when everybody is free.")
    resign(tab)
    assert match_id(host) == match_id(friend) == match_id(tab) + 1
    match = site.match(match_id(host))
    assert (match["game"], match["rated"]) == ("Chess-v0", False)


def test_each_waiting_page_keeps_its_own_request_and_says_when_it_has_stopped(shared_site, browser):
    site = shared_site()
    first = start(browser, site, "Othello-v0", opponent=None)
    expect(seats(first)).to_have_text(["You", "Empty seat"])
    second = start(browser, site, "Nim-v0", opponent=None, page=first.context.new_page())
    expect(first.get_by_role("heading")).to_have_text("You are not waiting for Othello")
    assert_accessible(first)

    first.get_by_role("link", name="Wait again").click()
    expect(second.get_by_role("heading")).to_have_text("You are not waiting for Nim")
    assert Model(site).queue("Othello").wait_for_match().sit().match_id == match_id(first)

    second.reload()
    expect(second.get_by_text("You are in another match")).to_be_visible()
    start(browser, site, "Chess-v0", page=second)
    expect(second.get_by_text("Finish or resign it to play Chess.")).to_be_visible()
    assert match_id(second) == match_id(first)


def test_an_invitation_shows_its_seats_and_says_when_it_is_deserted_or_used(shared_site, browser):
    site = shared_site()
    host, link = invite(browser, site, "ThreePlayerIPD-v0")
    late, waiting_page = visit(browser, link), host.url
    expect(seats(late)).to_have_text([re.compile("Guest"), "Empty seat", "Empty seat"])
    host.goto(site.url)
    expect(late.get_by_text("Nobody is waiting on this invitation")).to_be_visible()

    host.goto(waiting_page)
    friend = visit(browser, waiting_page)  # The host sent the wrong address.
    press(friend, "Join")
    expect(seats(host)).to_have_text(["You", re.compile("Guest"), "Empty seat"])
    assert_accessible(host)
    press(host, "Fill the seats with house players")
    played = match_id(host)
    assert match_id(friend) == played

    expect(late.get_by_role("heading")).to_have_text("This invitation has been used")
    expect(late.get_by_role("link", name="Watch it")).to_have_attribute(
        "href", f"/matches/{played}/"
    )
    assert_accessible(late)
    host.goto(waiting_page)
    assert match_id(host) == played
    press(late, "Make a new invitation")
    expect(late.get_by_label("Send them this link")).not_to_have_value(link)


def test_the_open_queue_shows_how_many_wait_for_a_large_game(shared_site, browser):
    site = shared_site()
    page = start(browser, site, "SecretMafia-v0", opponent=None)
    Model(site).queue("SecretMafia-v0")
    Model(site).queue("Othello")
    expect(page.locator("#queue")).to_have_text("3 waiting, counting you.")
    expect(seats(page)).to_have_text(["You", "Somebody", *["Empty seat"] * 4])


def test_a_rematch_is_on_offer_for_as_long_as_its_player_waits(shared_site, browser):
    site = shared_site()
    first, second = in_turn_order(
        *(start(browser, site, "Nim-v0", opponent=None) for _ in range(2))
    )
    played, offer = match_id(first), first.get_by_text("Your opponent offers a rematch.")
    resign(second)
    press(second, "Offer a rematch")
    expect(offer).to_be_visible()
    expect(second.get_by_role("button")).to_have_count(0)  # The house cannot stand in.
    second.get_by_role("link", name="Withdraw the offer").click()
    expect(offer).to_be_hidden()

    press(second, "Offer a rematch")
    expect(offer).to_be_visible()
    first.reload()
    assert offer.is_visible()
    press(first, "Accept the rematch")
    for page in (first, second):
        expect(page).to_have_url(f"{site.url}/matches/{played + 1}/")
    assert site.match(played + 1)["rated"]
    first.goto(f"{site.url}/matches/{played}/")
    expect(first.get_by_text("The rematch has started.")).to_be_visible()


def test_an_outage_shows_on_the_waiting_page_and_on_the_clock(new_site, browser):
    site = new_site()
    waiting = start(browser, site, "Othello-v0", opponent=None)
    playing = start(browser, site, "ConnectFour-v0")
    assert my_turn(playing)

    def expect_outage(shown):
        expect(waiting.get_by_text("The site is not answering")).to_be_visible(visible=shown)
        expect(waiting.get_by_text("1 waiting")).to_be_visible(visible=not shown)
        expect(playing.get_by_text("your clock is stopped")).to_be_visible(visible=shown)
        expect(playing.get_by_role("timer")).to_have_text(re.compile(r"^\D+$" if shown else r"\d"))

    expect_outage(False)
    site.web.popen.send_signal(signal.SIGSTOP)  # Its sockets stay open.
    expect_outage(True)
    site.web.popen.send_signal(signal.SIGCONT)
    expect_outage(False)
    site.web.stop()
    expect_outage(True)
    site.start()
    expect_outage(False)
    assert Model(site).queue("Othello").wait_for_match().match_id == match_id(waiting)


def test_the_clock_shows_an_outage_of_the_database(new_site, postgres, browser):
    page = start(browser, new_site("production"), "ConnectFour-v0")
    assert my_turn(page)
    postgres.stop()
    try:
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"^\D+$"))
    finally:
        postgres.start()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"[23]:\d\d"))
