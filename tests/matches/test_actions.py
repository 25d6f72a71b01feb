"""Races and deadlines that are hard to arrange through sockets."""

import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from agents import house
from agents.models import Kind
from games import catalog
from leaderboard.models import Rating, Result
from matches import matchmaker, nodes, queue, sweeper, tasks
from matches.actions import ending, starting
from matches.actions.moving import MoveRefusedError, submit_move
from matches.models import Match, Node, Report, Ticket
from tests.harness.clients import together
from tests.harness.endpoint import completion


def expire(match, seconds_ago=1):
    nodes.beat()  # A process's first beat would give its seats time.
    Match.objects.filter(pk=match.pk).update(
        deadline=timezone.now() - timedelta(seconds=seconds_ago)
    )
    nodes.beat()
    sweeper.sweep()
    match.refresh_from_db()


def at_once(*jobs):
    def closing(job):
        try:
            return job()
        finally:
            connection.close()

    return together(*[lambda job=job: closing(job) for job in jobs])


@pytest.mark.django_db(transaction=True)
def test_replies_that_race_for_one_turn_store_one_move(new_match):
    match = new_match()
    seat = match.seats.first()
    at_once(*[lambda cell=cell: submit_move(seat, 1, f"[{cell}]") for cell in range(6)])
    submit_move(match.seats.last(), 1, "[8]")

    _, first, second = match.moves.all()
    marks = [mark for row in second.views["public"]["board"] for mark in row]
    assert [cell for cell, mark in enumerate(marks) if mark] == [int(first.action[1]), 8]


@pytest.mark.django_db(transaction=True)
def test_endings_that_race_rate_the_match_once(new_match):
    match = new_match()
    nodes.beat()
    Match.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    at_once(sweeper.sweep, sweeper.sweep, *[lambda s=s: ending.leave(s) for s in match.seats.all()])

    assert Result.objects.count() == 2
    assert [rating.games for rating in Rating.objects.all()] == [1, 1]


@pytest.mark.django_db(transaction=True)
def test_pairers_that_race_seat_each_ticket_once(new_player):
    for _ in range(8):
        queue.enqueue(new_player(), catalog.resolve(["TicTacToe"]))
    at_once(*[matchmaker.make_matches] * 3)
    matchmaker.make_matches()

    assert [match.seats.count() for match in Match.objects.all()] == [2] * 4


def test_no_player_meets_itself_and_lapsed_tickets_meet_nobody(new_player):
    player, games = new_player(), catalog.resolve(["TicTacToe"])
    queue.enqueue(new_player(), games)
    Ticket.objects.update(expires_at=timezone.now())
    for _ in range(2):
        queue.enqueue(player, games)
    matchmaker.make_matches()
    assert not Match.objects.exists()


def test_seats_and_seeds_are_drawn_at_random(new_player):
    players = new_player(), new_player()
    for player in players * 30:
        queue.enqueue(player, catalog.resolve(["TicTacToe"]))
    matchmaker.make_matches()
    assert set(players[0].seats.values_list("number", flat=True)) == {0, 1}
    assert len({match.seed for match in Match.objects.all()}) == 30


def test_repeated_no_shows_earn_a_cool_down(new_player, new_match):
    absentee, present = new_player(), new_player()
    for _ in range(3):
        queue.check_may_queue(absentee)
        expire(new_match(players=[absentee, present], absent=[0]))

    queue.check_may_queue(present)
    with pytest.raises(queue.QueueRefusedError, match="did not connect to 3 matches"):
        queue.check_may_queue(absentee)
    Match.objects.update(ended_at=timezone.now() - queue.COOL_DOWN)
    queue.check_may_queue(absentee)


def a_process(silent_for=0):
    seen_at = timezone.now() - timedelta(seconds=silent_for)
    return Node.objects.create(pk=uuid.uuid4(), seen_at=seen_at).pk


def test_a_player_whose_queue_socket_we_dropped_is_no_no_show(new_match):
    match = new_match(absent=[0, 1])
    for seat, node in zip(match.seats.all(), [a_process(silent_for=20), a_process()], strict=True):
        queue.enqueue(seat.player, catalog.resolve(["TicTacToe"]))
        Ticket.objects.filter(player=seat.player).update(match=match, node=node)
    expire(match)
    assert (match.status, [seat.left for seat in match.seats.all()]) == ("void", ["", "no_show"])


