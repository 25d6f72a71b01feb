from typing import Any

from django import template

from agents.models import Player
from matches.models import Match
from tournaments import publishing, suite_boards
from tournaments.analysis import cells
from tournaments.models import Run
from tournaments.pages import wording

RUNS_OF_A_MODEL = 10

register = template.Library()
register.filter("run_title", wording.title)
register.filter("run_kind", wording.kind)
register.filter("run_state", wording.state)
register.filter("with_game_titles", wording.with_game_titles)
register.filter("score_and_interval", wording.score_and_interval)
register.filter("duration", wording.duration)
register.filter("estimated_usd", wording.estimated_usd)
register.filter("usd", cells.usd)


@register.filter
def run_result(run: Run) -> str:
    """Return the run's score or verdict, in short."""
    if score := run.report.get("score"):
        value, ends = wording.score_and_interval(score)
        return f"Score: {value} ({ends})" if ends else f"Score: {value}"
    return wording.with_game_titles(run.report.get("verdict", ""))


@register.simple_tag
def run_of(match: Match, user: Any) -> Run | None:
    """Return the run that the match was played in, if this user may see it."""
    if match.rated:
        return None
    return publishing.visible_runs(user).filter(fixtures__match=match).defer("report").first()


@register.inclusion_tag("tournaments/evaluations.html")
def evaluations_of(model: Player) -> dict[str, Any]:
    return {"evaluations": suite_boards.evaluations_of(model)}


@register.inclusion_tag("tournaments/runs_of_a_model.html")
def runs_of(model: Player, user: Any) -> dict[str, Any]:
    runs = publishing.managed_runs(user).filter(contestants__model=model).distinct()
    return {"model": model, "user": user, "runs": runs.order_by("-id")[:RUNS_OF_A_MODEL]}
