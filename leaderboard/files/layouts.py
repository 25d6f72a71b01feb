"""The ways in which a table's headings can be read as results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from leaderboard.files.saved_table import BadFile, heading_key, quote

Roles = dict[str, str]
"""The heading of the column that has each role."""

EXPORT = ("match_id", "game", "seat", "player", "team", "role", "rank", "counted")
DUEL_ROLES = ("first", "second", "winner", "first_score", "second_score")
SEAT_ROLES = ("match", "player", "rank", "score")

_SCORES = ("score", "points", "pts", "goals", "reward", "payoff", "final_score", "total_score")
_HEADINGS = {
    "winner": ("winner", "result", "outcome", "winner_name", "ftr", "score", "score.ft"),
    "match": ("match_id", "match", "game_id", "episode_id", "race_id", "game_number", "game"),
    "player": (
        *("player", "model", "name", "agent", "bot", "player_name", "model_name", "agent_name"),
        *("username", "team_name", "team", "player_id"),
    ),
    "rank": ("rank", "place", "placement", "position"),
    "score": (*_SCORES, "result", "outcome", "won", "win", "is_winner", "winner"),
}
_SIDES = (
    *(tuple("abcdefgh"), tuple(map(str, range(100))), tuple(map(str, range(1, 100)))),
    *(("left", "right"), ("first", "second"), ("one", "two", "three", "four")),
    *(("white", "black"), ("home", "away"), ("home", "visitor"), ("red", "blue")),
)
"""The labels that tell the players of a row apart, as the `a` of `model_a` does."""
NOUNS = ("model", "player", "agent", "bot", "engine", "team", "p")
_A_PLAYER = re.compile(
    rf"((?:players)?(?:{'|'.join(NOUNS)}|name)?)({'|'.join(sorted(set().union(*_SIDES)))})"
    rf"((?:{'|'.join(NOUNS)}|user)?(?:name|model|id)?)"
)
_TIE_FLAGS = ("winner_tie", "winner_draw", "tie", "draw")
_FOOTBALL_GOALS = {"home": "fthg", "away": "ftag"}


@dataclass(frozen=True)
class Layout:
    kind: str
    """The name of the layout.

    `duels`, `scores`, `one-hot` and `winner-loser` have a row for each duel. `seats` and `export`
    give a rank or a score for each seat.
    """
    roles: Roles
    sides: tuple[str, ...] = ()
    seats: tuple[Roles, ...] = ()
    """The columns of each player, where a row holds three or more."""

    @property
    def is_certain(self) -> bool:
        """Whether the headings say who won, whatever the other columns hold."""
        roles = self.seats[0] if self.seats else self.roles
        is_ranked = heading_key(roles.get("rank", "position")) != "position"
        return is_ranked or self.kind not in ("scores", "seats")

    def describe(self, but_for: "Layout") -> str:
        """Return the options that choose this layout and not the other, or else its columns."""
        own = {role: each for role, each in self.roles.items() if each != but_for.roles.get(role)}
        if own.keys() & {"first", "second"}:
            own = {"first": self.roles["first"], "second": self.roles["second"]} | own
        if self.seats or self.kind in ("one-hot", "winner-loser"):
            headings = (self.seats[0] if self.seats else own).values()
            return f"a file that has only such columns as {', '.join(map(quote, headings))}"
        return " ".join(
            f"--{role.replace('_', '-')}-column {quote(heading)}"
            for role, heading in own.items()
            if role in DUEL_ROLES + SEAT_ROLES
        )


class LayoutFinder:
    """Finds the layouts of a table. `named` has the headings that the user gave."""

    def __init__(self, named: Mapping[str, str]) -> None:
        self.named = named
        self.of_duels = not named.keys().isdisjoint(DUEL_ROLES)
        self.of_seats = not named.keys().isdisjoint(SEAT_ROLES)
        if self.of_duels and self.of_seats:
            raise BadFile("name the columns of either duels or ranks, not both")
        for one, other in (("first", "second"), ("first_score", "second_score")):
            if (one in named) != (other in named):
                raise BadFile(f"give both --{one}-column and --{other}-column".replace("_", "-"))
        for one, other in (("winner", "first_score"), ("rank", "score")):
            if one in named and other in named:
                raise BadFile(f"give --{one}-column or --{other}-column".replace("_", "-"))
        if len(set(map(heading_key, named.values()))) < len(named):
            raise BadFile("two options name the same column")

    def layouts(self, headings: Sequence[str]) -> list[Layout]:
        """Return every way to read these headings, the most likely first."""
        have = _Headings(headings)
        if not self.named and all(map(have.first, EXPORT)):
            named = {role: role for role in (*EXPORT, "outdated", "rated")}
            return [Layout("export", have.roles(**named))]
        found = [] if self.of_seats else list(self._of_rows(have))
        if not self.named and len(roles := have.roles(first="winner", second="loser")) == 2:
            found.append(Layout("winner-loser", roles))
        found += [] if self.of_duels else self._of_seats(have)
        return sorted(found, key=lambda layout: not layout.is_certain)

    def fit(self, headings: Sequence[str]) -> float:
        return 1 if self.layouts(headings) else min(0.9, 1 - len(self.lacking(headings)) / 3)

    def lacking(self, headings: Sequence[str]) -> list[str]:
        """Return the headings that would complete the nearest layout."""
        have, named = _Headings(headings), self.named
        sides = [named.get("first", "model_a"), named.get("second", "model_b")]
        duel = [] if any(self._players(have)) else [s for s in sides if not have.first(s)]
        alone = [heading for key, heading in have.by_key.items() if _A_PLAYER.fullmatch(key)]
        if len(duel) == 2 and len(alone) == 1 and "first" not in named:
            duel = [f"the opponent of {alone[0]}"]
        scores = [named[role] for role in ("first_score", "second_score") if role in named]
        duel += [s for s in scores if not have.first(s)] if scores else self._lacks(have, "winner")
        seat = self._lacks(have, "match") + self._lacks(have, "player")
        outcomes = [self._lacks(have, role) for role in self._outcomes()]
        seat += outcomes[0] if all(outcomes) else []
        return duel if self.of_duels else seat if self.of_seats else min(duel, seat, key=len)

    def keys(self, *roles: str) -> list[str]:
        """Return the keys of the headings that these roles may have."""
        return [heading_key(heading) for role in roles for heading in self._called(role)]

    def _called(self, role: str) -> Sequence[str]:
        return [self.named[role]] if role in self.named else _HEADINGS[role]

    def _lacks(self, have: "_Headings", role: str) -> list[str]:
        return [] if have.first(*self._called(role)) else [self.named.get(role, role)]

    def _outcomes(self) -> list[str]:
        return [role for role in ("rank", "score") if role in self.named] or ["rank", "score"]

    def _of_seats(self, have: "_Headings") -> Iterator[Layout]:
        match, player = (have.first(*self._called(role)) for role in ("match", "player"))
        if not (match and player):
            return
        for role in self._outcomes():
            for outcome in have.all(self._called(role)):
                roles = {"match": match, "player": player, role: outcome}
                extra = have.roles(game="game", team="team", seat="seat").items()
                yield Layout("seats", roles | {r: h for r, h in extra if h not in roles.values()})

    def _players(self, have: "_Headings") -> Iterator[dict[str, str]]:
        """Yield each set of columns that holds a row's players, by side."""
        spelled: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for key, heading in have.by_key.items():
            if parts := _A_PLAYER.fullmatch(key):
                spelled[parts[1], parts[3]][parts[2]] = heading
        if "first" in self.named:
            pair = have.all([self.named["first"], self.named["second"]])
            side_of = {h: side for each in spelled.values() for side, h in each.items()}
            sides = [side_of.get(heading, heading_key(heading)) for heading in pair]
            if len(pair) == 2:
                yield dict(zip(sides if len(set(sides)) == 2 else pair, pair, strict=True))
            return
        for sides_in_order in _SIDES:
            # Models come before other names, and names before ids.
            for spelling in sorted(spelled, key=lambda s: ("id" in s[1], "model" not in s, s)):
                columns = spelled[spelling]
                present = list(takewhile(columns.__contains__, sides_in_order))
                if len(present) > 1 and not (present[0] == "1" and "0" in columns):
                    yield {side: columns[side] for side in present}

    def _of_rows(self, have: "_Headings") -> Iterator[Layout]:
        """Yield the layouts in which a row is a whole match."""
        game = have.roles(game="game")
        for players in self._players(have):
            sides, winners = tuple(players), have.all(self._called("winner"))
            if len(players) > 2:
                outcomes = [("rank", word) for word in ("rank", "place")]
                for role, word in (*outcomes, *(("score", word) for word in _SCORES)):
                    if columns := have.for_each(players, word):
                        both = zip(players.values(), columns, strict=True)
                        yield Layout(
                            "seats", game, sides, tuple({"player": p, role: c} for p, c in both)
                        )
                for winner in winners:
                    seats = tuple({"player": p, "score": winner} for p in players.values())
                    yield Layout("seats", game, sides, seats)
                continue
            pair = dict(zip(("first", "second"), players.values(), strict=True)) | game
            if "first_score" in self.named:
                scores = have.roles(**{r: self.named[r] for r in ("first_score", "second_score")})
                yield from [Layout("scores", pair | scores, sides)] * (len(scores) == 2)
                continue
            yield from (Layout("duels", pair | {"winner": winner}, sides) for winner in winners)
            if "winner" not in self.named:
                yield from _by_columns(have, players, pair)


