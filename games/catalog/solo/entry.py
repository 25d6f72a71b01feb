"""What the entries of games for one player have in common."""

from typing import Any

from games.game import Game

EXACT_LIMIT = "The move limit is exact. The library allows one move more."
STATED_LIMIT = "The move limit is stated and exact. The library allows one move more."
NO_CASHING_IN = "A match ended by invalid moves scores 0, not its progress."
REFUSALS_SCORE_0 = "A match ended by invalid moves scores 0. The library gives no number."


def solo(family: str, module: str, **fields: Any) -> Game:
    fields.setdefault("id", f"{family}-v0")
    rules = f"games.rules.solo.{module}:{family}"
    return Game(family=family, rules=rules, min_players=1, max_players=1, **fields)
