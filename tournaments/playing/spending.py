"""A run's budget, and what it has spent."""

from django.db.models import Q, QuerySet

from agents.hosting.reservations import Budget, total_charge
from agents.models import Call
from tournaments import queries
from tournaments.models import Run, RunStatus

_LOADING_SECONDS = 60
"""How long a call may take beyond its turn's clock, as when it waits for a slot in its worker."""


def budget_of(run: Run) -> Budget:
    """Return the run's budget. A call that waits for room gives up if the run is stopped."""
    not_stopped = Q(status=RunStatus.RUNNING) | Q(due_at=None)
    return Budget(
        run.lineage,
        run.terms.budget_usd,
        lambda: queries.lock_budget(run),
        longest_call=run.terms.turn_seconds + _LOADING_SECONDS,
        is_wanted=lambda: Run.objects.filter(not_stopped, pk=run.pk).exists(),
    )


def spent_by(run: Run) -> float:
    return total_charge(_ended_calls(run))


def cost_of(run: Run) -> float | None:
    """Return what the run has cost, or None if that is not known for some contestant."""
    calls = _ended_calls(run).order_by()
    unknown = set(calls.filter(cost=None, error="").values_list("player", flat=True).distinct())
    for each in run.contestants.filter(player__in=unknown):
        settings = each.settings
        reports_costs = (
            settings.agent and calls.filter(player=each.player_id).exclude(cost=None).exists()
        )
        if not (settings.prices or reports_costs):
            return None
    return total_charge(calls)


def give_up_calls(match_id: int) -> None:
    """Note that a match's calls in flight were lost with their worker. They stay charged."""
    lost = Call.objects.filter(match_id=match_id, seconds=None, error="")
    lost.update(error="Its worker stopped before the answer came.")


def _ended_calls(run: Run) -> QuerySet[Call]:
    return run.calls.exclude(seconds=None, error="")
