"""Getting a Python agent's reply, and keeping the same record of it as of a model's."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import connection

from agents.hosting.reservations import Budget, OverBudgetError
from agents.hosting.turns import timed_call
from agents.models import Call, Player
from agents.programs.processes import AgentFailedError, AgentLoadError, AgentProcess
from agents.providers.outcomes import Completion, EndpointError
from arena_games.prompts import Style
from arena_lib import priority

_ROUNDING_USD = 1e-9


class OverspentError(EndpointError):
    """An agent spent more than it had reserved, so it may take no more turns."""


@dataclass(frozen=True)
class Program:
    """A Python agent, in one seat of one match."""

    player: Player
    process: AgentProcess
    style: Style
    budget: Budget
    max_turn_usd: float | None = None
    """The amount that is reserved for the agent before each turn."""


def ask(program: Program, turn: Mapping[str, Any], move: int, seconds: float) -> Completion:
    """Return the agent's reply.

    It raises `AgentFailedError` if the agent loses the match, and `EndpointError` if it cannot be
    loaded or paid for, which leaves the match as it is.
    """
    call = Call(player=program.player, match_id=turn["match_id"], move_number=move)
    try:
        with priority.waiting():
            program.process.start()
    except AgentLoadError as error:
        raise EndpointError(f"It could not be loaded again. {error}", retryable=False) from None
    meter = _Meter(program.budget, call)
    meter.hold(program.max_turn_usd)
    with _metered(program, call, meter):
        reply = program.process.act(turn, seconds, meter)
    return Completion(reply, cost=call.cost, model_version=call.model_version)


def tell_result(program: Program, result: Mapping[str, Any], seconds: float) -> None:
    """Call the agent's `on_end`, which may spend too. It raises the same errors as `ask`."""
    call = Call(player=program.player, lineage=program.budget.lineage, match_id=result["match_id"])
    meter = _Meter(program.budget, call)
    with _metered(program, call, meter):
        program.process.end(result, seconds, meter)


class _Meter:
    """Checks what an agent spends in one call against what has been reserved for it."""

    def __init__(self, budget: Budget, call: Call) -> None:
        self.held: float | None = None
        self._budget, self._call = budget, call
        self._asked = self._spent = 0.0

    def hold(self, total: float | None) -> None:
        def price() -> float:
            self._call.cost = total
            return total or 0

        if not self._budget.hold(self._call, price):
            raise OverBudgetError
        self.held = total

    def reserve(self, usd: float) -> None:
        self._asked += usd
        if self._budget.cap is not None:
            self.hold(max(self._asked, self.held or 0))
            connection.close()

    def report(self, usd: float) -> None:
        self._spent += usd
        if self._budget.cap is not None and self._spent > (self.held or 0) + _ROUNDING_USD:
            raise OverspentError(
                f"It spent ${self._spent:.4f} with ${self.held or 0:.4f} reserved, so it was "
                "stopped. Under a cap, reserve(usd) or max_turn_usd must cover every cost.",
                retryable=False,
            )


@contextmanager
def _metered(program: Program, call: Call, meter: _Meter) -> Iterator[None]:
    """Charge a call. Under a cap, one that fails or reports nothing costs all that it reserved."""
    try:
        with timed_call(call):
            yield
    except (AgentFailedError, EndpointError) as error:
        call.error = str(error) if isinstance(error, EndpointError) else "The agent failed."
        raise
    finally:
        call.cost, call.model_version = program.process.take_cost(), program.process.version
        is_unsure = call.cost is None or call.error
        if is_unsure and meter.held is not None and program.budget.cap is not None:
            call.cost = max(call.cost or 0, meter.held)
        if call.pk or call.cost is not None:
            call.save()
