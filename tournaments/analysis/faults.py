"""What went wrong for each contestant, by kind, with an example of each."""

from collections import Counter
from typing import Any

from django.db.models import Count, Min, Q

from matches.models import Move, Status
from tournaments.models import Run

REPLY_SHOWN = 200
"""How many characters are quoted from the end of a reply, which is where its move should be."""
CRASHES_SHOWN = 5
"""The most distinct tracebacks that a report shows for each contestant."""


def replies_by_seat(run: Run) -> dict[tuple[int, int], dict[str, int]]:
    """Return, by match and seat, its own `replies` and how many were `invalid` and `fatal`."""
    moves = Move.objects.filter(match__fixture__run=run, by_stand_in=False).exclude(seat=None)
    counts = {"bad": Count("id", filter=~Q(invalid="")), "ends": Count("id", filter=Q(fatal=True))}
    counted = moves.order_by().values_list("match", "seat").annotate(Count("id"), **counts)
    return {
        (match, seat or 0): {"replies": made, "invalid": bad, "fatal": fatal}
        for match, seat, made, bad, fatal in counted
    }


def invalid_kinds(run: Run) -> list[dict[str, Any]]:
    """Count each contestant's invalid moves by kind, commonest first, with the first as example."""
    moves = Move.objects.filter(match__fixture__run=run, match__status=Status.FINISHED)
    invalid = moves.filter(by_stand_in=False).exclude(invalid="").order_by("match", "seat")
    grouped = invalid.values_list("match", "seat", "invalid").annotate(Count("id"), Min("id"))
    lineups = dict(run.fixtures.values_list("match", "lineup"))
    ranked = {contestant["name"] for contestant in run.variants}
    counts, firsts = Counter[tuple[str, str]](), dict[tuple[str, str], int]()
    for match, seat, kind, count, first in grouped:
        if (name := lineups[match][seat]) in ranked:
            counts[name, kind] += count
            firsts.setdefault((name, kind), first)
    examples = Move.objects.select_related("match").defer("messages", "views")
    by_id = examples.in_bulk(firsts.values())
    return [
        {"name": name, "kind": kind, "count": count, "example": _example(by_id[firsts[name, kind]])}
        for (name, kind), count in counts.most_common()
    ]


def _example(move: Move) -> dict[str, Any]:
    reply = move.reply if len(move.reply) <= REPLY_SHOWN else f"...{move.reply[-REPLY_SHOWN:]}"
    place = {"game": move.match.game, "match_id": move.match_id, "move": move.number}
    return place | {"reply": reply, "why": move.why_invalid}


def crashes(run: Run) -> list[dict[str, Any]]:
    """Return each distinct traceback of a Python agent, with the matches in which it came."""
    matches: dict[tuple[str, str], list[int]] = {}
    failures = run.events.filter(kind="failure", payload__has_key="traceback")
    for name, payload in failures.values_list("agent_id", "payload"):
        matches.setdefault((name, payload["traceback"]), []).append(payload["match_id"])
    found, shown = [], Counter[str]()
    for (name, traceback), ids in sorted(matches.items(), key=lambda each: -len(each[1])):
        shown[name] += 1
        if shown[name] <= CRASHES_SHOWN:
            found.append({"name": name, "matches": sorted(ids), "traceback": traceback})
    return found
