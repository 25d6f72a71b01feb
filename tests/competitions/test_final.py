import itertools
import random
from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from arena_games import catalog
from competitions.finals import deadlines
from competitions.models import Appointment, Entry, Phase
from matches.actions import ending, joining, saving, starting
from matches.matchmaking import queue
from matches.models import Match, Ticket
from matches.runtime import sweeper
from tests.harness.cups import FINAL, LADDER
from tournaments.models import MOST_REPLAYS, Fixture, Run
from tournaments.scheduling import blocks as schedule
from tournaments.scheduling import deals


@pytest.mark.parametrize(
    ("entries", "seats", "matches"),
    [(2, 2, 1), (7, 2, 12), (8, 3, 24), (5, 4, 9), (8, 4, 24), (6, 6, 7), (8, 6, 24), (16, 6, 30)],
)
def test_a_schedule_is_even_in_seats_and_nearly_so_in_opponents(entries, seats, matches):
    rng, partnered = random.Random(0), Counter()
    blocks = schedule.blocks(range(entries), seats, matches, rng)
    played = [m for each in blocks for m in schedule.seatings(each, range(seats), partnered, rng)]

    assert all(len(set(match)) == seats for match in played)
    sat = Counter((entry, seat) for match in played for seat, entry in enumerate(match))
    assert (len(sat), len(set(sat.values()))) == (entries * seats, 1)
    assert sat[0, 0] * seats >= matches
    pairs = itertools.combinations(range(entries), 2)
    met = [sum({one, other} <= set(block) for block in blocks) for one, other in pairs]
    assert max(met) - min(met) <= (0 if seats == 2 else 2)
    in_rounds = Counter(
        (number, entry)
        for number, match in zip(schedule.rounds(played), played, strict=True)
        for entry in match
    )
    assert set(in_rounds.values()) == {1}


def test_partners_are_spread():
    rng, partnered = random.Random(0), Counter()
    for _ in range(3):
        schedule.seatings(range(4), [0, 0, 1, 1], partnered, rng)
    assert list(partnered.values()) == [4] * 6


def open_final(new_cup, names="a1 b1", games=("TicTacToe-v0",), **plan):
    cup = new_cup(games, min_matches=1, phases=[LADDER, FINAL | plan])
    players = cup.entries(names)
    seats = catalog.find(games[0]).seats
    for at in range(len(players) - seats + 1):
        cup.beat(*players[at : at + seats])
    cup.advance()
    cup.tick()
    Match.objects.update(ended_at=F("ended_at") - timedelta(minutes=1))
    return cup, players


@pytest.mark.parametrize("dealing", ["mirrored", "fresh"])
def test_every_finalist_gets_every_role_as_often(new_cup, dealing):
    names = "a1 b1 c1 d1 e1 f1"
    open_final(new_cup, names, ["SecretMafia-v0"], matches=6, deals=dealing)
    roles = defaultdict(Counter)
    for fixture in Fixture.objects.all():
        dealt = starting.opening_of(deals.setup_of(fixture)).roles
        for player, role in zip(fixture.lineup, dealt, strict=True):
            roles[player][role] += 1
    share = {"Mafia": 2, "Villager": 2, "Doctor": 1, "Detective": 1}
    assert list(roles.values()) == [share] * 6
    seeds = set(Fixture.objects.values_list("seed", flat=True))
    assert len(seeds) == (1 if dealing == "mirrored" else 6)


def test_it_takes_one_entry_of_each_divisions_best_teams(client, new_cup):
    cup = new_cup(divisions=["Open", "Small"], phases=[LADDER, FINAL | {"top": 2}])
    for name in "DE":
        cup.team(name, "Small")
    a1, a2, b1, b2, c1, d1, e1, unplayed = cup.entries("a1 a2 b1 b2 c1 d1 e1 e2")
    for winner, times in ((a1, 3), (b1, 3), (a2, 2), (b2, 1), (d1, 1), (e1, 1)):
        cup.beat(winner, c1, times=times)
    for named in (a2, unplayed):
        entry = Entry.objects.get(player=named)
        client.force_login(cup.member(entry.team.name))
        client.post(entry.team.get_absolute_url(), {"nominate": "boards", "entry": entry.pk})
    cup.advance()

    drawn = {(each.division, frozenset(each.fixture.lineup)) for each in Appointment.objects.all()}
    assert drawn == {("Open", frozenset([a2.pk, b1.pk])), ("Small", frozenset([d1.pk, e1.pk]))}
    assert "boards, Open: the finalists are b1 (B), a2 (A)." in cup.record()
    with pytest.raises(queue.QueueRefusedError, match="has no place in the final"):
        cup.queue(a1)