def _by_columns(have: "_Headings", players: dict[str, str], pair: Roles) -> Iterator[Layout]:
    """Yield the layouts of a duel that have a flag or a score for each side."""
    sides = tuple(players)
    flags = have.for_each(players, "winner") or have.all(["winner_a", "winner_b"])
    if len(flags) == 2:
        roles = dict(
            zip(("first_won", "second_won", "tie"), flags + have.all(_TIE_FLAGS), strict=False)
        )
        yield Layout("one-hot", pair | roles, sides)
    for word in (*_SCORES, "wins"):
        if scores := have.for_each(players, word):
            roles = dict(zip(("first_score", "second_score"), scores, strict=True))
            if word == "wins" and (ties := have.first("draws", "ties")):
                roles["ties"] = ties
            yield Layout("scores", pair | roles, sides)


class _Headings:
    def __init__(self, headings: Iterable[str]) -> None:
        self.by_key = {heading_key(heading): heading for heading in headings}

    def all(self, names: Iterable[str]) -> list[str]:
        """Return the table's own spelling of those names that it has."""
        return [self.by_key[key] for key in map(heading_key, names) if key in self.by_key]

    def first(self, *names: str) -> str | None:
        return next(iter(self.all(names)), None)

    def roles(self, **names: str) -> Roles:
        return {role: heading for role, name in names.items() if (heading := self.first(name))}

    def for_each(self, players: dict[str, str], word: str) -> list[str]:
        """Return a heading such as `home_score` or `score_1` for every player, or else none."""
        found = []
        for side, heading in players.items():
            stems = [heading, side, *(noun + side for noun in NOUNS), f"{side}_team"]
            names = [
                name for stem in stems for name in (stem + word, word + stem, f"{word}s{stem}")
            ]
            found += self.all([*names, _FOOTBALL_GOALS.get(side, "?") if word == "goals" else "?"])[
                :1
            ]
        return found if len(found) == len(players) else []
