"""Recording which seats are connected, and which processes follow a match."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from arena_lib import sql
from matches import queries
from matches.actions import ending, saving
from matches.models import Match, Seat, Status
from matches.processes import nodes
from matches.processes.hub import Update

RETURN_SECONDS = 10
"""A seat that reconnects after the server dropped its socket gets at least this long to move."""

Arrival = tuple[int, int, str]
"""The ids of a match, a player and the player's socket."""


def join(seat: Seat, socket: str) -> Match:
    """Record that this process holds the seat's socket. The last seat to join starts the clock."""
    with saving.locked(seat.match_id) as match:
        player_id = queries.seats_of(match)[seat.number].player_id  # A guest may have signed in.
        (joined,) = join_together([(match.pk, player_id, socket)])
    assert joined is not None
    return joined[1].match


@transaction.atomic
def join_together(arrivals: Sequence[Arrival]) -> list[tuple[Seat, Update] | None]:
    """Connect each arriving player to its seat, and start the matches that are then full.

    Returns each arrival's seat and match, with the opening move if the match starts now, or None if
    the player has no seat in it.
    """
    ids = sorted({match_id for match_id, _, _ in arrivals})
    locked = queries.lock_matches(ids)
    updates = {match.pk: Update(match, []) for match in locked}
    seats = queries.seats_of_each(ids)
    by_player = {(seat.match_id, seat.player_id): seat for each in seats.values() for seat in each}
    found = [by_player.get((match_id, player_id)) for match_id, player_id, _ in arrivals]
    changed = set()
    for seat, (match_id, _, socket) in zip(found, arrivals, strict=True):
        if seat and _assign_socket(updates[match_id].match, seat, socket):
            changed.add(match_id)
    sql.update(list(set(filter(None, found))), "joined", "node", "socket")
    complete = {m.pk for m in locked if m.status == Status.WAITING and _all_joined(seats[m.pk])}
    started = [pk for pk in sorted(complete) if go_live(updates[pk].match, seats[pk])]
    _add_openings([updates[pk] for pk in started])
    saving.save_changes([updates[pk] for pk in (*(changed - complete), *started)])
    return [(seat, updates[seat.match_id]) if seat else None for seat in found]


def _all_joined(seats: Sequence[Seat]) -> bool:
    return all(seat.joined for seat in seats)


def _add_openings(started: Sequence[Update]) -> None:
    """Append each match's opening move to its update.

    A match that begins with moves, such as a fork, is skipped: its sockets read them all together.
    """
    if fresh := {update.match.pk: update for update in started if not update.match.move_count}:
        for opening in queries.openings(list(fresh)):
            fresh[opening.match_id].moves.append(opening)


def _assign_socket(match: Match, seat: Seat, socket: str) -> bool:
    """Assign the socket to the seat, in memory, and return whether that changed the match."""
    if match.ended:
        return False
    last_node, was_absent = seat.node, seat.number in match.absent_seats
    changed = _add_follower(match) or was_absent
    seat.joined, seat.node, seat.socket = True, nodes.THIS_NODE, socket
    match.absent_seats = [other for other in match.absent_seats if other != seat.number]
    if match.awaits(seat.number) and last_node and nodes.is_unresponsive(last_node):
        grace = max(match.seconds_left(), min(match.turn_seconds, RETURN_SECONDS))
        match.deadline, changed = timezone.now() + timedelta(seconds=grace), True
    return changed


def go_live(match: Match, seats: Sequence[Seat]) -> bool:
    """Set the match live, and start its clock.

    Returns False if a seat had already left, in which case the match has been stored here.
    """
    match.status = Status.LIVE
    saving.start_turn(match)
    if any_left := any(seat.left for seat in seats):
        ending.settle_leavers(match)
    return not any_left


def follow(match: Match) -> None:
    """Subscribe this process to the match's changes, as a spectator needs."""
    if not match.ended and nodes.THIS_NODE.hex not in (match.followers or ()):
        with saving.locked(match.pk) as stored:
            if _add_follower(stored):
                saving.save_change(stored)


def _add_follower(match: Match) -> bool:
    followers = match.followers or []
    if is_new := nodes.THIS_NODE.hex not in followers:
        match.followers = [*followers, nodes.THIS_NODE.hex]
    return is_new


def hang_up(seat: Seat, socket: str) -> None:
    """Record that the player closed this socket, unless the seat has opened a newer one."""
    with saving.locked(seat.match_id) as match:
        if Seat.objects.filter(pk=seat.pk, socket=socket).update(node=None, socket=""):
            match.absent_seats = sorted({*match.absent_seats, seat.number})
            saving.save_change(match)


def note_drop(seat: Seat, socket: str) -> None:
    """Record that the site's proxy closed this socket, and not the player.

    The seat is then treated as one whose process has died.
    """
    Seat.objects.filter(pk=seat.pk, socket=socket).update(node=nodes.NO_NODE)
