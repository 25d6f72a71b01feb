"""The board of each standard suite, and how often each model has tried for it.

A board shows a model's earliest published result. Trying again then gains nothing unless the
earlier try is withheld, and the board says which try it shows, out of how many.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agents.models import Player
from matches.models import Status
from tournaments.models import Contestant, Run, RunStatus


@dataclass(frozen=True)
class Evaluation:
    """A finished and published evaluation on a standard suite."""

    run_id: int
    suite: str
    name: str
    model: Player | None
    """The stored model, or None for a model or agent that the operator gave `arena evaluate`."""
    score: dict[str, Any]
    remark: str
    """How the evaluation's prompt differed from the suite's."""
    started_at: datetime
    number: int
    tries: int
    """The number of tries on this suite by all versions of the model, even stopped or private."""


def board(suite: str) -> list[Evaluation]:
    """Return one evaluation for each version of each model, the best first."""
    earliest: dict[object, Evaluation] = {}
    for each in _published(_tries().filter(run__suite=suite)):
        if not (each.model and each.model.is_stopped):
            earliest.setdefault(each.model or each.name, each)
    return sorted(earliest.values(), key=lambda each: -each.score["value"])


def evaluations_of(model: Player) -> list[Evaluation]:
    """Return the published evaluations of this version of a model, the earliest first."""
    of_all_versions = _tries().filter(model__in=Player.objects.versions_of(model))
    return [each for each in _published(of_all_versions) if each.model == model]


def _tries() -> QuerySet[Contestant]:
    """Return the evaluated contestants. All the others in a standard suite are bots."""
    return Contestant.objects.exclude(run__suite="").filter(player__policy="").order_by("run")


def _published(tries: QuerySet[Contestant]) -> list[Evaluation]:
    runs_of: dict[object, list[int]] = defaultdict(list)
    places = {}
    columns = ("run", "run__suite", "model__first_version", "model", "name")
    for run_id, suite, first_version, model_id, name in tries.values_list(*columns):
        own = runs_of[suite, first_version or model_id or name]
        own.append(run_id)
        places[run_id] = len(own), own
    results = Run.objects.filter(pk__in=tries.values("run"), published=True)
    results = results.filter(status=RunStatus.FINISHED).exclude(fixtures__match__status=Status.VOID)
    results = results.exclude(setting__has_key="out_of_money")
    facts = results.values_list("pk", "suite", "label", "created_at", "report__score")
    related = ("model__owner", "model__endpoint")
    who = {each.run_id: each for each in tries.filter(run__published=True).select_related(*related)}
    found = []
    for run_id, suite, label, started_at, score in facts.order_by("pk"):
        if score and run_id in places and run_id in who:
            model, (number, own) = who[run_id].model, places[run_id]
            name = model.name if model else who[run_id].name
            remark = label.removeprefix(suite).strip(" ()")
            found.append(
                Evaluation(run_id, suite, name, model, score, remark, started_at, number, len(own))
            )
    return found
