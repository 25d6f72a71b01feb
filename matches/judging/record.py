"""How the judges have voted: in one match, and over a game's latest ones."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from agents.models import Panel
from matches.models import Match, Move, Vote

LATEST_VOTES = 5_000
_TOLD = ("judge", "order", "answer", "reason", "attempts", "fault")


def verdicts_of(matches: Sequence[Match]) -> dict[int, list[dict[str, Any]]]:
    """Return each match's verdicts with their votes, by the match's id.

    Pass only ended matches: when a judge hosts a game, its reasons give its secret away.
    """
    found: dict[int, list[dict[str, Any]]] = defaultdict(list)
    if not matches:
        return found
    votes = defaultdict(list)
    for vote in Vote.objects.filter(match__in=matches):
        votes[vote.match_id, vote.move_number].append({name: getattr(vote, name) for name in _TOLD})
    moves = Move.objects.filter(match__in=matches, seat=None, number__gt=0)
    for match, number, action in moves.values_list("match", "number", "action"):
        found[match].append({"move": number, "action": action, "votes": votes[match, number]})
    return found


def of_game(game: str, panel: Panel) -> dict[str, Any]:
    """Return statistics on the panel's latest votes in a game. A share with no data is None."""
    stored = Vote.objects.filter(
        panel=panel, match__game=game, match__in=Match.objects.public().ended()
    )
    votes = list(stored.defer("reason").order_by("-id")[:LATEST_VOTES])
    own = [vote for vote in votes if vote.answer and not vote.fault]
    by_ballot, by_judge = defaultdict(list), defaultdict(list)
    for vote in own:
        by_ballot[vote.match_id, vote.move_number, *vote.order].append(vote.answer)
        by_judge[vote.match_id, vote.move_number, vote.judge].append(vote.answer)
    compared = [vote for vote in own if len(vote.order) > 1]
    return {
        "votes": len(votes),
        "usable": _share(not vote.fault for vote in votes),
        "agreement": _share(
            a == b for each in by_ballot.values() for a, b in combinations(each, 2)
        ),
        "swayed": _share(len({*each}) > 1 for each in by_judge.values() if len(each) == 2),
        "first": _share(vote.answer == str(vote.order[0]) for vote in compared),
        "first_by_chance": _share(1 / len(vote.order) for vote in compared),
    }


def _share(values: Iterable[float]) -> str | None:
    listed = list(values)
    return f"{fmean(listed):.0%}" if listed else None
