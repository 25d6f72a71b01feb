"""`/matches/`, the counts that lead to it, and the downloads that take the same filters."""

import csv
import html
import importlib
import io
import json
import random
import re
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from agents import house, people
from agents.models import Kind, Player
from arena_games import catalog
from leaderboard.models import Ladder
from leaderboard.standings.refreshing import refresh
from matches.actions import ending, saving, starting
from matches.models import Left, Match, Seat, Visibility
from matches.pages import browsing
from tests.harness import archive
from tests.harness.clients import seated
from tests.harness.pages import assert_accessible, new_page
from tests.harness.services import eventually

NIM, CHESS, WORDLE = "Nim-v0", "Chess-v0", "Wordle-v0"
streams = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


def start(*names, game=NIM, rated=True, **options):
    """Names that begin with "person" are people."""
    players = [
        Player.objects.get_or_create(
            name=name, defaults={"kind": Kind.HUMAN if name.startswith("person") else Kind.REMOTE}
        )[0]
        for name in names
    ]
    deal = starting.deal(catalog.find(game), len(players))
    return starting.start_match(*deal, players, rated=rated, **options).pk


def end(match_id, *rewards):
    with saving.locked(match_id) as match:
        ending.finish(match, rewards or [1, -1], "Over.")
    return match_id


def play(*names, rewards=(), **options):
    """By default the first of two players wins."""
    return end(start(*names, **options), *rewards)


def replays(page):
    return [int(number) for number in re.findall(r'href="/matches/(\d+)/"', page.text)]


def listed(client, query):
    """Every match of the list, by following its links to older pages."""
    found, query = [], f"?{query}"
    while query:
        page = client.get(f"/matches/{query}")
        assert page.status_code == 200, page.context["error"]
        found += replays(page)
        older = re.search(r'rel="next" href="([^"]+)"', page.text)
        query = older and html.unescape(older[1])
    return found


def downloaded(client, path):
    """The matches that the page's links download. The results and the transcripts must agree."""
    page = client.get(path).text
    results, transcripts = (
        b"".join(client.get(html.unescape(re.search(f'href="([^"]+)">{title}', page)[1]))).decode()
        for title in ("Results as CSV", "Transcripts as JSONL")
    )
    matches = {int(row["match_id"]) for row in csv.DictReader(io.StringIO(results))}
    assert matches == {json.loads(line)["id"] for line in transcripts.splitlines()}, path
    return matches


@pytest.fixture(autouse=True)
def _short_pages(monkeypatch):
    monkeypatch.setattr(browsing, "PAGE_SIZE", 3)


@pytest.mark.django_db
def test_each_filter_narrows_the_list(client):
    won, lost = play("ann", "bob"), play("bob", "ann", game=CHESS)
    drawn, others = play("ann", "cy", rewards=[0, 0], rated=False), play("cy", "bob")
    alone = play("ann", game=WORDLE, rewards=[1])
    for query, expected in {
        "": [alone, others, drawn, lost, won],
        "player=&opponent=&game=&outcome=": [alone, others, drawn, lost, won],
        "player=ANN": [alone, drawn, lost, won],
        "opponent=cy": [others, drawn],
        "rated=false": [drawn],
        "player=ann&rated=true": [alone, lost, won],
        "outcome=win&counted=true&role=Mafia": [alone, others, drawn, lost, won],
        "player=ann&placed=ahead&game=Nim": [drawn, won],
        "game=Nim": [others, drawn, won],
        "player=ann&opponent=bob": [lost, won],
        "player=ann&opponent=ann": [],
        "player=ann&outcome=win": [alone, won],
        "player=ann&outcome=draw": [drawn],
        "player=ann&game=Nim-v0": [drawn, won],
        "player=ann&opponent=bob&game=Chess-v0&outcome=loss": [lost],
        "player=ann&opponent=bob&game=Chess-v0&outcome=win": [],
    }.items():
        assert listed(client, query) == expected, query
    from_the_api = client.get("/api/v1/matches?player=ann&opponent=bob").json()["items"]
    assert [match["id"] for match in from_the_api] == [lost, won]


@pytest.mark.django_db
def test_a_teammate_is_no_opponent(client):
    match = play("a", "b", "c", "d", game="Codenames-v0", rewards=[1, 1, -1, -1])
    assert listed(client, "player=a&opponent=b") == []
    assert listed(client, "player=a&opponent=c") == [match]


@pytest.mark.django_db
def test_a_long_match_that_has_just_ended_comes_first(client):
    long = start("ann", "bob")
    short = [play("ann", "bob") for _ in range(11)][::-1]
    end(long)
    for query in ("", "game=Nim", "player=ann", "player=ann&opponent=bob&game=Nim&outcome=win"):
        assert listed(client, query) == [long, *short]
    assert replays(client.get("/watch/")) == [long, *short[:9]]
    assert replays(client.get("/games/Nim-v0/")) == [long, *short[:4]]


