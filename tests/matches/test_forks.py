"""Playing on from a replay, and the judging of its moves."""

import re

import pytest
from playwright.sync_api import expect

from agents import house
from agents.models import Call, Kind, Player
from matches.actions import ending, verification
from matches.actions.moving import submit_move
from matches.matchmaking import forking
from matches.models import Match, Review, Visibility
from matches.pages.evaluation import Evaluation
from matches.records import transcripts
from matches.reviews import working
from matches.runtime import ladder_turns
from tests.harness.clients import seated
from tests.harness.pages import assert_accessible, my_turn, new_page

REPLIES = ["I like the centre. [4]", "no move", "An edge! [1]", "[0]", "[8]", "[6]", "[2]", "[3]"]
BOT, REFERENCE = "house-random-bot", "house-reference-bot"


@pytest.fixture
def ended(new_match):
    house.sync_bots()
    match = new_match()
    for reply in REPLIES:
        submit_move(match.seat_on_turn(), match.next_turn(match.to_move), reply)
        match.refresh_from_db()
    assert match.ended
    return match


def fork(client, parent, after, *seats):
    chosen = {f"seat{number}": who for number, who in enumerate(seats)}
    return client.post(f"/matches/{parent.pk}/fork/?after={after}", chosen)


@pytest.mark.parametrize("after", [0, 2, 3])
def test_a_fork_is_unrated_replays_and_has_none_of_its_parents_replies(client, ended, after):
    answer = fork(client, ended, after, REFERENCE, BOT)
    match = Match.objects.get(fork__parent=ended)
    while not match.ended:
        ladder_turns.take(match, match.seat_on_turn())
        match.refresh_from_db()

    told = transcripts.for_public(match)
    assert (answer["Location"], verification.difference(match)) == (match.get_absolute_url(), "")
    assert (told["fork_of"], told["fork_after"], told["rated"]) == (ended.pk, after, False)
    assert [move["reply"] for move in told["moves"] if move["stand_in"]] == ["[4]", "", "[1]"][
        :after
    ]
    assert f'href="/matches/{ended.pk}/?turn={after}"' in client.get(answer["Location"]).text


@pytest.mark.parametrize(
    ("after", "seats", "said"),
    [
        (8, (BOT, BOT), "The game is over after move 8"),
        (9, (BOT, BOT), "there is no move 9"),
        ("x", (BOT, BOT), "Choose a move"),
        (1, ("you!", "you!"), "You can take only one seat"),
        (1, (REFERENCE, REFERENCE), "House Reference Bot can take only one seat"),
        (1, ("nobody", BOT), "not available"),
        (1, ("paid", BOT), "paid has no daily budget"),
    ],
)
def test_a_fork_that_cannot_be_played_says_why(client, ended, after, seats, said):
    house.add_model("paid", "https://model.example/v1", "m", "")
    answer = fork(client, ended, after, *seats)

    assert (answer.status_code, said in answer.text, Match.objects.count()) == (400, True, 1)


@pytest.mark.parametrize("first", [REFERENCE, "you!"])
def test_a_double_click_starts_one_fork(client, admin_client, ended, first):
    address, form = f"/matches/{ended.pk}/fork/?after=1", {"seat0": first, "seat1": BOT}
    nonce = re.search(r'name="nonce" value="(\w+)"', client.get(address).text)[1]

    answers = [client.post(address, form | {"nonce": nonce})["Location"] for _ in range(2)]

    assert answers == [Match.objects.get(fork__parent=ended).get_absolute_url()] * 2
    assert admin_client.post(address, form | {"nonce": nonce})["Location"] not in answers


def test_a_replay_plays_on_from_before_a_blunder_or_the_last_move(client, ended):
    working.review(ended)

    def offered(turn):
        """The moves after which its forks begin, and the visitor's seat in the first of them."""
        page = client.get(f"/matches/{ended.pk}/?turn={turn}").text
        links = re.findall(r'href="(/matches/\d+/fork/\?after=(\d+))"', page)
        form = client.get(links[0][0]).context["form"]
        return [int(after) for _, after in links], [each.initial for each in form].index("you!")

    assert offered(0) == ([0], 0)
    assert offered(1) == ([1, 0], 1)
    assert offered(3) == ([2, 3], 1)
    assert offered(8) == ([7], 0)


def test_a_person_plays_one_fork_at_a_time(client, ended):
    assert fork(client, ended, 1, "you!", BOT).status_code == 302
    assert "still in a match" in fork(client, ended, 1, "you!", BOT).text


