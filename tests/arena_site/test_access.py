"""Every route and socket, tried by visitors who must not see or change another's data."""

import re
from types import SimpleNamespace

import pytest
import requests
from django.contrib.auth.models import User
from websockets.exceptions import InvalidStatus

from agents import credentials, people
from agents.models import Call, Endpoint, Kind, Player
from arena_games import catalog
from leaderboard.models import Snapshot
from matches.actions import ending, joining, starting
from matches.actions.moving import submit_move
from matches.matchmaking.play_requests import PlayRequest
from matches.models import Review
from matches.sockets.routing import sockets
from tests.harness.clients import Model, Socket, seated
from tests.harness.cups import Cup
from tests.harness.researcher import Researcher
from tests.harness.routes import routes, stored, text_of
from tournaments.models import Run

VISITORS = ("stranger", "guest", "another owner", "banned")

PUBLIC = """
    / /play/ /play/queue/ /play/invitation/<code>/ /watch/ /games/ /games/<game_id>/ /leaderboard/
    /leaderboard/method/ /players/<slug>/ /register_model /register_mgc_model /tournaments/ /healthz
    /api/v1/ /api/v1/docs /api/v1/openapi.json /api/v1/games /api/v1/leaderboard /api/v1/standings
    /api/v1/players /api/v1/players/<slug> /api/v1/matches /api/v1/results /admin/login/
    /api/v1/export/results.csv /api/v1/export/transcripts.jsonl /matches/
    /suites/ /suites/<suite>/ /player-names/
    /drawings.css /leaderboard/cite/ /leaderboard/cited/<key>/ /leaderboard/cited/<key>/data
    /competitions/ /competitions/<competition>/ /competitions/<competition>/record/
    /competitions/<competition>/matches/ /competitions/<competition>/schedule/ /api/v1/competitions
    /api/v1/competitions/<competition> /api/v1/competitions/<competition>/standings
    /api/v1/competitions/<competition>/record /tournaments/difference/
    /competitions/new/guide/
"""
IF_THE_MATCH_IS_PUBLIC = (
    "/matches/<match_id>/ /matches/<match_id>/game.<extension> /api/v1/matches/<match_id> "
    "/matches/<match_id>/fork/"
)
ANY_ACCOUNT = """
    /account/data.zip /account/delete/
    /account/ /models/ /models/new/ /models/claim/ /models/test/ /competitions/new/
    /competitions/<competition>/join/ /models/compare/ /tournaments/yours/
"""
NOT_THEIRS = """
    /models/<player_id>/ /models/<player_id>/edit/ /models/<player_id>/test/ /events /metrics
    /matches/<match_id>/rematch/ /matches/<match_id>/report/ /matches/<match_id>/rating/
    /tournaments/<run_id>/ /tournaments/<run_id>/publish/ /tournaments/<run_id>/report.<form>
    /tournaments/<run_id>/stop/ /tournaments/<run_id>/resume/ /tournaments/<run_id>/records/<name>
    /tournaments/<run_id>/waiting/<contestant_id>-<signature> /models/<player_id>/evaluate/
    /competitions/<competition>/edit/ /competitions/<competition>/organise/
    /competitions/<competition>/organise/keys.csv /competitions/<competition>/organise/keys.xlsx
    /competitions/<competition>/teams/<team_id>/ /api/v1/competitions/<competition>/dataset.zip
    /api/v1/competitions/<competition>/team/matches.jsonl /api/v1/runs /api/v1/runs/<run_id>
    /api/v1/runs/<run_id>/stop /api/v1/runs/<run_id>/resume /api/v1/runs/<run_id>/publish
    /api/v1/runs/<run_id>/matches /api/v1/runs/<run_id>/events
    /api/v1/runs/<run_id>/compare/<other_id> /api/v1/competitions/<competition>/team/next
"""


