"""Getting a Python agent's reply, and keeping the same record of it as of a model's."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from django.db import connection

from agents.hosting.turns import OverBudgetError
from agents.models import Call, Player
from agents.programs.processes import AgentFailedError, AgentLoadError, AgentProcess
from agents.providers.outcomes import Completion, EndpointError
from arena_games.prompts import Style

_ROUNDING_USD = 1e-9


class ProgramBudget(Protocol):
    cap: float | None
    overspent: dict[int, str]
    """By player: why an agent that spent more than it reserved may take no more turns."""

    def reserve_for_program(self, call: Call, most: float | None) -> bool: ...

    def raise_reservation(self, call: Call, total: float) -> bool: ...

    def settle(self, call: Call) -> None: ...


@dataclass(frozen=True)
class Program:
    """A Python agent, in one seat of one match."""

    player: Player
    process: AgentProcess
    style: Style
    budget: ProgramBudget
    max_turn_usd: float | None = None
    """Reserved for it before each turn."""


def ask(program: Program, turn: Mapping[str, Any], move: int, seconds: float) -> Completion:
    """Return the agent's reply.

    It raises `AgentFailedError` if the agent loses the match, and `EndpointError` if it cannot be
    loaded or paid for, which leaves the match as it is.
    """
    player, budget = program.player, program.budget
    call = Call(player=player, lineage=player.lineage, match_id=turn["match_id"], move_number=move)
    try:
        program.process.start()
    except AgentLoadError as error:
        raise EndpointError(f"It could not be loaded again. {error}", retryable=False) from None
    if not budget.reserve_for_program(call, program.max_turn_usd):
        why = budget.overspent.get(player.pk)
        raise EndpointError(why, retryable=False) if why else OverBudgetError()
    with _metered(program, call, program.max_turn_usd) as meter:
        reply = program.process.act(turn, seconds, meter)
    return Completion(reply, cost=call.cost, model_version=call.model_version)


def tell_result(program: Program, result: Mapping[str, Any], seconds: float) -> None:
    """Call the agent's `on_end`, which may spend too. It raises the same errors as `ask`."""
    player = program.player
    call = Call(player=player, lineage=player.lineage, match_id=result["match_id"])
    with _metered(program, call, None) as meter:
        program.process.end(result, seconds, meter)


class _Meter:
    """Holds what an agent spends in one call against what has been reserved for it."""

    def __init__(self, budget: ProgramBudget, call: Call, held: float | None) -> None:
        self.held = held
        self._budget, self._call = budget, call
        self._asked = self._spent = 0.0

    def reserve(self, usd: float) -> None:
        self._asked += usd
        total = max(self._asked, self.held or 0)
        if not self._budget.raise_reservation(self._call, total):
            raise OverBudgetError
        self.held = total

    def report(self, usd: float) -> None:
        self._spent += usd
        if self._budget.cap is not None and self._spent > (self.held or 0) + _ROUNDING_USD:
            why = self._budget.overspent[self._call.player_id] = (
                f"It spent ${self._spent:.4f} with ${self.held or 0:.4f} reserved, so it was "
                "stopped. Under a cap, reserve(usd) or max_turn_usd must cover every cost."
            )
            raise EndpointError(why, retryable=False)


@contextmanager
def _metered(program: Program, call: Call, held: float | None) -> Iterator[_Meter]:
    """Charge a call. Under a cap, one that fails or reports nothing costs all that it reserved."""
    meter, started = _Meter(program.budget, call, held), time.monotonic()
    connection.close()  # No connection is held while it thinks.
    try:
        yield meter
    except (AgentFailedError, EndpointError) as error:
        call.error = str(error) if isinstance(error, EndpointError) else "The agent failed."
        raise
    finally:
        call.seconds, call.cost = time.monotonic() - started, program.process.take_cost()
        call.model_version = program.process.version
        is_unsure = call.cost is None or call.error
        if is_unsure and meter.held is not None and program.budget.cap is not None:
            call.cost = max(call.cost or 0, meter.held)
        try:
            if call.move_number or call.cost is not None:
                call.save()
        finally:
            program.budget.settle(call)
