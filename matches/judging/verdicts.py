"""Asking the judges on their turn, and storing what they say as a move."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from agents import judges
from agents.hosting.turns import OverBudgetError
from agents.models import Endpoint, Panel
from arena_games import judging
from matches.actions import ending
from matches.actions.moving import AroundCommit, submit_verdict
from matches.models import Match, Move, Vote
from matches.runtime import unstored_replies

WAIT_FOR_MONEY = timedelta(minutes=5)
NO_JUDGE = "No judge was working. The admins have been told."


def by_the_panel(match: Match) -> None:
    """A spent budget only makes the match wait, since long speeches could have spent it."""
    bench = judges.latest()
    playing = Endpoint.objects.filter(player__seats__match=match).values_list("model", flat=True)
    impartial = [
        (judge.name, judge.endpoint)
        for judge in (bench.judges if bench else ())
        if not any(judges.is_same_model(judge.endpoint.model, model) for model in playing)
    ]
    if not (bench and impartial):
        ending.abandon(match.pk, match.move_count, NO_JUDGE, "Every judge plays in this match.")
        return
    place, pays = (match.pk, match.move_count + 1), judges.PanelBudget(bench.panel)
    try:
        give(match, judges.asking(impartial, place, match.turn_seconds, pays), bench.panel)
    except judging.NoJudgeError as error:
        ending.abandon(match.pk, match.move_count, NO_JUDGE, f"{error} See `arena judges`.")
    except OverBudgetError:
        waiting = Match.objects.open().filter(pk=match.pk, move_count=match.move_count)
        waiting.update(lease="", task_due=timezone.now() + WAIT_FOR_MONEY)


def give(
    match: Match,
    panel: Mapping[str, judging.Ask],
    stored_as: Panel | None = None,
    around_commit: AroundCommit = lambda *_: transaction.atomic(),
    models: Sequence[str] = (),
) -> None:
    """Raises `NoJudgeError`, and whatever else a judge does. `around_commit` is a transaction.

    `models` names each seat's, in a run, whose endpoints are not stored.
    """
    question = match.moves.get(number=match.move_count).views["question"]
    seats = match.seats.values_list("number", "player__name", "player__endpoint__model")
    names = {n: [name, model or "", *models[n : n + 1]] for n, name, model in seats}
    votes = judging.poll(question, panel, names)

    @contextlib.contextmanager
    def with_votes(match: Match, move: Move) -> Iterator[None]:
        with around_commit(match, move):
            yield
            where = {"match": match, "move_number": move.number, "panel": stored_as}
            Vote.objects.bulk_create(
                Vote(**asdict(vote) | {"answer": vote.answer or ""}, **where) for vote in votes
            )

    action = judging.action_of(vote.answer for vote in votes)
    submit = partial(submit_verdict, match.pk, match.move_count, action, with_votes)
    if match.lease:
        unstored_replies.store_in_a_worker(match, submit)
    else:
        submit()
