"""How a worker takes a turn: the same on a ladder and in a run, for a bot, a model or an agent."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta
from functools import partial

from django.utils import timezone

from agents.hosting.programs import Program
from agents.hosting.reservations import Budget
from agents.models import Call, Endpoint
from agents.providers.outcomes import Completion
from agents.replies import Turn, get_reply
from arena_games import bots, catalog, prompts
from arena_games.referee import searchers
from arena_lib import leases, priority
from matches import queries
from matches.actions import allowances, saving, unstored_replies
from matches.actions.moving import submit_move
from matches.models import Match, Seat
from matches.runtime import histories
from matches.runtime.histories import CachedHistory

_leases = leases.Leases(queries.renew_leases)


@contextmanager
def leased(match: Match, *, has_room: bool = True) -> Iterator[bool]:
    """Try to lease the turn for the block, and yield whether this thread holds it.

    The lease keeps two workers from paying for the same turn. The turn's clock restarts even
    without `has_room`, so waiting for a call slot is nobody's thinking time.
    """
    now = match.turn_started_at = timezone.now()
    match.deadline = match.deadline and now + timedelta(seconds=match.turn_seconds)
    match.lease = uuid.uuid4().hex if has_room else ""
    if not (queries.restart_turn(match, now + leases.LEASE if has_room else None) and has_room):
        yield False
        return
    with _leases.holding((match.pk, match.lease)):
        yield True


def ask(
    match: Match,
    seat: Seat,
    who: str | Endpoint | Program,
    *,
    still_wanted: Callable[[], bool] = lambda: True,
    budget: Budget | None = None,
    seed: int | None = None,
) -> Completion:
    """Return the reply of a bot's policy, a model or an agent, or raise as `get_reply` does.

    `seed` decides a bot's choices, in place of the match's.
    """
    if isinstance(who, str):
        lent: AbstractContextManager[CachedHistory] = nullcontext(
            histories.last_move(match, seat.number)
        )
    else:
        style = who.style if isinstance(who, Program) else who.settings.style
        lent = histories.whole(
            match, seat.number, with_replies=prompts.repeats_replies(style.format)
        )
    with lent as past:
        turn = Turn(
            match_id=match.pk,
            seed=match.seed if seed is None else seed,
            move_count=match.move_count,
            history=past.history,
            seconds=match.turn_seconds,
            store_prompt=partial(past.prompts.store, match, seat.number),
            still_wanted=lambda: is_still_at(match) and still_wanted(),
            budget=budget,
        )
        return get_reply(who, turn)


def play_bot(match: Match, seat: Seat, policy: str, seed: int | None = None) -> None:
    """Make a bot's move. A search may be slow, so its turn is leased and is searched only once."""
    seed = match.seed if seed is None else seed
    if not bots.uses_engine(catalog.games()[match.game], policy):
        submit(match, seat, ask(match, seat, policy, seed=seed))
        return
    with leased(match) as held:
        if held:
            free = searchers.for_runs_and_reviews if match.run_id else searchers.for_ladders
            actions = saving.history_of(match).actions_from(0)
            with priority.waiting():
                reply = free.bot_reply(match.setup, actions, policy, seed)
            submit(match, seat, Completion(reply))


def submit(match: Match, seat: Seat, completion: Completion) -> None:
    """Store the reply as the seat's move, and retry until it is stored if it was paid for."""
    reasoning = completion.reasoning
    if reasoning and not allowances.keeps_whole_replies(match, seat.number):
        calls = Call.objects.filter(match_id=match.pk, move_number=match.move_count + 1)
        calls.update(reasoning=(reasoning := ""))
    number = match.next_turn(seat.number)
    store = partial(
        submit_move,
        seat,
        number,
        completion.reply,
        verdict=completion.verdict,
        reasoning=reasoning,
        last_seen=match,
    )
    unstored_replies.store_in_a_worker(match, store)


def is_still_at(match: Match) -> bool:
    return Match.objects.open().filter(pk=match.pk, move_count=match.move_count).exists()
