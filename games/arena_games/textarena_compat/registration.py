"""Putting our games into the real library's registry, for programs that call `textarena.make`."""

from functools import partial
from typing import Any

import textarena
from textarena.envs.registration import ENV_REGISTRY, EnvSpec

from arena_games import catalog
from arena_games.environment import Environment


class Registered(Environment, textarena.Env):
    pass


class Raw(Registered):
    """An environment that returns only a seat's new messages, for `textarena`'s own wrappers."""

    def reset(self, *args: Any, **kwargs: Any) -> None:
        super().reset(*args, **kwargs)
        self._delivered = (0,) * self.num_players

    def get_observation(self) -> tuple[int, Any]:
        seat = self.seat
        lines = [line for turn in self._history(seat).turns for line in turn.lines]
        new = lines[self._delivered[seat] :]
        self._delivered = (*self._delivered[:seat], len(lines), *self._delivered[seat + 1 :])
        return seat, [(sender, text, textarena.ObservationType(kind)) for sender, text, kind in new]


def register() -> None:
    """Register our games, so that `textarena.make(id)` returns our game of that id."""
    for game in catalog.games():
        for suffix, kind in (("", Registered), ("-train", Registered), ("-raw", Raw)):
            spec, old = (
                EnvSpec(game + suffix, partial(kind, game), None),
                ENV_REGISTRY.get(game + suffix),
            )
            spec.replaced = getattr(old, "replaced", old)
            ENV_REGISTRY[spec.id] = spec