def audience(route):
    """A new route fails here until it is listed."""
    for listed in (PUBLIC, IF_THE_MATCH_IS_PUBLIC, ANY_ACCOUNT, NOT_THEIRS):
        if route in listed.split():
            return listed
    return {"admin": NOT_THEIRS, "accounts": PUBLIC}[route.split("/")[1]]


@pytest.fixture
def theirs(transactional_db):
    """One researcher's models, matches and run, and the secrets in them."""
    owner = User.objects.create_user("owner", "owner@secret.example")
    own = {"owner": owner, "email": "model@secret.example"}
    remote = Player.objects.create(name="remote", kind=Kind.REMOTE, token_hash="f" * 64, **own)
    hosted = Player.objects.create(name="hosted", kind=Kind.HOSTED, **own)
    sealed = credentials.seal("sk-secret")
    Endpoint.objects.create(player=hosted, base_url="https://secret.example", sealed_key=sealed)
    Call.objects.create(player=hosted, lineage=hosted.pk, error="secret error")
    players, chess = [remote, people.admit({}, owner)], catalog.find("Chess-v0")
    live, ended = (
        starting.start_match(*starting.deal(chess, 2), players, rated=True) for _ in "ab"
    )
    private = starting.start_match(
        *starting.deal(chess, 2), players, rated=False, visibility="private"
    )
    for match in (live, ended, private):
        for seat in match.seats.all():
            joining.join(seat, "socket")
        submit_move(match.seats.first(), 1, "[e2e4]" if match is ended else "secret plan [e2e4]")
        if match is not live:
            ending.leave(match.seats.first())
    run = Run.objects.create(kind="rank", label="secret run", profile={})
    cup = Cup()
    team = cup.team("theirs")
    secrets = ["secret.example", "sk-secret", "secret error", "secret plan", "secret run"]
    secrets += [sealed, remote.token_hash, str(live.seed), str(private.seed), team.key_hash]
    values = {
        "player_id": [remote.pk, hosted.pk],
        "match_id": [live.pk, ended.pk, private.pk],
        "run_id": [run.pk],
        "competition": [cup.slug],
        "slug": [remote.slug, hosted.slug],
        "game_id": ["Chess-v0"],
        "code": [PlayRequest.among_friends([chess.id]).invitation],
    }
    return SimpleNamespace(**locals())


def become(visitor, client):
    if visitor in ("another owner", "banned"):
        client.force_login(User.objects.create_user(visitor))
    if visitor != "stranger":
        client.post("/play/", {"game": "Nim-v0"})
    Player.objects.filter(owner__username="banned").update(banned=True)


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
@pytest.mark.parametrize("visitor", VISITORS)
def test_no_route_shows_or_changes_what_is_anothers(client, theirs, visitor):
    become(visitor, client)
    before, query = stored(), f"?run_id={theirs.run.pk}&game=Chess-v0&after=0"
    form = {"action": "token", "published": "1", "detail": "Spam", "token": "f" * 64}
    for route in sorted(set(routes()) - {"/accounts/logout/"}):
        named = re.search(r"<(\w+)>", route)
        for value in theirs.values.get(named and named[1], [1]):
            path = route.replace("<extension>", "pgn").replace("<form>", "md")
            path = path.replace("<team_id>", str(theirs.team.pk)).replace("<name>", "manifest.json")
            path = re.sub(r"<\w+>", str(value), path)
            allowed = audience(route)
            closed = (
                allowed is NOT_THEIRS
                or (allowed is IF_THE_MATCH_IS_PUBLIC and value == theirs.private.pk)
                or (allowed is ANY_ACCOUNT and visitor in ("stranger", "guest"))
            )
            posted = client.post(path, form)
            for answer in (client.get(path + query), posted):
                body = text_of(answer)
                assert not [each for each in theirs.secrets if each in body], path
                assert answer.status_code < 500 or path == "/healthz", path
                signs_out = path in ("/admin/logout/", "/account/delete/") and "Location" in answer
                to_log_in = signs_out or "/login/" in answer.get("Location", "")
                assert not closed or to_log_in or answer.status_code in (401, 403, 404, 405), path
    after = stored()
    if visitor == "stranger":  # Accepting the invitation made a guest.
        assert after[Player].pop()["name"].startswith("Guest ")
    after[Snapshot] = before[Snapshot]  # Anybody may cite a board.
    after[Review] = before[Review]  # Opening a public replay has its moves judged.
    assert after == before


