"""The root of our private copy of `textarena`. Import its games from `ta.envs`."""

import importlib
from typing import Any

from arena_games.textarena_compat import hooks, private_copy

__path__ = [str(private_copy.folder())]

_core = importlib.import_module(f"{__name__}.core")
Env: Any = _core.Env
State: Any = _core.State
ObservationType: Any = _core.ObservationType


def __getattr__(name: str) -> Any:
    """Look up any other name that `textarena`'s root module offers to games."""
    if name.startswith("__") or not (
        source := next((each for each in _SOURCES if hasattr(each, name)), None)
    ):
        raise AttributeError(name)
    globals()[name] = found = getattr(source, name)
    return found


_SOURCES = [_core, importlib.import_module(f"{__name__}.state")]
for _owner, _method, _hooked in hooks.for_states(State):
    setattr(_owner, _method, _hooked)