@pytest.mark.django_db
def test_open_and_private_matches_are_never_listed(client, admin_client):
    _, private, voided = start("ann", "bob"), play("ann", "bob"), start("ann", "bob")
    Match.objects.filter(pk=private).update(visibility=Visibility.PRIVATE)
    ending.annul(voided)
    for visitor in (client, admin_client):
        for query in ("", "game=Nim", "player=ann", "player=ann&opponent=bob&game=Nim"):
            assert listed(visitor, query) == [voided]
    assert client.get(f"/matches/?before={private}").status_code == 400


@pytest.mark.django_db
def test_seats_written_by_the_first_release_are_listed_after_migrating(client):
    """They all end at one moment, so the pages also have to break ties."""
    archive.fill(7, reply_length=1)
    Seat.objects.update(game="", ended_at=None)
    old = list(Match.objects.order_by("-id").values_list("pk", flat=True))
    new, unfinished = play("filler-0", "filler-1", game=archive.GAME), start("filler-0", "ann")
    queries = ("", "player=filler-0", "player=filler-0&opponent=filler-1&game=TicTacToe")

    migration = importlib.import_module("matches.migrations.0017_complete_the_first_releases_rows")
    migration.complete(apps, SimpleNamespace(connection=connection))
    assert set(Seat.objects.filter(ended_at=None).values_list("match", flat=True)) == {unfinished}
    assert [listed(client, query) for query in queries] == [[new, *old]] * 3


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("player=<i>x", 404, "No player is called “<i>x”."),
        ("player=ann&opponent=%00", 404, "No player is called"),
        ("game=<i>Quidditch", 404, "Unknown game '<i>Quidditch'"),
        ("player=ann&ladder=cup", 404, "Unknown ladder 'cup'"),
        ("player=ann&board=best", 404, "Unknown board 'best'"),
        ("player=ann&outcome=won", 400, "outcome must be win, draw or loss, not 'won'"),
        ("outcome=win", 200, "To see only wins, draws or losses, fill in Player."),
        ("rated=maybe", 400, "rated must be true, false or any"),
        ("player=ann&seat=99999999999", 400, "seat must be a number"),
        ("player=ann&role=a%00b", 400, "role cannot hold control characters"),
        ("player=ann&counted=yes", 400, "counted must be true or false"),
        ("before=" + "9" * 30, 400, "The match at which this page began"),
        ("before=-1", 400, "The match at which this page began"),
    ],
)
def test_a_bad_filter_is_named_and_the_form_stays(client, query, status, cause):
    play("ann", "bob")
    page = client.get(f"/matches/?{query}")
    assert page.status_code == status
    assert cause in html.unescape(page.text)
    assert 'name="player"' in page.text
    assert "<i>" not in page.text


@pytest.mark.django_db
def test_a_part_of_a_name_or_a_slip_gets_suggestions(client):
    match = play("my-llama", "llama <8b>")
    Player.objects.create(name="Run #1 llama", kind=Kind.VARIANT)

    def suggested(typed):
        options = client.get("/player-names/", {"opponent": typed}).text
        return re.findall('value="([^"]*)"', options)

    assert suggested("LLA") == ["llama &lt;8b&gt;", "my-llama"]
    assert suggested("\0") == suggested("x" * 5000) == []
    page = client.get("/matches/?player=my-llama&opponent=llama+9b&game=Nim").text
    query = re.search(r'Did you mean <a href="\?([^"]+)">llama &lt;8b', page)[1]
    assert listed(client, html.unescape(query)) == [match]


@pytest.mark.django_db
def test_a_page_counts_nothing_and_its_queries_do_not_grow(client):
    def statements():
        with CaptureQueriesContext(connection) as made:
            client.get("/matches/")
            client.get("/matches/?player=ann")
        return [each["sql"] for each in made]

    play("ann", "bob")
    few = statements()
    for number in range(5):
        play("ann", f"rival {number}")
    assert len(statements()) == len(few)
    assert not [statement for statement in few if re.search(r"COUNT\(|OFFSET", statement)]


@pytest.mark.django_db
def test_every_count_opens_just_the_matches_that_it_counts(client, monkeypatch):
    """The history has teams, roles, leavers, people, and unrated and uncounted matches."""
    monkeypatch.setattr(browsing, "PAGE_SIZE", 50)
    house.sync_bots()
    Ladder.objects.create(slug="cup", name="Cup")
    rng, names = random.Random(1), ["ann", "bob", "cy", "person", "House Random Bot"]
    for number in range(36):
        game, size = rng.choice([(NIM, 2), ("Wordle-v0", 1), ("LiarsDice-v0", 3), ("Codenames", 4)])
        options = {"rated": number % 9 != 8, "ladder": "cup" if number % 7 == 6 else "open"}
        match_id = start(*rng.sample(names[: 4 if size == 1 else 5], size), game=game, **options)
        if number % 4 == 3:
            Seat.objects.filter(match=match_id, number=0).update(left=Left.TIMED_OUT)
        with saving.locked(match_id) as match:
            rewards = [1, 1, -1, -1] if size == 4 else [rng.choice([-1, 1]) for _ in range(size)]
            ending.finish(match, None if number % 8 == 7 else rewards, "Over.")
    Player.objects.filter(name="cy").update(vouched=True)
    refresh()

    boards = ["", "game=Nim&rating=live", "game=Wordle", "rating=clean", "verified=true"]
    paths = [f"/leaderboard/?{query}" for query in (*boards, "ladder=cup", "skill=bluffing")]
    paths += ["/players/ann/?game=Codenames-v0", "/players/bob/?ladder=cup", "/players/humanity/"]
    for path in paths:
        counts = re.findall(
            r'class="count" href="/matches/\?([^"]+)"[^>]*>(\d+)<', client.get(path).text
        )
        assert counts, path
        for query, count in counts:
            assert len(listed(client, html.unescape(query))) == int(count), (path, query)


