"""Watching, replays and the pages round them."""

import asyncio
import io
import re

import chess.pgn
import pytest
from asgiref.sync import async_to_sync
from playwright.sync_api import expect

from agents import house
from agents.models import Call
from arena_games.steps import view_for
from arena_lib.threads import playing
from matches.actions import ending
from matches.actions.moving import submit_move
from matches.models import Match, Visibility
from matches.pages.scenes import Scene, live_viewer
from matches.processes.hub import hub
from matches.sockets import spectators
from tests.harness.clients import Socket, seated
from tests.harness.pages import assert_accessible, new_page
from tests.harness.policies import first_listed
from tests.harness.services import eventually

MARKUP = "<img src=x onerror=alert(1)>"


def spectator(site, match_id):
    socket = Socket(site, f"{site.ws_url}/matches/{match_id}/watch")
    return socket.connection, socket.connection.recv(30)


def test_a_spectator_follows_a_match_into_its_replay(shared_site, browser):
    site, page = shared_site(), new_page(browser)
    first, second = seated(site, "LiarsDice-v0")
    page.goto(f"{site.url}/watch/")
    assert_accessible(page)
    page.locator(f"#live-{first.match_id}").click()
    expect(page.locator("#status")).to_contain_text("Player 0's turn")
    first.move(f"{MARKUP} I plot. [Bid: 1, 2]")
    expect(page.locator("#log")).to_contain_text("Player 0 bids 1 of face 2.")
    assert_accessible(page)
    second.game.expect("observation")
    second.move("[Bid: 2, 2]")
    live = "".join(page.frames_received) + page.content()
    second.game.send("leave")
    page.get_by_role("link", name="See who played, and the replay").click()
    for secret in (
        first.name,
        "I plot",
        "Your current Dice",
        str(site.match(first.match_id)["seed"]),
    ):
        assert secret not in live

    stage = page.locator("#stage")
    expect(stage).to_contain_text("Move 2 of 2")
    page.keyboard.press("ArrowLeft")
    expect(stage).to_contain_text(f"{MARKUP} I plot.")
    assert page.locator("img").count() == 0
    assert_accessible(page)
    page.reload()
    expect(stage).to_contain_text("Move 1 of 2")
    page.get_by_label("Seen by").select_option(f"As {second.name}")
    expect(stage).not_to_contain_text("I plot.")
    page.get_by_role("slider").fill("0")
    expect(stage).to_contain_text("The start")
    page.get_by_role("button", name="Next move").click()
    expect(page).to_have_url(f"{site.url}/matches/{first.match_id}/?turn=1&as=1")

    page.get_by_text("Every move").click()
    expect(page.locator(".moves")).not_to_contain_text("I plot.")
    last = page.locator(".moves").get_by_role("link", name=second.name)
    expect(last).to_have_attribute("href", re.compile(r"\?turn=2&as=1$"))
    last.click()
    expect(stage).to_contain_text("Move 2 of 2")
    expect(page).to_have_url(f"{site.url}/matches/{first.match_id}/?turn=2&as=1")
    page.reload()
    expect(page.get_by_label("Seen by")).to_have_value("1")
    expect(page.locator(".moves a").first).to_have_attribute("href", "?turn=1&as=1")


def test_a_secret_move_sends_spectators_nothing(site):
    mafioso, *_ = seated(site, "SecretMafia-v0", 6)
    connection, before = spectator(site, mafioso.match_id)
    mafioso.move(first_listed(mafioso.opening["observation"]))

    with pytest.raises(TimeoutError):
        connection.recv(1)
    assert spectator(site, mafioso.match_id)[1] == before
    assert "A secret phase" in before


@pytest.mark.django_db(transaction=True)
def test_a_move_is_rendered_once_however_many_watch(new_match, monkeypatch):
    match, rendered = new_match(), []
    seat, render = match.seats.first(), spectators.render_to_string
    monkeypatch.setattr(spectators, "render_to_string", lambda *a: rendered.append(1) or render(*a))

    class Onlooker(list):
        __hash__ = object.__hash__

        async def send(self, frame):
            self.append(frame)

    async def frames_reach(audience, count):
        for _ in range(3000):
            await asyncio.sleep(0.01)
            if all(len(each) == count for each in audience):
                return
        raise AssertionError("The frames never came.")

    async def watch():
        broadcast, audience = spectators.Broadcast(match.pk), [Onlooker() for _ in range(50)]
        broadcast.audience.update(audience)
        await frames_reach(audience, 1)
        await playing.run(submit_move, seat, 1, "[4]")
        hub.wake(("match", match.pk), match.version + 1)
        await frames_reach(audience, 2)
        broadcast.stop()

    async_to_sync(watch)()
    assert len(rendered) == 2


