"""Races and deadlines that are hard to arrange through sockets."""

import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from agents import house
from agents.models import Kind
from arena_games import bots, catalog
from arena_games.referee.pool import GameBrokenError
from arena_games.running_game import RunningGame
from arena_games.steps import view_for
from leaderboard.models import Rating, Result
from matches import tasks
from matches.actions import ending, joining, starting, verification
from matches.actions.moving import MoveRefusedError, submit_move
from matches.matchmaking import matchmaker, queue
from matches.matchmaking.one_match import open_match_of
from matches.models import Match, Node, Report, Ticket
from matches.processes import nodes, waits
from matches.runtime import sweeper
from matches.sockets.seat_results import seat_result
from tests.games.solo.solvers import SOLVERS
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
    nodes.beat()
    match = new_match(absent=[0, 1])
    for seat, node in zip(match.seats.all(), [a_process(silent_for=90), a_process()], strict=True):
        queue.enqueue(seat.player, catalog.resolve(["TicTacToe"]))
        Ticket.objects.filter(player=seat.player).update(match=match, node=node)
    expire(match)
    assert (match.status, [seat.left for seat in match.seats.all()]) == ("void", ["", "no_show"])


def start_this_process():
    Node.objects.filter(pk=nodes.THIS_NODE).delete()
    nodes.beat()


def test_nobody_is_a_no_show_while_a_process_is_down_or_starting(new_match):
    def absent_with_a_ticket():
        match = new_match(absent=[0])
        ticket = queue.enqueue(match.seats.first().player, catalog.resolve(["TicTacToe"]))
        Ticket.objects.filter(pk=ticket.pk).update(match=match)
        return match

    nodes.beat()
    a_process(silent_for=20)
    while_down, while_starting = absent_with_a_ticket(), absent_with_a_ticket()
    expire(while_down)
    start_this_process()
    expire(while_starting)
    expire(afterwards := absent_with_a_ticket())
    left = [match.seats.first().left for match in (while_down, while_starting, afterwards)]
    assert left == ["cut_off", "cut_off", "no_show"]


def test_a_seat_that_hung_up_has_until_every_process_is_back_and_then_time_to_dial(new_match):
    nodes.beat()
    match = new_match()
    match.seats.update(node=None)
    a_process(silent_for=20), a_process(silent_for=20)
    for _ in range(2):
        expire(match)
        assert match.status == "live"
        start_this_process()
        assert round(Match.objects.get().seconds_left()) == 10
    expire(match)
    assert match.seats.first().left == "timed_out"


def test_a_process_that_is_replaced_at_once_is_not_waited_for(db):
    killed = a_process()
    start_this_process()
    Node.objects.filter(pk=killed).update(seen_at=timezone.now() - timedelta(seconds=5))
    assert not nodes.is_one_missing()


def test_a_process_that_never_returns_only_delays_a_quitters_loss(new_match):
    nodes.beat()
    match = new_match()
    match.seats.update(node=None)
    a_process(silent_for=61)
    expire(match)
    assert match.seats.first().left == "timed_out"


def test_a_reply_that_we_are_slow_to_commit_does_not_lose_on_time(new_match):
    match = new_match()
    with waits.holding_a_reply(match.pk):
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
    joining.join(match.seats.first(), "again")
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


@pytest.mark.parametrize("game", ["Sudoku-v0", "Crosswords-v0"])
def test_a_person_is_forgiven_slips_but_not_guesses(new_match, game):
    match = new_match(game)
    seat, rules = match.seat_on_turn(), RunningGame(match.setup).rules
    right = SOLVERS[rules.game.family](rules)[0]
    others = "12" if game == "Sudoku-v0" else "qz"
    wrong = next(f"{right[:-2]}{each}]" for each in others if each != right[-2].lower())
    for slip in ("hm", f"[99 1 {right[-2]}]") * 3:
        with pytest.raises(MoveRefusedError):
            submit_move(seat, 1, slip, forgiving=True)

    for turn in (1, 2):
        submit_move(seat, turn, wrong, forgiving=True)

    result = Result.objects.get(match_id=match.pk)
    assert (result.invalid_moves, result.at_fault) == (2, True)


def test_a_person_cannot_probe_a_blind_board_for_free(new_match):
    match = new_match("Chess-v0-blind")
    submit_move(match.seat_on_turn(), 1, "[a1a5]", forgiving=True)
    assert match.moves.last().invalid == "illegal"


def play_as_bots(match, until):
    game = catalog.games()[match.game]
    while not (match.ended or until(match.moves.last().views["public"])):
        seat, view = match.seat_on_turn(), view_for(match.to_move, match.moves.last().views)
        reply = bots.reply(game, "random", view, match.seed, match.move_count)
        submit_move(seat, match.next_turn(seat.number), reply)
        match.refresh_from_db()


