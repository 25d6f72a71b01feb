"""Filling a site with one of everything, in `arena shell` while the site is stopped."""

from django.contrib.auth.models import User
from django.utils import timezone

from agents import api_keys, people
from agents.models import Endpoint, Kind, Player
from arena_games import catalog
from competitions.actions import teams
from leaderboard.citing import snapshots
from leaderboard.listing import Listing
from matches.actions import ending, joining, starting
from matches.actions.moving import submit_move
from tests.harness.cups import FINAL, LADDER, Cup
from tournaments import owned_runs, presets
from tournaments.config import suites

PASSWORD = "long and unusual"
LONG_NAME = "an-organisation/a_model_whose_name_has_no_space_at_which_to_wrap-70B-Instruct"


def fill(endpoint_url):
    owner = User.objects.create_user("owner", "owner@example.org")
    api_keys.make(owner, "A laptop")
    remote = Player.objects.create(name=LONG_NAME, kind=Kind.REMOTE, owner=owner, games=["Nim-v0"])
    hosted = Player.objects.create(name="Hosted", kind=Kind.HOSTED, owner=owner, games=["Nim-v0"])
    Player.objects.filter(pk=hosted.pk).update(paused_because="You paused it.")
    Endpoint.objects.create(player=hosted, base_url=endpoint_url, model="m", matches_at_once=4)
    guest, person = (people.admit({}, each) for each in (_Nobody, owner))
    for players in ([remote, guest], [guest, remote], [person, guest]):
        _play(players)
    snapshots.request(Listing("TicTacToe-v0"), {}, timezone.now().date(), "")
    small = {"games": ["TicTacToe"], "size": 1}
    evaluation = presets.evaluation(suites.find("quick"), hosted, concurrency=4, changes=small)
    comparison = presets.comparison(
        [(hosted, {})], ["random"], {"games": ["TicTacToe"], "rounds": 2}
    )
    for definition in (evaluation, evaluation, comparison):
        owned_runs.start(owner, definition)
    owner.runs.exclude(pk=owner.runs.earliest("pk").pk).update(published=True)
    cup = _competition(owner)
    User.objects.filter(pk=cup.organiser.pk).update(username="organiser")
    User.objects.create_superuser("admin")
    for account in User.objects.all():
        account.set_password(PASSWORD)
        account.save(update_fields=["password"])


class _Nobody:
    is_authenticated = False


def _play(players):
    match = starting.start_match(*starting.deal(catalog.find("TicTacToe"), 2), players, rated=True)
    seats = list(match.seats.all())
    for seat in seats:
        joining.join(seat, "socket")
    for number, cell in enumerate([0, 3, 1, 4]):
        submit_move(seats[number % 2], number // 2 + 1, f"[{cell}]")
    ending.leave(seats[1])


def _competition(member):
    cup = Cup(phases=[LADDER, FINAL])
    first, second = cup.entries("Ant Bee")
    teams.join(cup.team("A"), member)
    cup.beat(first, second)
    cup.advance()
    cup.tick()
    (match,) = cup.pair(first, second)
    cup.win(match, first)
    return cup