def test_entries_get_their_matches_from_the_queue_and_it_closes_when_played(client, new_cup):
    cup, (one, other) = open_final(new_cup)
    client.force_login(cup.member("A"))
    assert client.get(cup.team("A").get_absolute_url()).text.count("<time>") == 2
    first, second = cup.beat(other, one), cup.beat(other, one)
    assert first.seed == second.seed
    assert first.seats.first().player != second.seats.first().player
    with pytest.raises(queue.QueueRefusedError, match="has played all its matches"):
        cup.queue(one)
    cup.tick()
    assert (cup.phase.state, cup.order(client)) == ("closed", ["b1", "a1"])
    assert cup.order(client, "phase=qualifying") == ["a1", "b1"]


def pass_deadlines(cup):
    Appointment.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    cup.tick()


def test_a_no_show_forfeits_after_a_second_call(client, new_cup):
    cup, (absent, present) = open_final(new_cup)
    cup.queue(present)
    pass_deadlines(cup)
    assert not cup.phase.matches().exists()
    assert "Last call for a1" in client.get(f"{cup.url}schedule/").text
    pass_deadlines(cup)

    seats = {(s.player, s.left, s.outcome) for m in cup.phase.matches() for s in m.seats.all()}
    assert seats == {(absent, "no_show", "loss"), (present, "", "win")}
    assert (cup.phase.state, cup.order(client)) == ("closed", ["b1", "a1"])


def test_an_entry_that_plays_another_match_misses_no_call(new_cup):
    cup, players = open_final(new_cup)
    cup.pair(*players)
    pass_deadlines(cup)
    assert [fixture.missed for fixture in Appointment.objects.all()] == [[], []]


def test_queueing_for_other_games_dodges_nothing(new_cup):
    cup, (dodger, other) = open_final(new_cup)
    cup.queue(dodger, other)
    Ticket.objects.filter(player=dodger).update(games=["Nim-v0"])
    assert cup.pair() == []
    pass_deadlines(cup)
    assert [fixture.missed for fixture in Appointment.objects.all()] == [[dodger.pk]] * 2


def test_never_connecting_to_a_match_is_a_missed_call_too(new_cup):
    cup, (absent, present) = open_final(new_cup)
    for _ in range(2):
        (match,) = cup.pair(absent, present, join=False)
        joining.join(match.seats.get(player=present), "socket")
        Ticket.objects.update(node=None)
        sweeper._enforce_deadline(match.pk, timezone.now() + timedelta(hours=1))
        cup.tick()
    forfeit = Appointment.objects.first().fixture.match
    assert (forfeit.status, forfeit.seats.get(player=absent).outcome) == ("finished", "loss")


@pytest.mark.parametrize("dealing", ["mirrored", "fresh"])
def test_a_match_lost_to_our_fault_is_played_again(new_cup, dealing):
    cup, players = open_final(new_cup, deals=dealing)
    (lost,) = cup.pair(*players)
    with saving.locked(lost.pk) as match:
        ending.void(match, "The server dropped a player's connection.")
    cup.tick()
    again = cup.beat(*players)
    assert [s.player for s in again.seats.all()] == [s.player for s in lost.seats.all()]
    assert (again.seed == lost.seed) == (dealing == "mirrored")
    assert Appointment.objects.get(fixture__match=again).missed == []


@pytest.mark.parametrize("outage", ["long", "restart"])
def test_nobody_misses_a_call_while_the_site_is_down(new_cup, monkeypatch, outage):
    cup, _ = open_final(new_cup)
    if outage == "long":
        Phase.objects.update(checked_at=timezone.now() - timedelta(hours=1))
    else:
        monkeypatch.setattr(deadlines, "_STARTED_AT", timezone.now())
    pass_deadlines(cup)
    wait = timedelta(minutes=59 if outage == "long" else 0.9)
    assert Appointment.objects.exists()
    assert all(f.due_at > timezone.now() + wait and not f.missed for f in Appointment.objects.all())


