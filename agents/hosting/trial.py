"""One real turn, outside any match, to see whether an endpoint's settings work."""

from dataclasses import dataclass

from django.conf import settings

from agents.hosting import turns
from agents.hosting.completions import Completion
from agents.models import Call, Endpoint
from agents.providers.outcomes import EndpointError
from arena_games import catalog, prompts
from arena_games.prompts import samples
from arena_games.referee.pool import referees
from arena_games.steps import Step
from arena_lib import limits

GAME = "TicTacToe-v0"
SECONDS = 90


@dataclass(frozen=True)
class Trial:
    prompt: str
    completion: Completion
    step: Step
    call: Call
    """It is stored only if the model is."""


def try_out(endpoint: Endpoint, seconds: float = SECONDS) -> Trial:
    """Raises `EndpointError`. A model that is already saved pays for it from its budget."""
    history, match = next(samples.turns_of(catalog.games()[GAME]))
    prompt, call = prompts.build(history, endpoint.settings.style), Call()
    completion = turns.call(endpoint, prompt, seconds, call)
    step = referees.play(match, completion.reply)
    return Trial(prompts.as_text(prompt), completion, step, call)


def check(endpoint: Endpoint) -> Call | None:
    """Raise `EndpointError` unless the endpoint can answer a turn. Its move may be a bad one.

    Returns the call, or None if the budget has no room for one. It then has none for a match.
    """
    if why := limits.ENDPOINT_CHECKS.refusal(endpoint.player.owner_id):
        raise EndpointError(why)
    try:
        trial = try_out(endpoint, max(SECONDS, settings.ARENA_TURN_SECONDS))
    except turns.OverBudgetError:
        return None
    if fault := trial.completion.settings_fault:
        raise EndpointError(fault)
    return trial.call