def test_a_replay_shows_a_models_reasoning_time_and_cost(client, new_match, new_player):
    model = house.add_model("thinker", "http://127.0.0.1:9/v1", "m", "")
    match = new_match("Nim-v0", [model, new_player()])
    submit_move(match.seats.first(), 1, "[0 1]")
    facts = {"reasoning": "Parity <b>matters</b>", "cost": 0.0123, "completion_tokens": 77}
    Call.objects.create(player=model, lineage=model.pk, match_id=match.pk, move_number=1, **facts)
    assert "Parity" not in client.get(f"/matches/{match.pk}/?turn=1&as=all").text
    ending.leave(match.seats.last())

    for query in ("", "?turn=999999999999&as=7", "?turn=-1"):
        page = client.get(f"/matches/{match.pk}/{query}").text
        assert "Parity &lt;b&gt;matters" in page
        assert " s, 77 tokens, $0.0123" in page


def test_the_list_of_moves_holds_what_the_chosen_seat_was_shown(client, new_match):
    match = new_match("SecretMafia-v0")
    mafioso, villager = match.seat_on_turn(), match.seats.filter(role="Villager").first()
    submit_move(mafioso, 1, f"<think>Too sharp.</think> [{villager.number}]")
    ending.annul(match.pk)

    def listed(seen_by):
        address = f"/matches/{match.pk}/?as={seen_by}"
        return client.get(address, headers={"HX-Target": "every-move"}).text

    for seen_by in ("all", mafioso.number):
        assert f"voted to kill {villager.player.name} ({villager.number})." in listed(seen_by)
        assert "Too sharp." in listed(seen_by)
    for seen_by in ("public", villager.number):
        assert "<li" not in listed(seen_by)
        assert "are left out" in listed(seen_by)


@pytest.mark.parametrize("visibility", Visibility.values)
def test_secrets_are_drawn_once_a_public_match_has_ended(new_match, visibility):
    match = new_match("SecretMafia-v0")
    match.visibility, views = visibility, match.moves.get().views
    villager = match.seats.filter(role="Villager").first()

    def mafia_shown(seat):
        view, viewer = view_for(seat and seat.number, views), live_viewer(match, seat, views)
        return Scene().shown(match, view, viewer)[0].count(">Mafia<")

    assert (mafia_shown(villager), mafia_shown(None)) == (0, 0)
    match.ended_at = match.created_at
    expected = 2 * (visibility == Visibility.PUBLIC)
    assert (mafia_shown(villager), mafia_shown(None)) == (expected, expected)


def test_whoever_can_see_a_replay_can_download_it_as_json(client, admin_client, new_match):
    match = new_match()
    submit_move(match.seats.first(), 1, "[4]")
    assert client.get(f"/matches/{match.pk}/game.json").status_code == 404
    ending.leave(match.seats.first())
    from_the_api = client.get(f"/api/v1/matches/{match.pk}").json()
    link = re.search(r'href="([^"]+)">Download as JSON', client.get(f"/matches/{match.pk}/").text)[
        1
    ]
    assert client.get(link).json() == from_the_api

    Match.objects.update(visibility=Visibility.PRIVATE)
    assert admin_client.get(link).json() == from_the_api
    assert client.get(link).status_code == 404


def test_a_chess_match_downloads_as_pgn_once_it_has_ended(client, new_match):
    match = new_match("Chess-v0")
    white, black = match.seats.all()
    white.player.name = 'O"Neil'
    white.player.save()
    for seat, turn, reply in [
        (white, 1, "f3"),
        (black, 1, "e5"),
        (white, 2, "Ke5"),
        (white, 3, "g4"),
    ]:
        submit_move(seat, turn, reply)
    assert client.get(f"/matches/{match.pk}/game.pgn").status_code == 404
    submit_move(black, 2, "Qh4")

    text = client.get(f"/matches/{match.pk}/game.pgn").text
    assert '[White "O\\"Neil"]' in text
    assert "1. f3 e5 2. g4 Qh4# 0-1" in text
    assert chess.pgn.read_game(io.StringIO(text)).end().board().is_checkmate()


@pytest.mark.timeout(300)
def test_a_demo_site_has_matches_to_watch_and_every_page_is_accessible(new_site, browser):
    site, page = new_site(), new_page(browser)
    site.web.stop()
    site.start("--demo")
    foreign = []
    page.on("request", lambda r: r.url.startswith((site.url, "data:")) or foreign.append(r.url))
    eventually(lambda: site.get("/api/v1/standings?board=overall").json()["items"], 120)
    assert "default-src 'self'" in site.get("/").headers["content-security-policy"]

    page.goto(site.url)
    assert page.locator("#live a").count() >= 2
    paths = ["/", "/play/", "/games/", "/games/Poker-v0/", "/leaderboard/", "/leaderboard/method/"]
    paths += ["/players/house-random-bot/", "/nowhere", "/accounts/login/", "/accounts/signup/"]
    for path in paths:
        page.goto(site.url + path)
        assert_accessible(page)
    for field, value in {
        "username": "ada",
        "email": "a@example.org",
        "password1": "odd enough",
    }.items():
        page.fill(f"[name={field}]", value)
    page.get_by_role("button", name="Sign Up").click()
    assert_accessible(page)
    page.goto(f"{site.url}/models/new/")
    page.check("[value=hosted]")
    assert_accessible(page)
    assert not foreign
