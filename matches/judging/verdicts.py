"""Asking the judges on their turn, and storing what they say as a move."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import partial

from agents import judges
from agents.hosting.reservations import Budget
from agents.models import Endpoint, Panel
from arena_games import judging
from matches.actions import unstored_replies
from matches.actions.moving import submit_verdict
from matches.models import Match, Vote


def give(
    match: Match,
    named_judges: Iterable[tuple[str, Endpoint]],
    pays: Budget,
    models: Mapping[int, str],
    stored_as: Panel | None = None,
) -> None:
    """Ask the judges and commit their verdict, or raise `NoJudgeError` or `OverBudgetError`.

    `models` has each seat's model, whose name is kept from the judges as the players' names are.
    """
    question, number = (
        match.moves.get(number=match.move_count).views["question"],
        match.move_count + 1,
    )
    seats = match.seats.values_list("number", "player__name")
    names = {seat: [name, models.get(seat, "")] for seat, name in seats}
    panel = judges.asking(named_judges, (match.pk, number), match.turn_seconds, pays)
    votes = judging.poll(question, panel, names)
    where = {"match": match, "move_number": number, "panel": stored_as}
    rows = [Vote(**asdict(vote) | {"answer": vote.answer or ""}, **where) for vote in votes]
    action = judging.action_of(vote.answer for vote in votes)
    store = partial(submit_verdict, match.pk, match.move_count, action, rows)
    unstored_replies.store_in_a_worker(match, store)