@pytest.mark.parametrize("visibility", [Visibility.PRIVATE, Visibility.EMBARGOED])
def test_not_even_an_admin_can_fork_a_hidden_match_in_public(admin_client, ended, visibility):
    Match.objects.update(visibility=visibility)
    assert fork(admin_client, ended, 1, BOT, BOT).status_code == 404


def test_hiding_a_match_hides_its_forks_and_theirs(client, ended):
    fork(client, ended, 1, BOT, BOT)
    child = Match.objects.latest("pk")
    ending.leave(child.seats.first())
    fork(client, child, 1, BOT, BOT)

    assert len(forking.hide_forks_of(Match.objects.filter(pk=ended.pk))) == 2
    assert list(Match.objects.public()) == [ended]


def test_a_replay_asks_for_a_review_and_then_marks_the_blunder_beside_its_reasoning(client, ended):
    second = ended.seats.last().player
    Call.objects.create(
        player=second, lineage=1, match_id=ended.pk, move_number=3, reasoning="Why not"
    )
    address = f"{ended.get_absolute_url()}?turn=3"
    assert "being judged" in client.get(address).text
    assert client.get(f"{address}&judging=1").status_code == 204

    working.review(working.unreviewed(Match.objects.all()).get(pk=ended.pk))

    page = client.get(address).text
    assert page.index("A blunder.</b> Better was 0.") < page.index("Why not")
    assert [each["move"] for each in Review.objects.get().moves if each["blunder"]] == [3]
    assert "Regret 50.0: the points" in page and page.count("regret 0.0") == ended.move_count - 2
    assert '33.3%</td><td class="number">16.7<' in client.get(second.get_absolute_url()).text
    Match.objects.update(visibility=Visibility.EMBARGOED)
    assert "Blunder rate" not in client.get(second.get_absolute_url()).text


def test_each_graded_seat_has_a_graph_unless_two_share_one():
    def graphs(seats, *movers):
        by_move = {
            move: {"move": move, "seat": seat, "worth": 0.5, "blunder": False}
            for move, seat in enumerate(movers, 1)
        }
        return {each.seat: each.area for each in Evaluation(4, seats, by_move=by_move).graphs}

    assert graphs(1, 0, 0) == {0: "M0,50 L25.00,27.0 50.00,27.0 V50 Z"}
    assert graphs(2, 0, 1) == {0: "M0,50 L25.00,27.0 50.00,73.0 V50 Z"}
    assert graphs(3, 0, 2) == {0: "M0,50 L25.00,27.0 V50 Z", 2: "M0,50 L50.00,27.0 V50 Z"}
    late = {9: {"move": 9, "seat": 0, "worth": 0.5, "blunder": False}}
    assert Evaluation(10, 3, by_move=late).graphs[0].area == "M60.00,50 L90.00,27.0 V50 Z"


def test_a_review_that_fails_is_stored_as_failed_and_the_next_is_made(client, ended, new_match):
    broken = new_match(players=[Player.objects.create(name=n, kind=Kind.REMOTE) for n in "ab"])
    submit_move(broken.seat_on_turn(), 1, "[4]")
    ending.leave(broken.seats.last())
    Match.objects.filter(pk=broken.pk).update(rules_version=0)
    broken.moves.filter(number=1).update(views={"public": {}, "seats": [{}, {}]})
    broken.refresh_from_db()

    working.review(broken)
    working.review(ended)

    assert [bool(each.method) for each in Review.objects.order_by("pk")] == [True, False]
    assert not working.unreviewed(Match.objects.all())
    assert "being judged" not in client.get(broken.get_absolute_url()).text


def test_a_visitor_sees_the_graph_arrive_and_plays_on_from_the_blunder(shared_site, browser):
    site, page = shared_site(), new_page(browser)
    first, second = seated(site, "TicTacToe-v0")
    first.move("[4]")
    second.game.expect("observation")
    second.move("[1]")
    second.game.send("leave")
    second.game.expect("game_over")

    page.goto(f"{site.url}/matches/{first.match_id}/")
    page.locator("#evaluation").get_by_role("link", name="2").click(timeout=60_000)
    expect(page.locator("#blunder")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Play on from here").click()
    assert_accessible(page)
    page.get_by_role("button", name="Play on").click()
    while my_turn(page):
        page.locator("#table button:enabled").first.click()
    expect(page.locator("#log")).to_contain_text("4")
    told = site.match(int(page.url.split("/")[-2]))
    assert (told["fork_of"], told["fork_after"]) == (first.match_id, 1)
    assert told["seats"][1]["kind"] == "human"