def test_the_walk_would_notice_a_secret(client, theirs):
    client.force_login(theirs.owner)
    assert "secret error" in client.get(f"/models/{theirs.hosted.pk}/").text


def test_a_banned_person_cannot_queue_rematch_or_report(client, theirs):
    client.force_login(theirs.owner)
    ending.leave(theirs.live.seats.first())
    Player.objects.update(banned=True)
    for path in ("/play/", *(f"/matches/{theirs.ended.pk}/{to}/" for to in ("rematch", "report"))):
        answer = client.post(path, {"game": "Nim-v0", "detail": "Spam"})
        assert (answer.status_code, "banned" in answer.text) == (403, True)


def test_no_socket_lets_in_anybody_but_its_own(shared_site):
    site = shared_site(ARENA_BOT_WAIT_SECONDS=0)

    def cookie(session):
        session.get(f"{site.url}/play/")
        form = {"game": "Nim-v0", "csrfmiddlewaretoken": session.cookies["csrftoken"]}
        assert session.post(f"{site.url}/play/", form).ok
        return f"sessionid={session.cookies['sessionid']}"

    def dial(path, cookie="", origin=site.url):
        try:
            headers = {"Cookie": cookie}
            return Socket(site, site.ws_url + path, origin=origin, additional_headers=headers)
        except InvalidStatus as refusal:
            assert refusal.response.status_code == 403
            return None

    def match_path_of(cookie):
        lobby = dial("/play/queue/ws", cookie).connection
        while not (found := re.search(r"/matches/\d+/", lobby.recv(30))):
            pass
        return found[0]

    seated_guest, banned_guest = cookie(requests.Session()), cookie(requests.Session())
    own_match, banned_match = match_path_of(seated_guest), match_path_of(banned_guest)
    (model,), (banned_model,) = seated(site, "Nim-v0", 1), seated(site, "Nim-v0", 1)
    matches = [int(banned_match.split("/")[2]), banned_model.match_id]
    ban = f"Player.objects.filter(seats__match__in={matches}).exclude(kind='bot')"
    site.run("shell", "-c", f"{ban}.update(banned=True)")
    visitors = {
        "stranger": ("", ""),
        "guest": (cookie(requests.Session()), "guess"),
        "another owner": (cookie(Researcher(site).session), Model(site).token),
        "banned": (banned_guest, banned_model.token),
    }

    for visitor, (session, token) in visitors.items():
        opens = {
            f"/ws?model_name={model.name}&model_token={token}": False,
            f"/game/{model.match_id}/ws?token={token}": False,
            "/play/queue/ws": visitor in ("guest", "another owner"),
            f"{own_match}ws": False,
            f"{own_match}watch": True,
            "/anything/else": False,
        }
        assert len(opens) == len(sockets.routes)
        assert {path: bool(dial(path, session)) for path in opens} == opens, visitor
    assert not dial(f"/ws?model_name={banned_model.name}&model_token={banned_model.token}")
    assert not dial(f"/game/{banned_model.match_id}/ws?token={banned_model.token}")
    assert not dial(f"{banned_match}ws", banned_guest)
    for path in ("/play/queue/ws", f"{own_match}ws"):
        assert dial(path, seated_guest)
        for origin in (None, "null", "https://elsewhere.example", "http://127.0.0.1:1"):
            assert not dial(path, seated_guest, origin), origin
