"""Arena's games as a library: the site's rules, prompts and reading of replies, with no site.

Each name is imported when it is first used, since the site's own processes run no games.
"""

import importlib
from typing import TYPE_CHECKING, Any

from arena_games.model_reply import Reply
from arena_games.seeds import for_training as training_seed

if TYPE_CHECKING:
    from arena_games.environment import Environment as make
    from arena_games.textarena_compat.registration import register
    from arena_games.training.advantages import RoleBaselines
    from arena_games.training.batches import Batch as make_batch
    from arena_games.training.data_sets import demonstrations, preference_pairs
    from arena_games.yardstick.playing import evaluate

__all__ = [
    "Reply",
    "RoleBaselines",
    "demonstrations",
    "evaluate",
    "make",
    "make_batch",
    "preference_pairs",
    "register",
    "training_seed",
]

_PLACES = {
    "RoleBaselines": "training.advantages:RoleBaselines",
    "adapters": "adapters",
    "catalog": "catalog",
    "demonstrations": "training.data_sets:demonstrations",
    "evaluate": "yardstick.playing:evaluate",
    "judging": "judging",
    "make": "environment:Environment",
    "make_batch": "training.batches:Batch",
    "preference_pairs": "training.data_sets:preference_pairs",
    "register": "textarena_compat.registration:register",
}


def __getattr__(name: str) -> Any:
    if name not in _PLACES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, inside = _PLACES[name].partition(":")
    found = importlib.import_module(f"{__name__}.{module}")
    globals()[name] = getattr(found, inside) if inside else found
    return globals()[name]
