"""Runs in a visitor's words."""

import re
from collections.abc import Mapping
from typing import Any

from arena_games import catalog
from tournaments.analysis import cells
from tournaments.config.suites import Suite
from tournaments.models import Run, RunKind, RunStatus

_KINDS = {
    RunKind.SMOKE.value: "trial",
    RunKind.RANK.value: "comparison",
    RunKind.EVALUATE.value: "evaluation",
    RunKind.FORK.value: "forks",
}
_GAME_ID = re.compile(r"\b\w+-v\d+(?:-\w+)*")


def title(run: Run) -> str:
    if run.kind == RunKind.EVALUATE and run.variants:
        return f"{run.variants[0]['name']} on {run.label}"
    return run.label


def kind(run: Run) -> str:
    return _KINDS.get(run.kind, run.kind)


def state(run: Run) -> str:
    if run.is_live:
        return "live"
    if run.status == RunStatus.FINISHED:
        return "finished"
    return "incomplete" if run.is_at_rest else "stopping"


def with_game_titles(text: str) -> str:
    """Return a sentence that was written for a terminal, with titles in place of games' ids."""
    known = catalog.games()
    return _GAME_ID.sub(lambda id_: known[id_[0]].title if id_[0] in known else id_[0], text)


def score_and_interval(score: Mapping[str, Any]) -> tuple[str, str]:
    """Return a suite's score and its interval, rounded as the report's headline has them."""
    form = ".0%" if score["unit"] == "share" else "z.0f"
    return cells.value_and_interval(score, form)


def leaders(report: Mapping[str, Any]) -> str:
    """Say who scored highest, for a run such as a race, which has no verdict."""
    rows = [row for row in report.get("table", ()) if row["score"] is not None]
    if len(rows) < 2 or report.get("evaluated"):
        return ""
    names = [row["name"] for row in rows if row["score"] == rows[0]["score"]]
    if len(names) == len(rows):
        return "All scored the same."
    return f"{' and '.join(names)} scored highest. It was not tested whether that is luck."


def about_suite(suite: Suite) -> str:
    games = ", ".join(catalog.game_title(g) for g in suite.games if g not in suite.known_games)
    if suite.kind == "positions":
        return f"One move in each of {suite.size} positions of {games}. It is the quick check."
    opponents = "bots of six strengths" if suite.is_rated else "the reference bot"
    if suite.kind == "every-level":
        opponents = "whichever levels suit it, from the random bot to the strongest engines"
    until = f", until the rating is known to within {suite.precision:g}" if suite.precision else ""
    prompt = f" It is meant for the {suite.prompt} prompt format." * (suite.prompt != "compact")
    known = ", ".join(map(catalog.game_title, suite.known_games))
    beside = f" Its rating in known games is shown beside the score: {known}." * bool(known)
    return f"{games}, against {opponents}{until}.{prompt}{beside}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    minutes = round(seconds / 60)
    if minutes < 100:
        return f"about {minutes} minute{'s' * (minutes > 1)}"
    return f"about {round(minutes / 60):,} hours"


def estimated_usd(cost: float) -> str:
    if cost == 0:
        return "nothing"
    return "under $0.01" if cost < 0.01 else f"about ${cost:,.2f}"
