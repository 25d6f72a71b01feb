from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from agents.models import Player
from leaderboard.standings.refreshing import refresh


@pytest.fixture(autouse=True)
def _a_little_history(record):
    record("old", "<b>ace</b>", when=timezone.now() - timedelta(days=40))
    record("<b>ace</b>", "tiny", when=timezone.now() - timedelta(days=5))
    for _ in range(12):
        record("<b>ace</b>", "tiny", swap=True, moves=4, invalid_moves=1, seconds=10, cost=0.25)
    record("person", "tiny", game="Poker-v0", role="Dealer")
    Player.objects.filter(name="tiny").update(small=True, standard=True)
    Player.objects.filter(name="old").update(tools=True)
    refresh()


def names(client, query):
    """The players' names as the page lists them. Asserts that the API agrees."""
    tables = client.get(f"/leaderboard/?{query}").context["tables"]
    shown = [row.standing.name for table in tables for row in table.rows]
    if "alien" not in query:
        route = "leaderboard" if "live" in query else "standings"
        answer = client.get(f"/api/v1/{route}?{query}").json()
        assert [item["name"] for item in answer["items"]] == shown
    return shown


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("game=Nim", {"<b>ace</b>", "old", "tiny"}),
        ("game=Nim&inactive=hide&small=hide", {"<b>ace</b>"}),
        ("game=Nim&rating=clean&inactive=only", {"old"}),
        ("standard=only", {"tiny"}),
        ("tools=only", {"old"}),
        ("game=Nim&rating=live&tools=hide", {"<b>ace</b>", "tiny"}),
        ("subset=1&kind=human", {"person", "Humanity"}),
        ("skill=bluffing&kind=model", {"tiny"}),
        ("board=overall&name=ACE", {"<b>ace</b>"}),
        ("game=Chess", set()),
        ("game=Nim&rating=live&small=only", {"tiny"}),
        ("game=Nim&verified=true", set()),
        ("game=Poker&name=%00&kind=alien&page=x&window=x", {"person", "Humanity", "tiny"}),
    ],
)
def test_filters_in_the_url(client, query, expected):
    assert set(names(client, query)) == expected


def test_a_player_with_tools_is_marked_on_its_page_on_boards_and_in_the_api(client):
    tag = '<span class="tag">tools</span>'
    pages = ("/players/old/", "/players/tiny/", "/leaderboard/", "/leaderboard/?tools=hide")
    assert [client.get(page).text.count(tag) for page in pages] == [1, 0, 1, 0]
    assert "tools=only" in client.get("/leaderboard/?tools=only").context["downloads"]
    for route in ("players", "standings", "leaderboard?game=Nim"):
        items = client.get(f"/api/v1/{route}").json()["items"]
        assert [item["name"] for item in items if item["tools"]] == ["old"], route


def test_a_row_shows_its_numbers_as_text_and_a_filter_keeps_its_rank(client, record):
    assert client.get("/leaderboard/?game=Nim").context["tables"][0].heading == "Provisional"
    for _ in range(10):
        record("<b>ace</b>", "old", swap=True)
    refresh()
    page = client.get("/leaderboard/?game=Nim&name=tiny")
    (row,) = page.context["tables"][0].rows
    assert row.ranks.place == 3
    for shown in ("0 / 0 / 13", "25%", "2.5 s", "$0.250"):
        assert shown in strip_tags(page.text)
    assert "<b>ace" not in client.get("/leaderboard/?game=Nim").text


def test_a_banned_player_is_off_the_board(client):
    Player.objects.filter(name="tiny").update(banned=True)
    assert "tiny" not in names(client, "") + names(client, "game=Nim")
    assert "tiny" not in names(client, "game=Nim&rating=live")


def test_a_game_that_errors_decide_carries_a_warning(client, record):
    assert "invalid moves touched" not in client.get("/leaderboard/?game=Nim").text
    for _ in range(6):
        record("old", "tiny", at_fault=["tiny"])
    refresh()
    assert "touched 30% of" in client.get("/leaderboard/?game=Nim").text


def test_each_window_of_history_starts_from_the_rating_then(client):
    def first(window):
        (series,) = client.get(f"/players/baceb/?window={window}").context["chart"].series
        return int(series.summary.split()[1])

    Player.objects.update(vouched=True)
    refresh(everything=True)
    Player.objects.filter(name="<b>ace</b>").update(slug="baceb")
    assert first("30d") == first("7d") < first("48h")


def test_a_players_page_has_its_records_and_unknown_skills_are_none(client):
    page = client.get("/players/tiny/?vs=OLD&vs=nobody&vs=person&vs=humanity")
    context = page.context
    assert [(rival.name, strip_tags(record)) for rival, _, record in context["rivals"]] == [
        ("<b>ace</b>", "0 / 0 / 13"),
        ("person", "0 / 0 / 1"),
    ]
    assert context["summary"].seats == [[0, 0, 0, 6], [1, 0, 0, 7]]
    assert [series.name for series in context["radar"].series] == ["tiny", "old", "person"]
    assert [value == "none" for value in dict(context["skills"])["Bluffing"]] == [
        False,
        True,
        False,
    ]
    assert "No player is called nobody" in page.text
    assert 'href="/matches/15/"' in page.text
    assert "Dealer" in client.get("/players/tiny/?game=Poker-v0").text
    for path in ("/players/humanity/", "/leaderboard/method/"):
        assert client.get(path).status_code == 200


def test_the_number_of_queries_does_not_grow_with_the_data(client, record):
    def queries():
        counts = []
        for path in ("/leaderboard/", "/leaderboard/?game=Nim", "/players/tiny/"):
            with CaptureQueriesContext(connection) as made:
                client.get(path)
            counts.append(len(made))
        return counts

    before = queries()
    for number in range(30):
        record("tiny", f"rival {number}", game=["Nim-v0", "Chess-v0"][number % 2])
    refresh()
    assert queries() == before
