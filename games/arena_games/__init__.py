"""Arena's games as a library: the site's rules, prompts and reading of replies, with no site."""

from typing import TYPE_CHECKING, Any

from arena_games.model_reply import Reply

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from arena_games.environment import Environment
    from arena_games.yardstick.playing import Turn

__all__ = ["Reply", "evaluate", "make", "register"]


def make(game: str, **options: Any) -> "Environment":
    """An environment for a game's id, number or family name. See `Environment` for the options."""
    from arena_games.environment import Environment  # The site's own processes run no games.

    return Environment(game, **options)


def evaluate(
    policy: "Callable[[list[Turn]], Sequence[str]]", suite: str = "quick", **options: Any
) -> dict[str, Any]:
    """Score a function from turns to replies on a suite. It takes `games`, `size` and `seed`."""
    from arena_games.yardstick import playing

    return playing.evaluate(policy, suite, **options)


def register() -> None:
    """From now on, `textarena.make(id)` gives our game of that id."""
    from arena_games.textarena_compat import registration

    registration.register()