def test_a_reply_that_we_are_slow_to_commit_does_not_lose_on_time(new_match):
    match = new_match()
    with nodes.holding_a_reply(match.pk):
        expire(match)
    assert match.status == "live"
    expire(match)
    assert match.seats.first().left == "timed_out"


def test_time_is_not_called_on_a_socket_that_another_process_holds(new_match):
    match = new_match()
    match.seats.update(node=a_process())
    expire(match)
    assert match.status == "live"


def test_a_process_that_alone_was_cut_off_gives_its_seats_time(new_match):
    ours, theirs = new_match(), new_match()
    theirs.seats.update(node=a_process())
    nodes.beat()
    Node.objects.filter(pk=nodes.THIS_NODE).update(seen_at=timezone.now() - timedelta(seconds=8))
    Match.objects.update(deadline=timezone.now())
    nodes.beat()
    sweeper.sweep()
    assert [round(match.seconds_left()) for match in Match.objects.order_by("id")] == [8, 0]
    assert Match.objects.get(pk=ours.pk).status == "live"


def test_a_move_from_an_outdated_match_is_judged_on_the_stored_one(new_match):
    match = new_match()
    first, second = match.seats.all()
    submit_move(first, 1, "[4]", last_seen=match)
    submit_move(first, 1, "[5]", last_seen=match)
    submit_move(second, 1, "[0]", last_seen=match)
    assert [move.action for move in match.moves.all()] == ["", "[4]", "[0]"]

    match.refresh_from_db()
    ending.leave(second)
    with pytest.raises(MoveRefusedError, match="over"):
        submit_move(first, 2, "[8]", last_seen=match)


def test_reconnecting_does_not_wind_the_clock_back(new_match):
    match = new_match()
    deadline = timezone.now() + timedelta(seconds=1)
    Match.objects.update(deadline=deadline)
    starting.join(match.seats.first(), "again")
    assert Match.objects.get().deadline == deadline


def test_a_seat_that_left_cannot_move_and_still_loses_if_the_match_then_fails(new_match):
    house.sync_bots()
    match = new_match("SecretMafia-v0")
    leaver = match.seats.get(number=match.to_move)
    ending.leave(leaver)
    with pytest.raises(MoveRefusedError, match="left"):
        submit_move(leaver, 1, "[0]")

    expire(match, seconds_ago=120)  # No worker is running.

    assert match.status == "finished"
    assert [rating.player for rating in Rating.objects.filter(games=1)] == [leaver.player]


def test_a_bot_that_no_worker_plays_voids_the_match_instead_of_losing(new_player, new_match):
    match = new_match(players=[new_player(Kind.BOT), new_player()])
    expire(match)
    assert match.status == "live"
    expire(match, seconds_ago=120)
    assert match.status == "void"
    assert "worker" in Report.objects.get().detail


@pytest.mark.django_db(transaction=True)
class TestHostedTurns:
    @pytest.fixture
    def match(self, endpoint, new_player, new_match):
        return new_match(players=[house.add_model("hosted", endpoint.url, "m", ""), new_player()])

    def test_a_doubled_task_calls_the_model_once(self, endpoint, match):
        at_once(*[lambda: tasks.take_turn(match.pk, 0)] * 3)
        assert (len(endpoint.requests), match.moves.last().action) == (1, "[0]")

    def test_an_endpoint_that_keeps_failing_voids_the_match(self, endpoint, match):
        endpoint.answer = lambda _: (429, "Out of quota")
        Match.objects.update(turn_seconds=3)
        tasks.take_turn(match.pk, 0)
        assert Match.objects.get().status == "void"
        assert len(endpoint.requests) > 1
        assert "Out of quota" in Report.objects.get().detail

    @pytest.mark.parametrize(
        "refusal",
        [
            completion(None, "content_filter"),
            completion(None, refusal="I cannot."),
            (400, '{"error": {"code": "content_policy_violation"}}'),
        ],
    )
    def test_a_refusal_of_the_prompt_is_an_invalid_move(self, endpoint, match, refusal):
        endpoint.answer = lambda _: refusal
        tasks.take_turn(match.pk, 0)
        assert "refused the prompt" in match.moves.last().why_invalid


def test_a_long_run_of_rematches_is_held_up_only_while_others_are_playing(new_player, new_match):
    one, other, games = new_player(), new_player(), catalog.resolve(["TicTacToe"])
    for _ in range(4):
        ending.leave(new_match(players=[one, other]).seats.first())
    assert queue.enqueue(one, games).just_met == [(other.pk, 1)]
    new_match()
    assert queue.enqueue(one, games).just_met == [(other.pk, 3)]
