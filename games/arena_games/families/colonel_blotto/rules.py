import itertools
import math
import re
from functools import cache
from typing import Any

from arena_games.rules.base import Rules
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.ColonelBlotto.env import ColonelBlottoEnv

_ORDER = re.compile(r"([A-Z]) ?[:=]? ?(-?\d++)[ ,;]*+", re.ASCII)
_MOST_LISTED = 300


class CorrectedBlottoEnv(ColonelBlottoEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.battles: list[list[list[int]]] = []
        super().reset(num_players, seed)

    def allocation(self, seat: int) -> list[int]:
        return [field[f"player_{seat}_units"] for field in self.state.game_state["fields"]]

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n"
            "A field goes to whoever sends more units, and a tied field to nobody. Taking more "
            f"fields than your opponent is enough. Most rounds won out of {self.num_rounds} wins."
        )

    def _resolve_battle(self) -> None:
        self.battles.append([self.allocation(0), self.allocation(1)])
        super()._resolve_battle()

    def _render_game_state(self) -> None:
        """Announce the next round only if there is one.

        The library announces one after the last.
        """
        self._check_gameover()
        if not self.state.done:
            super()._render_game_state()


class ColonelBlotto(Rules):
    env_class = CorrectedBlottoEnv

    def spell(self, text: str) -> str | None:
        text = text.upper()
        if not re.fullmatch(f"(?:{_ORDER.pattern})++", text, re.ASCII):
            return None
        orders = [(field, int(units)) for field, units in _ORDER.findall(text)]
        named = {field for field, _ in orders}
        orders += [(field, 0) for field in self.env.field_names if field not in named]
        return _action(sorted(orders))

    def legal_moves(self) -> list[str] | None:
        fields, units = tuple(self.env.field_names), self.env.num_total_units
        if math.comb(units + len(fields) - 1, units) > _MOST_LISTED:
            return None
        return list(_every_allocation(fields, units))

    def view(self, seat: int | None) -> View:
        env = self.env
        committed = [self.data["player_states"][each]["allocation_complete"] for each in self.seats]
        return {
            "fields": list(env.field_names),
            "units": env.num_total_units,
            "round": len(env.battles) + (not self.state.done),
            "rounds": env.num_rounds,
            "scores": [self.data["scores"][each] for each in self.seats],
            "battles": [[list(side) for side in battle] for battle in env.battles],
            "committed": committed,
            "pending": env.allocation(seat) if seat is not None and committed[seat] else None,
        }


def _action(orders: list[tuple[str, int]]) -> str:
    return f"[{' '.join(f'{field}{units}' for field, units in orders)}]"


@cache
def _every_allocation(fields: tuple[str, ...], units: int) -> tuple[str, ...]:
    splits = itertools.product(range(units + 1), repeat=len(fields))
    return tuple(
        _action(list(zip(fields, split, strict=True))) for split in splits if sum(split) == units
    )
