"""Acting on deadlines and leases that are due. Any number of processes may do so at once."""

import time
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from matches import nodes
from matches.actions import ending, saving
from matches.models import Left, Match, Pulse, Seat, Status, Ticket

WORKER_PATIENCE = timedelta(seconds=60)
"""How long past its clock a turn waits for a worker."""


_swept = [time.monotonic()]


def seconds_since_sweep() -> float:
    """In this process."""
    return time.monotonic() - _swept[0]


def sweep() -> None:
    # Only time up to the last beat is known to have been time in which players could move.
    up_until = Pulse.objects.values_list("seen_at", flat=True).first()
    if up_until is None:
        return
    due = Match.objects.open().filter(Q(deadline__lt=up_until) | Q(task_due__lt=up_until))
    for match in due:
        if match.task_due and match.task_due < up_until:
            _offer_again(match)
        if match.deadline and match.deadline < up_until and not match.lease:
            _enforce_deadline(match.pk, up_until)
    if (lapsed := Ticket.objects.filter(expires_at__lt=up_until - WORKER_PATIENCE)).exists():
        lapsed.delete()
    _swept[0] = time.monotonic()


def _offer_again(match: Match) -> None:
    unchanged = Match.objects.filter(pk=match.pk, task_due=match.task_due)
    if unchanged.update(task_due=timezone.now() + saving.OFFER_AGAIN, lease=""):
        saving.offer_turn(match.pk, match.move_count)


def _enforce_deadline(match_id: int, now: datetime) -> None:
    with saving.locked(match_id) as match:
        if match.deadline is None or match.deadline >= now:
            return
        if match.status == Status.WAITING:
            match.seats.filter(joined=False).update(left=Left.NO_SHOW)
            ending.void(match, "A player never connected. You may queue again.")
        elif not match.awaits_worker:
            _call_time(match, match.seat_on_turn(), match.deadline, now)
        elif not match.lease and now > match.deadline + WORKER_PATIENCE:
            ending.void(
                match, "No worker took a house player's turn.", "Is `arena worker` running?"
            )


def _call_time(match: Match, seat: Seat, deadline: datetime, now: datetime) -> None:
    """The seat loses if it hung up itself, or if its socket's process outlived the deadline."""
    if seat.node is None or (seen_at := nodes.last_seen(seat.node)) > deadline:
        ending.forfeit(match, seat.number, Left.TIMED_OUT)
    elif now - seen_at > nodes.DEAD_AFTER:
        ending.void(match, "The server dropped a player's connection, and it did not return.")