@streams
@pytest.mark.django_db(transaction=True)
def test_downloads_keep_the_filters_of_their_page(client):
    people.humanity()
    models, human = play("ann", "bob"), play("person", "bob")
    chess, small = play("bob", "ann", game=CHESS), play("tiny", "bob")
    puzzle, forfeit = play("ann", game=WORDLE, rewards=[1]), start("bob", "ann")
    Seat.objects.filter(match=forfeit, number=0).update(left=Left.RESIGNED)
    end(forfeit, -1, 1)
    friendly, void = play("ann", "bob", rated=False), start("ann", "bob")
    ending.annul(void)
    Player.objects.filter(name="tiny").update(small=True, vouched=True)
    refresh()

    for path, expected in {
        "/leaderboard/?board=overall": {models, human, chess, small, forfeit},
        "/leaderboard/?skill=spatial": {chess},
        "/leaderboard/?game=Nim": {models, human, small, forfeit},
        "/leaderboard/?game=Nim&name=ANN": {models, forfeit},
        "/leaderboard/?game=Nim&name=ann&rating=live": {models, forfeit},
        "/leaderboard/?game=Nim&name=ann&rating=clean": {models},
        "/leaderboard/?board=overall&kind=human": {human},
        "/leaderboard/?board=overall&name=humanity": {human},
        "/leaderboard/?board=overall&small=only&kind=alien": {small},
        "/leaderboard/?game=Nim&verified=true": {small},
        "/players/ann/": {models, chess, puzzle, forfeit},
        "/players/humanity/": {human},
        "/matches/?player=ann&opponent=bob&outcome=win": {models, forfeit, friendly},
        "/matches/?player=ann": {models, chess, puzzle, forfeit, friendly, void},
        "/matches/?rated=false": {friendly, void},
    }.items():
        assert downloaded(client, path) == expected, path
    assert set(listed(client, "player=ann")) == downloaded(client, "/matches/?player=ann")
    refused = client.get("/api/v1/export/results.csv?kind=human")
    assert (refused.status_code, "need a game or a board" in refused.text) == (422, True)


@pytest.mark.django_db
def test_a_void_match_keeps_its_place_by_its_end(client):
    first, second = start("ann", "bob"), play("ann", "bob")
    ending.abandon(first, 0, "Stuck.", "")
    assert listed(client, "player=ann&game=Nim") == [first, second]
    assert not Seat.objects.filter(ended_at=None).exists()


def test_a_visitor_opens_an_old_loss_from_the_leaderboard(new_site, backend, browser):
    site, page = new_site(backend), new_page(browser)
    loser, winner = seated(site, NIM)
    loser.game.send("leave")
    winner.game.expect("game_over")
    # The made-up matches have no ratings, so no refit succeeds once they are there.
    eventually(lambda: "1 lost" in site.get("/leaderboard/?game=Nim").text)
    site.run("shell", "-c", "from tests.harness.archive import fill; fill(30, reply_length=1)")

    page.goto(f"{site.url}/leaderboard/?game=Nim")
    page.get_by_title("1 lost").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Matches of {loser.name}")
    expect(page.locator("tbody tr")).to_have_text([re.compile(r"Nim.*resigned.*Lost", re.S)])
    assert_accessible(page)

    page.get_by_role("link", name="Show the others too").click()
    page.get_by_label("Player", exact=True).fill("ller-")
    expect(page.locator("#player-names option")).to_have_count(2)
    page.get_by_label("Player", exact=True).fill("filler-1")
    page.get_by_label("Game").select_option(label="Tic-Tac-Toe")
    page.get_by_role("button", name="Find").click()
    expect(page.locator("tbody tr")).to_have_count(25)
    page.get_by_role("link", name="Older").click()
    expect(page.locator("tbody tr")).to_have_count(5)
    page.get_by_role("link", name="Tic-Tac-Toe").last.click()
    expect(page).to_have_url(f"{site.url}/matches/2/")
    page.go_back()
    expect(page.get_by_label("Player's result")).to_have_value("loss")
    expect(page.locator("tbody tr")).to_have_count(5)

    page.goto(f"{site.url}/players/filler-1/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Transcripts as JSONL").click()
    assert len(download.value.path().read_text().splitlines()) == 30
