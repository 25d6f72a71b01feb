import base64

import pytest

from agents.models import Call, Endpoint, Kind
from leaderboard.models import Standing
from leaderboard.rules import UNLINKED
from matches.actions import ending
from matches.actions.moving import submit_move
from matches.models import Match
from tests.harness.archive import fill
from tests.matches.conftest import new_match, new_player  # noqa: F401

pytestmark = pytest.mark.django_db


@pytest.fixture
def start(request):
    return request.getfixturevalue("new_match")


@pytest.fixture
def get(client):
    def get(path, code=200, **query):
        answer = client.get(f"/api/v1/{path}", query)
        assert answer.status_code == code, answer.content
        return answer.json()

    return get


@pytest.fixture
def walk(get):
    """One key of every item of a list, fetched two at a time."""

    def walk(path, key="id", **query):
        page = get(path, limit=2, **query)
        found = [item[key] for item in page["items"]]
        return found + (walk(path, key, **query | {"cursor": page["next"]}) if page["next"] else [])

    return walk


def test_matches_are_filtered_and_paged_newest_first(walk):
    fill(3, "2026-01-01T12:00Z")
    fill(2, "2026-01-02T12:00Z")
    ids = list(Match.objects.order_by("-id").values_list("id", flat=True))

    assert walk("matches") == walk("matches", game="tictactoe", status="finished") == ids
    assert walk("matches", player="FILLER-0", outcome="win") == ids
    assert walk("matches", player="filler-0", outcome="loss") == []
    assert walk("matches", game="Chess-v0") == walk("matches", status="live") == []
    assert walk("matches", since="2026-01-02") == ids[:2]
    assert walk("matches", until="2026-01-01") == ids[2:]
    assert walk("matches", until="2026-01-02T13:00+02:00") == ids[2:]
    assert walk("results", "match_id", player="filler-1", since="2026-01-02") == ids[:2]
    assert walk("results", "player") == ["filler-1"] * 2 + ["filler-0"] * 2 + [
        *["filler-1"] * 3,
        *["filler-0"] * 3,
    ]


def test_a_live_match_neither_shows_nor_is_found_by_its_players(start, get, walk):
    match = start()
    seat = match.seats.first()
    submit_move(seat, 1, "My secret plan: [4]")

    assert walk("matches", status="live") == [match.pk]
    assert walk("matches", player=seat.player.slug) == []
    assert walk("matches", player=seat.player.slug, status="live") == []
    shown = get(f"matches/{match.pk}")
    for each in shown["seats"] + get("matches")["items"][0]["seats"]:
        assert {key for key, value in each.items() if value is not None} == {"seat"}
    assert {key: value for key, value in shown["moves"][0].items() if value is not None} == {
        "seat": 0,
        "action": "[4]",
    }
    ending.leave(seat)
    assert walk("matches", player=seat.player.slug) == [match.pk]


def test_a_private_match_appears_nowhere(get, walk):
    fill(1)
    Match.objects.update(visibility="private")

    assert walk("matches") == walk("matches", player="filler-0") == walk("results", "seat") == []
    get(f"matches/{Match.objects.get().pk}", 404)


def test_an_ended_match_shows_what_calls_cost_but_not_their_errors(get):
    fill(1)
    match = Match.objects.get()
    Match.objects.update(worker_seats=[0, 1])
    match.moves.filter(number=2).update(by_stand_in=True)
    call = {"player": match.seats.first().player, "lineage": 1, "match_id": match.pk}
    Call.objects.create(**call, move_number=1, cost=0.25, error="Bad key sk-secret")
    Call.objects.create(**call, move_number=1, cost=0.5, prompt_tokens=7, reasoning="Hmm.")
    Call.objects.create(**call, move_number=2, cost=1, reasoning="Too late.")

    own, stand_ins = get(f"matches/{match.pk}")["moves"]
    assert (own["reasoning"], own["prompt_tokens"], own["cost"]) == ("Hmm.", 7, 0.75)
    assert (stand_ins["stand_in"], stand_ins["reasoning"], stand_ins["cost"]) == (True, None, None)
    assert "sk-secret" not in str(own)


