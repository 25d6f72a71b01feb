"""Each web process records a heartbeat, so that our outages are not blamed on players.

The heartbeat is also the lease of the leader: the one process that pairs, sweeps and offers work.
"""

import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from arena_lib import sql
from matches.models import Match, Node, Pulse, Status, Ticket
from matches.runtime import proxy

THIS_NODE = uuid.uuid4()
NO_NODE = uuid.UUID(int=0)
"""One that never has a heartbeat."""

BEAT_SECONDS = 0.5
MISSED_BEATS = timedelta(seconds=2)
"""A gap between heartbeats that is longer than this is an outage."""
DEAD_AFTER = timedelta(seconds=10)
FORGOTTEN_AFTER = timedelta(days=1)

_up_since = [timezone.now()]
_leader = [NO_NODE]
_replying = Counter[int]()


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
            # If this process was frozen for N seconds, each of its players gets at least N more to
            # move, up to a full turn. Other processes may have been up, but cannot serve our
            # sockets.
            least = timezone.now() + min(silence, timedelta(seconds=settings.ARENA_TURN_SECONDS))
            _lock_in_order(seats__node=THIS_NODE)
            clocks.filter(seats__node=THIS_NODE, deadline__lt=least).update(deadline=least, **later)
            _up_since[0] = timezone.now()
        now = timezone.now()
        leads = pulse.leader if pulse.leader and not is_unresponsive(pulse.leader) else THIS_NODE
        Pulse.objects.update(seen_at=now, reached_at=pulse.reached_at, leader=leads)
        if not Node.objects.filter(pk=THIS_NODE).update(seen_at=now):
            Node.objects.filter(seen_at__lt=now - FORGOTTEN_AFTER).delete()
            Node.objects.create(pk=THIS_NODE, seen_at=now)
    _leader[0] = leads


def leader() -> uuid.UUID:
    """As of this process's last heartbeat. Two may briefly both lead, which is safe."""
    return _leader[0]


def resign() -> None:
    Pulse.objects.filter(leader=THIS_NODE).update(leader=None)


def _lock_in_order(**having: object) -> None:
    """As seats that join do, or the two could deadlock when everybody reconnects."""
    clocks = Match.objects.open().filter(**having).select_for_update(of=["self"], no_key=True)
    list(clocks.order_by("pk").values_list("pk"))


def _make_up_for_the_proxy(silent_since: datetime) -> None:
    """While nothing comes through the proxy, the clocks stand still.

    It may be down, which looks just like every player hanging up. On an idle site, a player who
    did hang up loses that much later.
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
    Ticket.objects.filter(match__status=Status.WAITING).update(cut=True)


def reached_until() -> datetime | None:
    """When a player was last known to be able to reach the site, if it has a proxy."""
    if not settings.ARENA_PUBLIC_URL:
        return None
    return Pulse.objects.values_list("reached_at", flat=True).first()


def last_seen(node: uuid.UUID) -> datetime:
    found = sql.load(Node, "WHERE id = %s", node)
    return found[0].seen_at if found else timezone.now() - FORGOTTEN_AFTER


def is_unresponsive(node: uuid.UUID) -> bool:
    return node != THIS_NODE and timezone.now() - last_seen(node) > MISSED_BEATS


def is_dead(node: uuid.UUID) -> bool:
    """Whether the node has had no heartbeat for DEAD_AFTER.

    The count restarts after this process's own outage, which may have hit the other node too.
    """
    return last_seen(THIS_NODE) - max(last_seen(node), _up_since[0]) > DEAD_AFTER


@contextmanager
def holding_a_reply(match_id: int) -> Iterator[None]:
    """Stop the sweeper timing out a seat whose reply arrived in time and is being committed."""
    _replying[match_id] += 1
    try:
        yield
    finally:
        _replying[match_id] -= 1
        if not _replying[match_id]:
            del _replying[match_id]


def holds_a_reply(match_id: int) -> bool:
    return match_id in _replying