def test_the_default_window_outlasts_the_stock_clients_wait_on_a_dropped_socket(new_cup):
    cup, _ = open_final(new_cup)
    assert cup.phase.window >= timedelta(minutes=30)


def test_every_call_falls_before_the_closing_time(new_cup):
    closes = timezone.now() + timedelta(minutes=10)
    cup, _ = open_final(new_cup, "a1 b1 c1", matches=8, closes=closes.isoformat())
    assert max(Appointment.objects.values_list("due_at", flat=True)) + cup.phase.window < closes


def test_an_organiser_has_a_forfeit_or_a_voided_match_played_again(client, new_cup):
    cup, (one, other, third) = open_final(new_cup, "a1 b1 c1")
    played = cup.beat(one, other)
    forfeited = Appointment.objects.filter(entries__player=third).first()
    for _ in range(2):
        Appointment.objects.filter(pk=forfeited.pk).update(due_at=timezone.now())
        cup.tick()
    assert Appointment.objects.unplayed().count() == 4

    cup.act(client, "reschedule", 400, fixture=forfeited.pk, due="2020-01-01T10:00")
    cup.act(client, "reschedule", fixture=forfeited.pk, due="2099-01-01T10:00")
    cup.act(client, "void", match=played.pk)
    cup.tick()
    assert [fixture.missed for fixture in Appointment.objects.unplayed()] == [[]] * 6
    assert cup.standings(client) == []
    assert f"Rescheduled fixture {forfeited.pk} for 2099-01-01 10:00 UTC." in cup.record()


def test_a_final_goes_on_without_a_disqualified_entry(client, new_cup):
    cup, (one, other, cheat) = open_final(new_cup, "a1 b1 c1")
    entry = Entry.objects.get(player=cheat)
    cup.act(client, "disqualify_entry", entry=entry.pk)
    cup.act(client, "reinstate_entry", entry=entry.pk)
    assert Appointment.objects.unplayed().count() == 6
    cup.act(client, "disqualify_entry", entry=entry.pk)
    cup.beat(one, other, times=2)
    cup.tick()
    assert (cup.phase.state, cup.order(client)) == ("closed", ["a1", "b1"])


def test_fillers_complete_a_final_that_has_too_few_teams_for_a_game(client, new_cup, settings):
    settings.ARENA_BOT_WAIT_SECONDS = 0
    cup = new_cup(["ThreePlayerIPD-v0"], fillers=["House Random Bot"], phases=[LADDER, FINAL])
    one, other = cup.entries("a1 b1")
    cup.beat(one, other)
    cup.advance()
    seatings = [cup.beat(other, one).seats.values_list("player", flat=True) for _ in range(3)]
    assert sorted(list(seating).index(one.pk) for seating in seatings) == [0, 1, 2]
    cup.tick()
    assert (cup.phase.state, cup.order(client)) == ("closed", ["b1", "a1"])


def test_it_is_a_run_that_only_its_competition_shows(admin_client, new_cup):
    cup, players = open_final(new_cup)
    match = cup.beat(*players)
    run = match.fixture.run
    assert (run.kind, run.fixtures.count(), run.due_at) == ("final", 2, None)
    assert (match.run_id, match.rated, match.ladder_id) == (None, True, cup.phase.ladder_id)

    assert not Run.objects.exists()
    for path in (run.get_absolute_url(), f"/api/v1/runs/{run.pk}"):
        assert admin_client.get(path).status_code == 404
    for path in ("/tournaments/", "/admin/tournaments/run/"):
        page = admin_client.get(path)
        assert page.status_code == 200 and run.label not in page.text


def test_a_fixture_is_cancelled_once_it_has_had_all_its_replays(new_cup):
    cup, players = open_final(new_cup)
    for _ in range(MOST_REPLAYS + 1):
        (lost,) = cup.pair(*players)
        with saving.locked(lost.pk) as match:
            ending.void(match, "The server dropped a player's connection.")
        cup.tick()
    cancelled = Appointment.objects.get(cancelled="Its match was void 6 times.")
    assert f"Cancelled fixture {cancelled.pk}." in cup.record()
    assert Appointment.objects.unplayed().count() == 1
