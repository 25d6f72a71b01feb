"""Each web process records a heartbeat, so that our outages are not blamed on players.

The heartbeat is also the lease of the leader: the one process that pairs, sweeps and offers work.
"""

import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from arena_lib import failures
from matches import queries
from matches.models import Match, Node, Pulse, Status, Ticket
from matches.processes import proxy, waits

THIS_NODE = uuid.uuid4()
NO_NODE = uuid.UUID(int=0)
"""A process id that never has a heartbeat."""

BEAT_SECONDS = 0.5
MISSED_BEATS = timedelta(seconds=2)
"""A gap between heartbeats that is longer than this is an outage."""
DEAD_AFTER = timedelta(seconds=10)
MISSED_FOR = timedelta(seconds=60)
"""A process that is not replaced within this time was probably stopped for good."""
TIME_TO_DIAL = timedelta(seconds=10)
FORGOTTEN_AFTER = timedelta(days=1)

_up_since = [timezone.now()]
_leader = [NO_NODE]


def beat() -> None:
    """Record a heartbeat, and extend turn clocks to make up for any outage since the last one."""
    with transaction.atomic():
        pulse, _ = Pulse.objects.select_for_update().get_or_create(
            pk=1, defaults={"seen_at": timezone.now()}
        )
        clocks, later = Match.objects.open(), {"version": F("version") + 1}
        if (outage := timezone.now() - pulse.seen_at) > MISSED_BEATS:
            _lock_in_order()
            clocks.update(deadline=F("deadline") + outage, **later)
            pulse.reached_at = pulse.reached_at and pulse.reached_at + outage
        if proxy.was_heard():
            heard_at = timezone.now()
            _make_up_for_the_proxy(pulse.reached_at or heard_at)
            pulse.reached_at = heard_at
        if (silence := timezone.now() - last_seen(THIS_NODE)) > MISSED_BEATS:
            _make_up_for_this_process(silence)
            _up_since[0] = timezone.now()
        else:
            _make_up_for_waits(silence)
        now = timezone.now()
        leads = pulse.leader if pulse.leader and not is_unresponsive(pulse.leader) else THIS_NODE
        Pulse.objects.update(seen_at=now, reached_at=pulse.reached_at, leader=leads)
        if not Node.objects.filter(pk=THIS_NODE).update(seen_at=now, replaced=False):
            Node.objects.filter(seen_at__lt=now - FORGOTTEN_AFTER).delete()
            # We replace the one silent for longest. If it still runs, its heartbeat undoes this.
            Node.objects.filter(pk__in=_expected().order_by("seen_at")[:1]).update(replaced=True)
            Node.objects.create(pk=THIS_NODE, seen_at=now)
    _leader[0] = leads


def leader() -> uuid.UUID:
    """Return the leader's id, as of this process's last heartbeat.

    Two processes may briefly both lead, which is safe.
    """
    return _leader[0]


def resign() -> None:
    Pulse.objects.filter(leader=THIS_NODE).update(leader=None)


def _lock_in_order(*having: Q) -> None:
    """Lock the open matches that meet these conditions, in order of id.

    Seats that join lock in the same order. Otherwise the two could deadlock when everybody
    reconnects.
    """
    clocks = Match.objects.open().filter(*having).select_for_update(of=["self"], no_key=True)
    list(clocks.order_by("pk").values_list("pk"))


def _make_up_for_this_process(silence: timedelta) -> None:
    """Extend the clocks of this process's seats, after it has just started or was frozen.

    Other processes may have been up meanwhile, but they cannot serve its sockets. So its players
    get as long as it was silent, up to a full turn. A seat that has no socket may have been
    connecting to this process, and gets time to connect again.
    """
    own = min(silence, timedelta(seconds=settings.ARENA_TURN_SECONDS))
    ours, dialling = Q(seats__node=THIS_NODE), Q(seats__node=None)
    _lock_in_order(ours | dialling)
    for whose, time in ((ours, own), (dialling, min(own, TIME_TO_DIAL))):
        least = timezone.now() + time
        clocks = Match.objects.open().filter(whose, deadline__lt=least)
        clocks.update(deadline=least, version=F("version") + 1)
    _excuse_absences()


def _make_up_for_waits(since_last_beat: timedelta) -> None:
    """Stop the clocks of the seats that this process cannot serve, though its heartbeat goes on.

    That happens when the database fails only in part, as when it takes no more connections.
    """
    if held_up := waits.held_up():
        _lock_in_order(Q(pk__in=held_up))
        clocks = Match.objects.open().filter(pk__in=held_up)
        clocks.update(deadline=F("deadline") + since_last_beat, version=F("version") + 1)
    if failures.are_recent():
        _excuse_absences()


def _excuse_absences() -> None:
    Ticket.objects.filter(match__status=Status.WAITING).update(cut=True)


def _make_up_for_the_proxy(silent_since: datetime) -> None:
    """Extend every clock by the time for which nothing came through the proxy.

    The proxy may have been down, which looks just like every player hanging up. On an idle site, a
    player who did hang up loses that much later.
    """
    now, noticed_at = timezone.now(), silent_since + MISSED_BEATS
    if now <= noticed_at:
        return
    clocks, later = Match.objects.open(), {"version": F("version") + 1}
    _lock_in_order()
    running = clocks.filter(turn_started_at__lte=noticed_at)
    running.update(deadline=F("deadline") + (now - silent_since), **later)
    # A turn that began meanwhile, after a worker's move, starts now.
    begun = clocks.filter(turn_started_at__gt=noticed_at).exclude(deadline=None)
    begun.update(deadline=now + timedelta(seconds=settings.ARENA_TURN_SECONDS), **later)
    _excuse_absences()


def reached_until() -> datetime | None:
    """Return when the site was last known to be reachable through its proxy, if it has one."""
    if not settings.ARENA_PUBLIC_URL:
        return None
    return Pulse.objects.values_list("reached_at", flat=True).first()


def last_seen(node: uuid.UUID) -> datetime:
    found = queries.node(node)
    return found.seen_at if found else timezone.now() - FORGOTTEN_AFTER


def is_unresponsive(node: uuid.UUID) -> bool:
    return node != THIS_NODE and timezone.now() - last_seen(node) > MISSED_BEATS


def is_one_missing() -> bool:
    """Return whether a web process has stopped and not been replaced yet.

    New connections may still be routed to it.
    """
    return _expected().filter(seen_at__lt=timezone.now() - MISSED_BEATS).exists()


def _expected() -> QuerySet[Node]:
    """Return the other processes that should be running."""
    recent = Node.objects.filter(seen_at__gt=timezone.now() - MISSED_FOR, replaced=False)
    return recent.exclude(pk=THIS_NODE)


def is_dead(node: uuid.UUID) -> bool:
    """Return whether the node has had no heartbeat for `DEAD_AFTER`.

    The count restarts after this process's own outage, which may have hit the other node too.
    """
    return last_seen(THIS_NODE) - max(last_seen(node), _up_since[0]) > DEAD_AFTER
