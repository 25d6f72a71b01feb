"""Enforcing deadlines and expired leases. The leader does it, but any process safely may."""

import time
from collections.abc import Iterable
from datetime import datetime, timedelta

from agents.models import Kind
from matches import queries
from matches.actions import ending, saving
from matches.models import Left, Match, Seat, Status, Ticket, UnseenLoss
from matches.processes import nodes, waits

WORKER_GRACE = timedelta(seconds=60)
"""How long past its clock a turn waits for a worker."""

_swept = [time.monotonic()]


def seconds_since_sweep() -> float:
    """Return the seconds since this process last finished a sweep."""
    return time.monotonic() - _swept[0]


def sweep() -> None:
    up_until, clocks_until = _known_up_until()
    for match in queries.due_matches(clocks_until, up_until):
        if match.task_due and match.task_due < up_until and not match.run_id:
            saving.offer_again(match)
        if match.deadline and match.deadline < clocks_until and not match.lease:
            _enforce_deadline(match.pk, clocks_until)
    _swept[0] = time.monotonic()


def delete_lapsed_tickets() -> None:
    lapsed = Ticket.objects.filter(expires_at__lt=nodes.last_seen(nodes.THIS_NODE) - WORKER_GRACE)
    lapsed.exclude(match__status=Status.WAITING).delete()


def sweep_own(overdue: Iterable[int]) -> None:
    """Enforce these matches' deadlines in a process that is not the leader.

    Only the process that holds a seat's socket can time that seat out.
    """
    _, clocks_until = _known_up_until()
    for match_id in overdue:
        _enforce_deadline(match_id, clocks_until)
    _swept[0] = time.monotonic()


def _known_up_until() -> tuple[datetime, datetime]:
    """Return when the site was last known to be up, and when it and its proxy both were."""
    up_until = nodes.last_seen(nodes.THIS_NODE)
    return up_until, min(up_until, nodes.reached_until() or up_until)


def _enforce_deadline(match_id: int, now: datetime) -> None:
    with saving.locked(match_id) as match:
        if match.deadline is None or match.deadline >= now:
            return
        if match.status == Status.WAITING:
            _void_no_show(match)
        elif not match.awaits_worker:
            _time_out(match, match.seat_on_turn())
        elif not match.lease and now > match.deadline + WORKER_GRACE:
            ending.void(
                match, "No worker took a house player's turn.", "Is `arena worker` running?"
            )


def _void_no_show(match: Match) -> None:
    """Void a match to which a seat never connected.

    A player is not blamed if the process that held its ticket is down, since it may never have been
    told of the match. While any process is down, an absence counts only as a cut.
    """
    places = Ticket.objects.filter(match=match).values_list("player", "node", "cut")
    excused = [player for player, node, _ in places if node and nodes.is_unresponsive(node)]
    absent = match.seats.filter(joined=False).exclude(player__in=excused)
    absent.update(left=Left.CUT_OFF if nodes.is_one_missing() else Left.NO_SHOW)
    absent.filter(player__in=[player for player, _, cut in places if cut]).update(left=Left.CUT_OFF)
    ending.void(match, "A player never connected. You may queue again.")


def _time_out(match: Match, seat: Seat) -> None:
    """Forfeit a seat whose clock ran out.

    While the seat is connected, only the process that holds its socket may do so, because only that
    process knows whether a reply has arrived. A seat that hung up may be dialling a process that
    is down.
    """
    if seat.node is None and nodes.is_one_missing():
        return
    if seat.node is None or seat.node == nodes.THIS_NODE:
        if not waits.holds_a_reply(match.pk):
            ending.forfeit(match, seat.number, Left.TIMED_OUT)
            if seat.node is None and seat.player.kind == Kind.HUMAN:
                UnseenLoss.objects.get_or_create(seat=seat)
    elif nodes.is_dead(seat.node):
        ending.void(match, "The server dropped a player's connection, and it did not return.")