def test_players_and_ratings_show_nothing_private(start, get, walk):
    matches = [start() for _ in range(3)]
    for match in matches:
        ending.leave(match.seats.last())
    player = matches[0].seats.first().player
    player.email, player.token_hash, player.paused_because = "secret@x.org", "secret", "secret"
    player.kind = Kind.HOSTED
    player.save()
    Endpoint.objects.create(
        player=player, base_url="https://secret.example", system_prompt="secret"
    )

    shown = get(f"players/{player.slug}")
    assert "secret" not in str([shown, get("players")])
    (rating,) = shown["ratings"]
    assert (rating["game"], rating["win_rate"], rating["provisional"]) == ("TicTacToe-v0", 1, True)
    assert walk("leaderboard", "wins", game="TicTacToe-v0") == [1, 1, 1, 0, 0, 0]
    (listed,) = get("leaderboard", game="TicTacToe-v0", kind="hosted")["items"]
    assert listed.items() >= rating.items()
    assert walk("leaderboard", "slug", game="TicTacToe-v0", name=player.name.upper()) == [
        player.slug
    ]
    assert set(walk("players", "slug")) >= set(walk("leaderboard", "slug", game="TicTacToe-v0"))


def test_standings_put_unconnected_players_last(request, walk):
    make = request.getfixturevalue("new_player")
    for rating, section in [(9, UNLINKED), (1, 0), (2, 0), (2, 0), (8, UNLINKED)]:
        numbers = dict.fromkeys(["rating", "low", "high", "cautious"], rating)
        Standing.objects.create(
            player=make(), board="overall", clean_only=False, section=section, **numbers
        )

    assert walk("standings", "rating", board="overall") == [2, 2, 1, 9, 8]
    assert walk("standings", "rating", clean="true") == []
    for board in ("skill:logic", "BalancedSubset-v0", "Chess-v0"):
        assert walk("standings", "rating", board=board) == []


def test_bad_parameters_get_a_4xx_that_says_why(client):
    keys = [b"[99999999999999999999]", b"[NaN, 1]", b'["a"]', b"{}", b"\xff", b"[[1]]"]
    bad = ["\0", "9" * 30, "-1", "é", "x" * 5000, "0001-01-01T00:00+10:00", "2026-13-01"]
    bad += [base64.urlsafe_b64encode(key).decode() for key in keys]
    filters = ["game", "player", "outcome", "since", "until", "ladder"]
    more = ["opponent", "placed", "seat", "role", "board", "counted", "rating", "verified", "kind"]
    routes = {
        "matches": [*filters, "opponent", "status", "cursor", "limit"],
        "results": [*filters, "cursor", "limit"],
        "export/results.csv": [*filters, *more],
        "export/transcripts.jsonl": filters,
        "players": ["kind", "cursor", "limit"],
        "leaderboard": ["game", "kind", "cursor", "limit"],
        "standings": ["board", "clean", "verified", "ladder", "rating", "small", "cursor", "limit"],
    }
    paths = ["players/%00", "players/nobody", "players?name=%00", f"matches/{'9' * 30}"]
    answers = [client.get(f"/api/v1/{path}") for path in [*paths, "matches?outcome=win"]]
    for route, names in routes.items():
        for query in ({"game": "Nim-v0", name: value} for name in names for value in bad):
            answers.append(client.get(f"/api/v1/{route}", query))
    for answer in answers:
        assert answer.status_code in (404, 422), answer.request
        assert isinstance(answer.json()["detail"], str)


def test_the_reference_lists_every_route_and_links_to_no_other_host(client, get):
    page = client.get("/api/v1/docs").text

    assert all(path in page for path in get("openapi.json")["paths"])
    assert "://" not in page
    assert page.count("<script") == page.count("<script src=")
