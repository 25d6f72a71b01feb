"""The home page, small boards, pictures of games and link previews."""

import re

from playwright.sync_api import expect

from agents.models import Kind, Player
from arena_games import catalog
from matches.actions import ending
from matches.models import Left, UnseenLoss
from tests.harness.pages import assert_accessible, my_turn, new_page
from tests.harness.seat_page import click_a_move, match_id, resign
from tests.harness.services import eventually
from tests.matches.conftest import new_match, new_player  # noqa: F401


def preview(site, path):
    return dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', site.get(path).text))


def test_one_click_starts_a_match_that_others_can_follow_and_link_to(new_site, browser):
    site = new_site(ARENA_BOT_WAIT_SECONDS=0)
    player, visitor = new_page(browser), new_page(browser)
    player.goto(site.url)
    assert_accessible(player)
    player.get_by_role("button", name="Play Connect Four now").click()
    assert my_turn(player)

    visitor.goto(site.url)
    expect(visitor.locator("#featured")).to_contain_text("live")
    discs = visitor.locator("#featured :is(.disc.red, .disc.yellow)")
    before = discs.count()
    click_a_move(player)
    expect(discs).to_have_count(before + 2)
    assert_accessible(visitor)
    visitor.goto(f"{site.url}/watch/")
    expect(visitor.locator("#live :is(.disc.red, .disc.yellow)")).to_have_count(before + 2)
    assert_accessible(visitor)

    path = f"/matches/{match_id(player)}/"
    assert preview(site, path)["title"] == "Connect Four, live"
    resign(player)
    ended = preview(site, path)
    assert re.fullmatch("Connect Four: .+ vs .+", ended["title"])
    assert "Player" not in ended["description"]
    assert site.get(ended["image"].removeprefix(site.url)).headers["content-type"] == "image/png"

    bot = re.search(r'href="(/players/house[^"]*)"', site.get(path).text)[1]
    assert "Won 1 of 1 rated matches." in preview(site, bot)["description"]
    board = "/leaderboard/?game=ConnectFour-v0"
    assert preview(site, board)["title"] == "Connect Four leaderboard"
    eventually(lambda: "House Random Bot 0" in preview(site, board).get("description", ""))


def test_only_an_admin_is_told_why_a_plug_in_was_skipped(client, admin_client, monkeypatch):
    monkeypatch.setattr(catalog, "problems", lambda: ["The plug-in dice was skipped."])
    assert "dice was skipped" in admin_client.get("/games/").text
    assert "dice was skipped" not in client.get("/games/").text


def test_no_poll_swallows_the_notice_of_a_loss_on_time(admin_client, admin_user, new_match):  # noqa: F811
    person = Player.objects.create(name="Ada", kind=Kind.HUMAN, owner=admin_user)
    match = new_match("Wordle-v0", [person])
    assert "Your match of <b>Wordle</b> is on" in admin_client.get("/").text
    ending.forfeit_turn(match.pk, 0, Left.TIMED_OUT)
    UnseenLoss.objects.create(seat=match.seats.get())

    for part in ("featured", "live", "own-match"):
        polled = admin_client.get("/", headers={"HX-Request": "true", "HX-Target": part})

    assert polled["HX-Refresh"] == "true"
    pages = [admin_client.get("/").text for _ in range(2)]
    assert ["your clock ran out" in page for page in pages] == [True, False]
    assert "own-match" not in pages[0]
