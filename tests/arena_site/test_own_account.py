"""Downloading an account's data, and deleting the account."""

import gzip
import hashlib
import io
import json
import zipfile
from types import SimpleNamespace

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.utils import timezone

from agents import api_keys, credentials, people
from agents.models import Call, Endpoint, Kind, Player
from arena_games import catalog
from competitions.actions import teams
from competitions.models import Standings
from leaderboard.citing import snapshots
from leaderboard.listing import Listing
from leaderboard.models import Ladder, Rating, Snapshot
from leaderboard.standings import seats
from matches.actions import ending, joining, starting
from matches.actions.moving import submit_move
from matches.models import Match, Report
from matches.records import sent_prompts
from tests.harness.cups import Cup
from tests.harness.routes import stored
from tournaments import actions, presets
from tournaments.models import Run
from tournaments.playing import advancing
from tournaments.records import events

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

PASSWORD = "long and unusual"
MARK = "lovelace"
"""It is in everything that Ada wrote, so none of that is left once no row has it."""


def prompt(match, player, system):
    seat = match.seats.get(player=player).number
    sent_prompts.PromptWriter().store(match, seat, [{"role": "system", "content": system}])


def begin(first, second, **options):
    nim = catalog.find("Nim")
    match = starting.start_match(*starting.deal(nim, 2), [first, second], **options)
    for seat in match.seats.all():
        if seat.player.uses_socket:
            joining.join(seat, "socket")
    return Match.objects.get(pk=match.pk)


def won_by(winner, loser):
    match = begin(winner, loser, rated=True)
    if winner.kind == Kind.HOSTED:
        prompt(match, winner, winner.endpoint.system_prompt)
    submit_move(match.seats.get(number=0), 1, "[0 1]")
    ending.leave(match.seats.get(number=1))
    return match


def hosted(name, owner, system):
    player = Player.objects.create(name=name, kind=Kind.HOSTED, owner=owner, description=system)
    where = {"base_url": f"https://{name}.example/v1", "sealed_key": credentials.seal("sk-secret")}
    Endpoint.objects.create(player=player, model=name, system_prompt=system, **where)
    return Player.objects.get(pk=player.pk)


def compared(owner, model):
    """Return a run between two prompts of one model, in which one match has been played."""
    second = {"name": f"{model.name}, terse", "system_prompt": f"Be terse, {MARK}."}
    definition = presets.comparison(
        [(model, {}), (model, second)], [], {"games": ["Nim"], "rounds": 1}
    )
    run = actions.create(definition, owner)
    actions.start(run)
    fixture = run.fixtures.first()
    players = [run.contestants.get(name=name).player for name in fixture.lineup]
    fixture.match = begin(*players, rated=False, visibility="private")
    fixture.logged_moves = 0
    fixture.save()
    prompt(fixture.match, players[0], f"Be terse, {MARK}.")
    ending.leave(fixture.match.seats.first())
    events.catch_up(run)
    with events.journal(run) as added:
        added.add("failure", fixture.lineup[0], match_id=fixture.match_id, error=f"No {MARK}")
    advancing.halt(run, f"{model.name} failed.")
    advancing.close(run)
    return run


@pytest.fixture
def ada(transactional_db, client, monkeypatch):
    monkeypatch.setattr("arena_lib.broker.send", lambda *_: None)
    Ladder.objects.get_or_create(slug="open")  # An earlier test may have flushed it.
    cup = Cup(["Nim-v0"], embargo=True)
    user = User.objects.create_user(f"ada-{MARK}", f"{MARK}@example.org", PASSWORD)
    EmailAddress.objects.create(user=user, email=user.email)
    key, person = api_keys.make(user, MARK), people.admit({}, user, "her-address")
    model = hosted(f"{MARK}-model", user, f"Win, {MARK}.")
    Call.objects.create(player=model, lineage=model.pk, error=f"No route to {MARK}.example")
    rival = hosted("rival", User.objects.create_user("bob"), "Bob's private prompt.")
    won, lost = won_by(model, rival), won_by(rival, person)
    Report.objects.create(match=lost, summary=f"Reported by {person}", detail="It cheated.")
    teams.join(cup.team("L"), user)
    cup.stored.organisers.add(user)
    cup.stored.record(user.username, "Changed the rules.")
    entry, other = cup.entries(f"{MARK}-entry other")
    Player.objects.filter(pk=entry.pk).update(owner=user, email=user.email)
    withheld = cup.beat(entry, other)
    cup.advance()
    cup.tick()
    assert cup.order(client) == [entry.name, "other"]
    cited = snapshots.request(Listing("Nim-v0"), {}, timezone.now().date(), "")
    snapshots.compute(cited.pk)
    run, live = compared(user, model), begin(person, rival, rated=True)
    client.force_login(user)
    return SimpleNamespace(**locals())


def rows_that_name_her():
    found = stored() | {EmailAddress: list(EmailAddress.objects.values())}
    tables = [
        gzip.decompress(each.data) + repr(each.rows).encode() for each in Standings.objects.all()
    ]
    found[Snapshot] = list(Snapshot.objects.values("rows"))
    return [row for rows in (*found.values(), tables) for row in rows if MARK in repr(row)]