def test_an_eliminated_mafia_player_may_leave_and_keeps_its_teams_result(new_match):
    match = new_match("SecretMafia-v0")
    play_as_bots(match, until=lambda view: len(view["alive"]) < 6)
    leaver = match.seats.exclude(number__in=match.moves.last().views["public"]["alive"]).get()

    ending.leave(leaver)
    match.refresh_from_db()
    assert seat_result(match, leaver.number).outcome == "pending"
    assert open_match_of(leaver.player) is None
    play_as_bots(match, until=lambda _: False)

    team = Result.objects.filter(match_id=match.pk, team=leaver.team)
    assert leaver.number in team.values_list("seat", flat=True)
    assert len(set(team.values_list("outcome", "rank", "at_fault"))) == 1
    assert (match.is_clean, verification.difference(match)) == (True, "")


@pytest.mark.parametrize(
    "game", ["ThreePlayerTicTacToe-v0", "ThreePlayerIPD-v0", "PublicGoodsGame-v0"]
)
def test_with_no_bot_one_seats_empty_replies_hand_no_wins_to_the_other_two(new_match, game):
    match = new_match(game)
    offender = match.seat_on_turn()
    while not match.ended:
        submit_move(offender, match.next_turn(offender.number), "")
        match.refresh_from_db()

    results = Result.objects.filter(match_id=match.pk)
    own = results.get(seat=offender.number)
    assert (own.outcome, own.change < 0) == ("loss", True)
    assert [(r.outcome, r.change) for r in results.exclude(pk=own.pk)] == [("draw", 0)] * 2
    assert verification.difference(match) == ""


def send_only_empty_replies(match):
    seat = match.seat_on_turn()
    while match.awaits(seat.number) and not match.awaits_worker:
        submit_move(seat, match.next_turn(seat.number), "")
        match.refresh_from_db()
    return seat


def test_invalid_moves_cannot_take_away_a_rivals_win(new_match):
    house.sync_bots()
    match = new_match("ThreePlayerTicTacToe-v0")
    for cell in (0, 10, 20, 1, 11, 21, 2, 14):  # Player 0 needs only [3].
        submit_move(match.seat_on_turn(), match.next_turn(match.to_move), f"[{cell}]")
        match.refresh_from_db()

    spoiler = send_only_empty_replies(match)
    submit_move(match.seat_on_turn(), match.next_turn(spoiler.number), "[24]")  # Its stand-in.
    submit_move(match.seats.first(), match.next_turn(0), "[3]")

    match.refresh_from_db()
    winner, other, own = Result.objects.order_by("seat")
    assert (winner.outcome, winner.change > 0) == ("win", True)
    assert (own.outcome, own.rank > other.rank, own.invalid_moves) == ("loss", True, 2)
    assert verification.difference(match) == ""


@pytest.mark.parametrize(
    "game", ["ThreePlayerIPD-v0", "ThreePlayerGOPS-v0", "PublicGoodsGame-v0", "MarketEntryGame-v0"]
)
def test_a_bot_plays_on_for_a_seat_whose_invalid_moves_would_end_the_match(new_match, game):
    house.sync_bots()
    match = new_match(game)
    offender = send_only_empty_replies(match)
    assert match.status == "live"
    assert "too many invalid moves" in seat_result(match, offender.number).reason
    play_as_bots(match, until=lambda _: False)

    *others, last = Result.objects.order_by("rank")
    assert (last.seat, last.outcome, last.at_fault) == (offender.number, "loss", True)
    assert all(each.counted and each.rank < last.rank for each in others)
    assert verification.difference(match) == ""


def test_trying_other_moves_after_a_crash_leaves_no_trace_on_the_match(new_match):
    match = new_match("Trouble-v0")
    seat = match.seat_on_turn()
    for turn, reply in enumerate(["[trap]", "[win]"], 1):
        submit_move(seat, turn, reply)

    match.refresh_from_db()
    assert Result.objects.get(seat=seat.number).outcome == "win"
    assert verification.difference(match) == ""


def test_in_a_run_a_crash_on_a_listed_move_is_not_counted_against_the_seat(new_player):
    players = [new_player(Kind.VARIANT) for _ in range(2)]
    match = starting.run_match(players, run_id=1, turn_seconds=180)
    dealt = starting.deal(catalog.games()["Trouble-v0"], 2)
    starting.begin_together([starting.Draft(match, *dealt, players)])
    with pytest.raises(GameBrokenError):
        submit_move(match.seat_on_turn(), 1, "[trap]")
    assert Match.objects.values_list("status", "move_count", "deadline").get() == ("live", 0, None)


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
