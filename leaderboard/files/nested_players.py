"""Flattening JSON that has an object for each match into a row for each player."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from leaderboard.files.json_tables import JsonTable, Number, Record, flat
from leaderboard.files.saved_table import BadFile, heading_key

_IN_ORDER = ("ranking", "finishorder", "finishingorder")
"""The keys whose value is a list of players' names, best first."""
_OF_THE_MATCH = ("game", "winner")
_NOT_NAMES = ("id", "game", "gameid", "match", "matchid", "round", "seed", "date", "timestamp")
_LOGS = ("moves", "turns", "steps", "rounds", "history", "events", "actions", "log")
"""The keys of move logs, which are skipped: their players and points are for single moves."""


@dataclass(frozen=True)
class Unnester:
    players: Collection[str]
    """The keys of the headings that a player's name may have."""
    outcomes: Collection[str]
    """The keys of the headings that a rank or a score may have."""

    def table(self, matches: JsonTable) -> JsonTable:
        """Return the table of seats, which is empty if the first match lists no players."""

        def seats() -> Iterator[tuple[int, Record]]:
            for number, (line, match) in enumerate(matches.records()):
                try:
                    rows = _named_by_keys(match, size) if size else self._listed(match)
                except ValueError as error:
                    raise BadFile(f"line {line}: {error}") from None
                if not rows and number:
                    raise BadFile(f"line {line}: this match lists no players")
                if not rows:
                    return
                shared = {k: v for k, v in match.items() if heading_key(k) in _OF_THE_MATCH}
                for seat, row in enumerate(rows):
                    yield line, shared | row | {"match_id": str(number), "seat": str(seat)}

        first = next(matches.records())[1]
        known = {*self.players, *self.outcomes}.intersection(map(heading_key, first))
        size = 0 if known or not _is_shared_out(first) else len(_others(first))
        return JsonTable(seats)

    def _listed(self, match: Record) -> list[Record]:
        """Join the arrays and objects that have an item for each player."""
        seats: dict[str, Record] = {}
        columns: dict[str, Any] = {}
        for path, value in flat(match):
            key = heading_key(path.rpartition(".")[2])
            if not (items := _items(value)) or heading_key(path.partition(".")[0]) in _LOGS:
                continue
            if all(isinstance(item, dict) for item in items.values()):
                found = {at: self._seat(at, item, value) for at, item in items.items()}
                is_better = not seats or (
                    self._has_outcomes(found) and not self._has_outcomes(seats)
                )
                if any(found.values()) and is_better:
                    seats = found
            elif any(isinstance(item, list | dict) for item in items.values()):
                continue
            elif key in _IN_ORDER and isinstance(value, list):
                return [{self._player: name, "rank": str(at)} for at, name in enumerate(value)]
            elif heading := _singular(key, self.players):
                seats = seats or {at: {heading: name} for at, name in items.items()}
            elif heading := _singular(key, self.outcomes):
                columns.setdefault(heading, value)
        for heading, value in columns.items():
            if not seats and isinstance(value, dict):
                seats = {name: {self._player: name} for name in value}
            if seats:
                self._add(seats, heading, _items(value))
        return list(seats.values())

    def _seat(self, at: str, item: Record, among: object) -> Record:
        """Return the item if it is about one player. In an object, its key may be the name."""
        if self._name(item) is not None:
            return dict(item)
        is_named = isinstance(among, dict) and self._has_outcomes({at: item})
        return {self._player: at} | item if is_named else {}

    def _add(self, seats: dict[str, Record], heading: str, items: Record) -> None:
        if len(items) != len(seats):
            raise ValueError(
                f"there are {len(seats)} players, but {len(items)} values of {heading}"
            )
        by_name = {self._name(seat) for seat in seats.values()} == set(items)
        for at, seat in seats.items():
            if (key := self._name(seat) if by_name else at) not in items:
                raise ValueError(f"the keys of {heading} are not the players")
            seat.setdefault(heading, items[key])

    def _name(self, seat: Record) -> Any:
        names = (v for k, v in flat(seat) if heading_key(k) in self.players and isinstance(v, str))
        return next(names, None)

    def _has_outcomes(self, seats: dict[str, Record]) -> bool:
        return any(heading_key(key) in self.outcomes for seat in seats.values() for key in seat)

    @property
    def _player(self) -> str:
        return next(iter(self.players))


def _items(value: Any) -> Record:
    if isinstance(value, list):
        return {str(at): item for at, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def _singular(key: str, headings: Collection[str]) -> str | None:
    return next((each for each in (key, key.removesuffix("s")) if each in headings), None)


def _others(match: Record) -> Record:
    return {key: value for key, value in match.items() if heading_key(key) not in _NOT_NAMES}


def _is_shared_out(match: Record) -> bool:
    """Return whether an object holds only numbers that add up to 1 or 0, as a match's scores do."""
    values = list(_others(match).values())
    if len(values) < 2 or not all(isinstance(value, Number) for value in values):
        return False
    total = sum(map(float, values))
    return math.isclose(total, 1) or (abs(total) < 1e-9 and any(map(float, values)))


def _named_by_keys(match: Record, usual_size: int) -> list[Record]:
    """Read an object such as {"game": "hive", "ada": 1, "bob": 0}."""
    if len(scores := _others(match)) > usual_size and not _is_shared_out(match):
        raise ValueError("the keys are players elsewhere, but not all of these can be")
    return [{"player": name, "score": score} for name, score in scores.items()]
