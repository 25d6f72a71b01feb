"""A shallow search on OpenSpiel's states, for two-player games on `OpenSpielRules` with no luck."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena_games.engines import Engine, Position

_WIDTH = 4
_CLEAR_LEAD = 30
_SOONER = 0.999
"""The discount on a lead for each move, so that a win is not put off."""


@dataclass(frozen=True, kw_only=True)
class Lookahead(Engine):
    """A beam search that follows only the few best-looking moves. Its budget is its depth."""

    def lead(self, state: Any) -> float:
        """Guess how far the first player is ahead. The game may be over."""
        raise NotImplementedError

    def worth_trying(self, state: Any) -> list[int]:
        """Return some of the legal actions, and at least one."""
        raise NotImplementedError

    def values(
        self, position: Position, budget: int, rng: random.Random, wanted: Sequence[str]
    ) -> Mapping[str, float]:
        rules = position.imagine(rng).rules
        actions = self.worth_trying(rules.spiel)
        rng.shuffle(actions)
        lead, best = self._best(rules.spiel, actions, budget, math.inf)
        return {f"[{rules.name_of(best)}]": math.tanh(lead / _CLEAR_LEAD)}

    def _best(self, state: Any, actions: list[int], depth: int, enough: float) -> tuple[float, int]:
        """Return the mover's best lead and the action for it. Stop early at a lead of `enough`."""
        sign, tried = 1 - 2 * state.current_player(), []
        for action in actions:
            child = state.child(action)
            tried.append((lead := sign * self.lead(child), action, child))
            if depth == 1 and lead >= enough:
                break
        tried.sort(key=lambda each: -each[0])
        best = -math.inf, actions[0]
        for lead, action, child in tried[:_WIDTH]:
            deeper = lead
            if depth > 1 and not child.is_terminal():
                reply, _ = self._best(
                    child, self.worth_trying(child), depth - 1, -best[0] / _SOONER
                )
                deeper = -_SOONER * reply
            if deeper > best[0]:
                best = deeper, action
            if best[0] >= enough:
                break
        return best
