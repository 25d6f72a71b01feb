"""One real turn, outside any match, to see whether an endpoint's settings work."""

import time
from dataclasses import dataclass

from django.db import connection

from agents.hosting import turns
from agents.hosting.completions import Completion, complete
from agents.models import Call, Endpoint
from arena_games import catalog, prompts
from arena_games.prompts import samples
from arena_games.referee.pool import referees
from arena_games.steps import Step

GAME = "TicTacToe-v0"
SECONDS = 90


@dataclass(frozen=True)
class Trial:
    prompt: str
    completion: Completion
    step: Step
    seconds: float
    cost: float | None


def try_out(endpoint: Endpoint) -> Trial:
    """Raises `EndpointError`. A model that is already saved pays for it from its budget."""
    history, match = next(samples.turns_of(catalog.games()[GAME]))
    prompt = prompts.build(history, endpoint.settings.style)
    started = time.monotonic()
    if endpoint.player.pk:
        completion = turns.call(endpoint, prompt, SECONDS, Call())
    else:
        connection.close()
        completion = complete(endpoint, prompt, SECONDS)
    seconds = time.monotonic() - started
    step = referees.play(match, completion.reply)
    cost = endpoint.cost_of(completion.usage)
    return Trial(prompts.as_text(prompt), completion, step, seconds, cost)
