"""What is kept back until a run has finished, so that nobody can know a deal before playing it.

Several matches share each deal, so a match that has ended still gives away one that has not.
"""

from collections.abc import Iterable
from typing import Any

from matches.models import Match, Matches, Visibility
from tournaments.models import Run, RunStatus

_OF_ANY_MATCH = {"match_id", "game", "round", "seat", "move", "seconds", "reward"}
_QUOTING = {"invalid_kinds", "worst_blunders"}
_OF_A_COST = {"usd", "model_version", "prompt_tokens", "completion_tokens"}


def is_over(run: Run) -> bool:
    """Return whether the run has no deal left to play. A stopped run has, since it can resume."""
    return run.status == RunStatus.FINISHED


def shown_seed(run: Run) -> int | None:
    return run.profile.get("seed") if is_over(run) else None


def shown_profile(run: Run) -> dict[str, Any]:
    return dict(run.profile) | {"seed": shown_seed(run)}


def showable_matches(run: Run) -> Matches:
    """Return the run's ended matches whose deals nobody has still to play."""
    ended = Match.objects.filter(fixture__run=run).exclude(ended_at=None)
    if is_over(run):
        return ended
    to_come = run.unplayed().values("seed")
    return ended.exclude(fixture__seed__in=to_come)


def withheld_among(run: Run, match_ids: Iterable[int]) -> set[int]:
    """Return those of these matches whose texts a visitor may not read in the run's events."""
    if is_over(run):
        return set()
    hidden = Match.objects.filter(pk__in=set(match_ids)).exclude(visibility=Visibility.PUBLIC)
    return set(hidden.values_list("pk", flat=True))


def secret_among(run: Run, match_ids: Iterable[int]) -> set[int]:
    """Return those of these matches whose deals are being played, or are still to be."""
    asked = set(match_ids)
    return asked - set(showable_matches(run).filter(pk__in=asked).values_list("pk", flat=True))


def without_secret_examples(run: Run, report: dict[str, Any]) -> dict[str, Any]:
    """Return a report that quotes no move from a deal that is still to be played."""
    shown = dict(report)
    for key in _QUOTING & report.keys():
        matches = [each.get("example", each)["match_id"] for each in report[key]]
        secret = secret_among(run, matches) if matches else set()
        shown[key] = [
            each for each, of in zip(report[key], matches, strict=True) if of not in secret
        ]
    return shown


def without_texts(payload: dict[str, Any]) -> dict[str, Any]:
    """Return an event's payload without the prompts, replies and moves that show its deal."""
    return {key: value for key, value in payload.items() if key in _OF_ANY_MATCH | _OF_A_COST}


def without_examples(report: dict[str, Any]) -> dict[str, Any]:
    """Return a report without the moves that it quotes, since they may show a deal."""
    return {key: value for key, value in report.items() if key not in _QUOTING}
