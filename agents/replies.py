"""`get_reply`: how a worker gets a reply from a bot, a hosted model or a Python agent."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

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
    """What the seat has seen. A bot reads only its latest view, so the last move is enough."""
    seconds: float
    store_prompt: Callable[[list[ChatMessage]], None]
    """Stores a prompt. It is called before the prompt is sent."""
    still_wanted: Callable[[], bool]
    """Returns whether the reply is still needed. It is called before a failed call is retried."""
    budget: Budget | None = None
    """The run's budget. If None, the daily budget pays, and speeches may be cut to fit it."""


def get_reply(who: str | Endpoint | Program, turn: Turn) -> Completion:
    """Return the reply of a bot's policy, a model or a Python agent.

    They fail with `GameBrokenError`, `EndpointError` and `AgentFailedError`.
    """
    if isinstance(who, Program):
        return _ask_program(who, turn)
    if isinstance(who, str):
        game, view = turn.history.game.id, turn.history.turns[-1].view
        return Completion(referees.bot_reply(game, who, view, turn.seed, turn.move_count))
    deadline = time.monotonic() + turn.seconds

    def ask(request: Request, shorter: Callable[[], Request | None]) -> Completion:
        turn.store_prompt(list(request.messages))
        return turns.ask(
            who,
            request,
            max(1, deadline - time.monotonic()),
            turn.match_id,
            turn.move_count + 1,
            turn.budget.reserve if turn.budget else daily_budget.reserve,
            may_retry=lambda _: turn.still_wanted(),
            may_pause=lambda: shorter() is None,
            whole_only=True,
        )

    choices = _prompts(who, turn)
    request = next(choices)
    while True:
        shorter = cache(partial(next, choices, None))
        try:
            completion = ask(request, shorter)
        except EndpointError as error:
            # A retryable error is raised only when the clock has run out.
            if error.retryable or (next_request := shorter()) is None:
                raise
        else:
            failed = completion.refusal or completion.filled_the_context(who.settings.token_limit)
            if not failed or (next_request := shorter()) is None:
                return completion
        request = next_request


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


def _prompts(endpoint: Endpoint, turn: Turn) -> Iterator[Request]:
    """Yield the whole prompt and then shorter ones, without those that the budget cannot afford.

    On a ladder, what an opponent says must not be able to end a model's match. The shorter ones
    are slow to build, and are built only if they may be needed.
    """
    settings, history = endpoint.settings, turn.history
    found = [requests.for_turn(history, settings)]
    if not history.game.talk or turn.budget:
        yield from found
        return
    if is_cheap := daily_budget.affords_speech(endpoint, found[0].text, ""):
        yield found[0]
    for most in SHORTENED_SPEECH:
        if (shorter := requests.for_turn(history.with_speech_cut(most), settings)) not in found:
            found.append(shorter)
    least = found[-1].text
    for request in found[1:] if is_cheap else found:
        if request.text == least or daily_budget.affords_speech(endpoint, request.text, least):
            yield request
