"""The sets of columns in which results are saved, and what a file's headings may call them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from leaderboard.files.saved_table import BadFile, Columns

DUELS = ("model_a", "model_b", "winner")
SEATS = ("match_id", "game", "seat", "player", "team", "role", "rank", "counted")
DUEL_ROLES = ("first", "second", "winner")
RANK_ROLES = ("match", "player", "rank")

_SIDES = (
    *(("model_a", "model_b"), ("left", "right"), ("player_1", "player_2")),
    *(("player_a", "player_b"), ("model_1", "model_2"), ("first", "second")),
)
_HEADINGS = {
    "winner": ("winner", "result", "outcome"),
    "match": ("match_id", "match", "game_id"),
    "player": ("player", "model", "name"),
    "rank": ("rank", "place", "position"),
}
_TIE_FLAGS = ("winner_tie", "winner_draw", "tie", "draw")


@dataclass(frozen=True)
class Layout:
    kind: str
    """duels, one-hot, winner-loser, export or ranks."""
    roles: Columns = ()
    """For ranks: what each column holds."""


def layouts(named: Mapping[str, str]) -> dict[Columns, Layout]:
    """Each set of headings that can be read, fullest first. `named` has the user's own headings."""
    of_duels, of_ranks = (not named.keys().isdisjoint(roles) for roles in (DUEL_ROLES, RANK_ROLES))
    if of_duels and of_ranks:
        raise BadFile("name the columns of either duels or ranks, not both")
    if ("first" in named) != ("second" in named):
        raise BadFile("give both --first-column and --second-column")
    if len({heading.casefold() for heading in named.values()}) < len(named):
        raise BadFile("two options name the same column")
    found = {} if named else {DUELS: Layout("duels"), SEATS: Layout("export")}
    found |= {} if of_ranks else dict(_of_duels(named))
    return found | ({} if of_duels else dict(_of_ranks(named)))


def _of_duels(named: Mapping[str, str]) -> Iterator[tuple[Columns, Layout]]:
    sides = [(named["first"], named["second"])] if "first" in named else _SIDES
    for pair, winner in product(sides, _called("winner", named)):
        yield (*pair, winner), Layout("duels")
    if "winner" not in named:
        for tie, pair in product((*_TIE_FLAGS, None), sides):
            for wins in (pair, ("a", "b")):
                flags = [f"winner_{side}" for side in wins] + ([tie] if tie else [])
                yield (*pair, *flags), Layout("one-hot")
    if not named:
        yield ("winner", "loser"), Layout("winner-loser")


def _of_ranks(named: Mapping[str, str]) -> Iterator[tuple[Columns, Layout]]:
    for extra in (("game", "team"), ("team",), ("game",), ()):
        for needed in product(*(_called(role, named) for role in RANK_ROLES)):
            if not {heading.casefold() for heading in needed} & set(extra):
                yield (*needed, *extra), Layout("ranks", (*RANK_ROLES, *extra))


def _called(role: str, named: Mapping[str, str]) -> Columns:
    return (named[role],) if role in named else _HEADINGS[role]
