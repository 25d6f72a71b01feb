"""`get_reply`: how a worker gets a reply from a bot, a hosted model or a Python agent."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from agents.hosting import budget as daily_budget
from agents.hosting import programs, turns
from agents.hosting.programs import Program
from agents.hosting.reservations import Budget
from agents.models import Endpoint
from agents.providers import requests
from agents.providers.outcomes import Completion, EndpointError
from agents.providers.requests import Request
from arena_games import prompts
from arena_games.prompts import ChatMessage, SeatHistory
from arena_games.referee.pool import referees

SHORTENED_SPEECH = (400, 0)
"""The characters kept of each speech by others, at the second and the third attempt."""


@dataclass(frozen=True, kw_only=True)
class Turn:
    match_id: int
    seed: int
    move_count: int
    history: SeatHistory
    """A bot reads only its latest view, so for a bot the last move is enough."""
    seconds: float
    store_prompt: Callable[[list[ChatMessage]], None]
    """Called before a prompt is sent."""
    still_wanted: Callable[[], bool]
    """Asked before a failed call is retried."""
    budget: Budget | None = None
    """A run's. Without one the daily budget pays, and speeches may be shortened to fit it."""


def get_reply(who: str | Endpoint | Program, turn: Turn) -> Completion:
    """`who` is a bot's policy, a model or a Python agent.

    They fail with `GameBrokenError`, `EndpointError` and `AgentFailedError`.
    """
    if isinstance(who, Program):
        return _ask_program(who, turn)
    if isinstance(who, str):
        game, view = turn.history.game.id, turn.history.turns[-1].view
        return Completion(referees.bot_reply(game, who, view, turn.seed, turn.move_count))
    deadline = time.monotonic() + turn.seconds

    def ask(request: Request, *, final: bool) -> Completion:
        turn.store_prompt(list(request.messages))
        return turns.ask(
            who,
            request,
            max(1, deadline - time.monotonic()),
            turn.match_id,
            turn.move_count + 1,
            turn.budget.reserve if turn.budget else daily_budget.reserve,
            may_retry=lambda _: turn.still_wanted(),
            may_pause=final,
            whole_only=True,
        )

    *longer, shortest = _prompts(who, turn)
    for request in longer:
        try:
            completion = ask(request, final=False)
        except EndpointError as error:
            if error.retryable:  # The clock has run out.
                raise
        else:
            if not (completion.refusal or completion.filled_the_context(who.settings.token_limit)):
                return completion
    return ask(shortest, final=True)


def _ask_program(program: Program, turn: Turn) -> Completion:
    history, messages = turn.history, prompts.build(turn.history, program.style)
    turn.store_prompt(messages)
    last = history.turns[-1].after
    facts = {
        "prompt": prompts.as_one_text(messages),
        "messages": messages,
        "legal_moves": prompts.listed_moves(history, program.style),
        "game": history.game.id,
        "match_id": turn.match_id,
        "seat": history.seat,
        "number": len(history.turns),
        "seconds_left": turn.seconds,
        "invalid": last.refusal if last else None,
    }
    return programs.ask(program, facts, turn.move_count + 1, turn.seconds)


def _prompts(endpoint: Endpoint, turn: Turn) -> list[Request]:
    """The whole prompt and then shorter ones, without those that the budget has no room for.

    On a ladder, what an opponent says must not be able to end a model's match.
    """
    settings, history = endpoint.settings, turn.history
    found = [requests.for_turn(history, settings)]
    for most in SHORTENED_SPEECH if history.game.talk and turn.budget is None else ():
        if (shorter := requests.for_turn(history.with_speech_cut(most), settings)) not in found:
            found.append(shorter)
    least = found[-1].text
    return [
        request
        for request in found
        if request.text == least or daily_budget.affords_speech(endpoint, request.text, least)
    ]
