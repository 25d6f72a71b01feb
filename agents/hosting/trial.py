"""One real turn, outside any match, to see whether an endpoint's settings work."""

import time
from dataclasses import dataclass

from django.db import connection

from agents.hosting import turns
from agents.hosting.completions import Completion, complete
from agents.models import Call, Endpoint
from games import catalog
from games.referee.pool import History, referees
from games.steps import Setup, Step, as_prompt, lines_for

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
    setup = Setup(GAME, catalog.games()[GAME].rules_version, seed=0, seats=2)
    opening = referees.open(setup)
    prompt = as_prompt(lines_for(opening.to_move, opening.messages))
    started = time.monotonic()
    if endpoint.player.pk:
        completion = turns.call(endpoint, prompt, SECONDS, Call())
    else:
        connection.close()
        completion = complete(endpoint, prompt, SECONDS)
    seconds = time.monotonic() - started
    step = referees.play(History(setup, "", lambda _: []), completion.reply)
    used, made = completion.prompt_tokens, completion.completion_tokens
    cost = None if used is None or made is None else endpoint.cost(used, made)
    return Trial(prompt, completion, step, seconds, cost)
