"""Stand-ins for the modules `random` and `numpy.random` that draw from the current match."""

import random as _standard
from typing import Any, cast

from arena_games.textarena_compat.scope import Scope, current

_OUTSIDE_A_MATCH = Scope(0)


class _Random:
    Random = _standard.Random

    @staticmethod
    def seed(seed: int) -> None:
        (current.get() or _OUTSIDE_A_MATCH).reseed(seed)

    def __getattr__(self, name: str) -> Any:
        return getattr((current.get() or _OUTSIDE_A_MATCH).python, name)


class _NumpyRandom:
    def __getattr__(self, name: str) -> Any:
        import numpy.random

        if not hasattr(numpy.random.RandomState, name):
            return getattr(numpy.random, name)
        bits = (current.get() or _OUTSIDE_A_MATCH).numpy_bits
        return getattr(numpy.random.RandomState(bits), name)


class _Numpy:
    random = _NumpyRandom()

    def __getattr__(self, name: str) -> Any:
        import numpy

        return getattr(numpy, name)


random = cast(_standard.Random, _Random())
numpy = _Numpy()
