"""Running a plug-in's game that is built on the real `textarena` and the global generators.

For the length of one call it gets the generators and our hooks, and then the host gets its own
back. Such calls take turns, and a host thread that draws at that moment disturbs the match.
"""

import random
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import textarena
from numpy.random import mtrand

from arena_games.textarena_compat import hooks
from arena_games.textarena_compat.scope import Scope

_turn = threading.RLock()
_hooks = cache(hooks.for_states)


@contextmanager
def globals_for(scope: Scope) -> Iterator[None]:
    with _turn, ExitStack() as give_back:
        give_back.callback(random.setstate, random.getstate())
        # NumPy's state includes a spare normal draw, which changing the bit generator discards.
        give_back.callback(mtrand.set_state, mtrand.get_state(legacy=False))
        give_back.callback(mtrand.set_bit_generator, mtrand.get_bit_generator())
        for owner, name, hooked in _hooks(textarena.State):
            give_back.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, hooked)
        random.setstate(scope.python.getstate())
        mtrand.set_bit_generator(scope.numpy_bits)
        try:
            yield
        finally:
            scope.python.setstate(random.getstate())
