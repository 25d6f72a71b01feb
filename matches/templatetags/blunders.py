from django import template

from matches.pages.evaluation import Evaluation, blunder_rates

register = template.Library()
register.simple_tag(blunder_rates)


@register.filter
def regret_of(evaluation: Evaluation | None, move: int) -> str:
    """Return a move's regret in points, or nothing if it was forced or is not graded."""
    verdict = evaluation.by_move.get(move) if evaluation else None
    return verdict["regret"] if verdict and not verdict.get("forced") else ""