def unzipped(answer):
    archive = zipfile.ZipFile(io.BytesIO(b"".join(answer)))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_download_has_all_that_is_hers_and_no_secret(client, admin_client, ada):
    User.objects.filter(pk=ada.user.pk).update(is_staff=True)  # Which must show her no more.
    files = unzipped(client.get("/account/data.zip"))

    about, players = json.loads(files["account.json"]), json.loads(files["players.json"])
    assert (about["email"], about["organises"]) == (ada.user.email, ["cup"])
    assert about["teams"] == [{"competition": "cup", "team": "L", "joined": True}]
    assert about["reports"][0]["detail"] == "It cheated."
    (model,) = (each for each in players if each["kind"] == "hosted")
    assert (model["settings"]["system_prompt"], model["ratings"][0]["wins"]) == (f"Win, {MARK}.", 1)
    played = [json.loads(line) for line in files["transcripts.jsonl"].splitlines()]
    assert [each["id"] for each in played] == [ada.won.pk, ada.lost.pk]
    assert played[0]["turns"][0]["messages"][0]["content"] == f"Win, {MARK}."
    assert json.loads(files["competitions/cup.jsonl"])["id"] == ada.withheld.pk
    assert len(files["results.csv"].splitlines()) == 5
    assert "No route" in files["calls.csv"]
    assert json.loads(files[f"runs/{ada.run.pk}.json"])["profile"]["seed"] is None
    secrets = ["Bob's", "sk-secret", ada.model.endpoint.sealed_key, ada.key, ada.user.password]
    assert not [each for each in secrets if each in "".join(files.values())]

    form = {"action": "download", "_selected_action": ada.user.pk}
    assert unzipped(admin_client.post("/admin/auth/user/", form)) == files


def by_her_page(client, admin_client, ada):
    assert "1 match in progress" in client.get("/account/delete/").text
    assert client.post("/account/delete/", {"password": "wrong"}).status_code == 400
    assert rows_that_name_her()
    for _ in "a double click"[:2]:
        assert client.post("/account/delete/", {"password": PASSWORD})["Location"] == "/"


def by_an_admin(client, admin_client, ada):
    admin_client.post(
        "/admin/agents/player/", {"action": "vouch", "_selected_action": ada.model.pk}
    )
    page = f"/admin/auth/user/{ada.user.pk}/delete/"
    assert "under a neutral name" in admin_client.get(page).text
    assert admin_client.post(page, {"post": "yes"}).status_code == 302


def by_the_command(client, admin_client, ada):
    with pytest.raises(CommandError, match="Add --yes"):
        call_command("delete_account", ada.user.username)
    call_command("delete_account", ada.user.username.upper(), "--yes", stdout=io.StringIO())
    with pytest.raises(CommandError, match="No account has the username"):
        call_command("delete_account", f"Deleted account {ada.user.pk}", "--yes")


@pytest.mark.parametrize("delete", [by_her_page, by_an_admin, by_the_command])
def test_deleting_erases_all_that_is_hers_and_changes_no_result(client, admin_client, ada, delete):
    def figures():
        cup = [(row["rank"], row["rating"]) for row in ada.cup.standings(admin_client)]
        table = [row["turns"] for row in Run.objects.get(pk=ada.run.pk).report["table"]]
        return cup, table, list(Rating.objects.filter(player=ada.model).values())

    before = figures()
    delete(client, admin_client, ada)

    assert rows_that_name_her() == []
    assert figures() == before
    ada.model.refresh_from_db()
    assert ada.model.name.startswith("Deleted player ")
    assert (ada.model.endpoint.sealed_key, api_keys.holder_of(ada.key)) == ("", None)
    assert not Player.objects.filter(owner=ada.user).exclude(token_hash="", address="").exists()
    assert not seats.roster("open").entrants[ada.model.pk].house
    assert ada.live.seats.get(player=ada.person).outcome == "loss"
    assert "Bob's private" in str(stored())
    cited = client.get(f"/leaderboard/cited/{ada.cited.pk}/")
    data = client.get(f"/leaderboard/cited/{ada.cited.pk}/data").content
    assert ada.model.get_absolute_url() in cited.text
    assert hashlib.sha256(data).hexdigest() in cited.text
    for page in (ada.model, ada.won, ada.run, ada.cup.stored):
        assert admin_client.get(page.get_absolute_url()).status_code == 200
    assert "Deleted account" not in admin_client.get("/admin/auth/user/").text.split("<tbody>")[1]

    assert client.get("/account/").status_code == 302
    again = {"username": f"ada-{MARK}", "email": f"{MARK}@example.org", "password1": PASSWORD}
    assert client.post("/accounts/signup/", again)["Location"] == "/models/"


def test_an_admin_cannot_delete_their_own_account_by_a_slip(admin_client, admin_user):
    page = admin_client.post(f"/admin/auth/user/{admin_user.pk}/delete/", {"post": "yes"})
    assert "Your own account" in page.text
    assert User.objects.get().is_active
