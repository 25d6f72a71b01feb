"""The boards that span several games. Each gives a weight to every one of its games."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from arena_games import catalog
from arena_games.game import SKILLS

OVERALL = "overall"


@dataclass(frozen=True)
class Board:
    title: str
    weights: Mapping[str, float]


def skill_board(skill: str) -> str:
    return f"skill:{skill}"


@cache
def combined(*games: str) -> Mapping[str, Board]:
    """Return the boards that span games, by name, for a ladder with these games or with all.

    A ladder that lists its games has just one combined board, over its multiplayer games.
    """
    if games:
        known = catalog.games()
        met = [game for game in games if game in known and known[game].seats > 1]
        return {OVERALL: Board("Overall", dict.fromkeys(met, 1))}
    core = catalog.core_games()
    return {
        OVERALL: Board("Overall", {game.id: 1 for game in core}),
        catalog.BALANCED_SUBSET_ID: Board(
            "Balanced subset", dict.fromkeys(catalog.BALANCED_SUBSET, 1)
        ),
    } | {
        skill_board(skill): Board(title, {g.id: g.skills[skill] for g in core if skill in g.skills})
        for skill, title in SKILLS.items()
    }
