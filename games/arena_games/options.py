"""The options that a game lets a trainer choose, and the checking of their values."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

Values = Mapping[str, Any]
"""A value for each option, by its name."""

Changes = dict[str, Any]
"""New values for fields of a `Game`."""

PROMPT_OPTIONS = ("prompt", "legal_moves", "template", "system_prompt")
OPTIONS_OF_MAKE = ("game", "opponent", "seat", "judge", *PROMPT_OPTIONS)
"""The argument names that `make` reserves, which no game's option may have."""


@dataclass(frozen=True)
class Option:
    """One argument of a game's rules. Its default is the value that the variant has."""

    name: str
    meaning: str
    _: KW_ONLY
    told: str = ""
    """A sentence that tells players the chosen value, with `{}` in place of the value.

    It is needed only where the rules and the board would not show the value.
    """

    @property
    def takes(self) -> str:
        """A description of the allowed values, such as "a whole number from 1 to 9"."""
        raise NotImplementedError

    def read(self, value: Any) -> Any:
        """Return the value as the rules take it, or None if it is not allowed."""
        raise NotImplementedError


@dataclass(frozen=True)
class Whole(Option):
    lowest: int
    highest: int
    even: bool = False

    @property
    def takes(self) -> str:
        kind = "an even" if self.even else "a whole"
        return f"{kind} number from {self.lowest} to {self.highest}"

    def read(self, value: Any) -> int | None:
        is_in_range = _is_number(value) and self.lowest <= value <= self.highest
        return int(value) if is_in_range and not value % (1 + self.even) else None


@dataclass(frozen=True)
class Number(Option):
    lowest: float
    highest: float

    @property
    def takes(self) -> str:
        return f"a number from {self.lowest} to {self.highest}"

    def read(self, value: Any) -> float | None:
        return float(value) if _is_number(value) and self.lowest <= value <= self.highest else None


@dataclass(frozen=True)
class Switch(Option):
    @property
    def takes(self) -> str:
        return "True or False"

    def read(self, value: Any) -> bool | None:
        return value if isinstance(value, bool) else None


@dataclass(frozen=True)
class OneOf(Option):
    choices: Sequence[str | int]

    @property
    def takes(self) -> str:
        return f"one of {', '.join(map(repr, self.choices))}"

    def read(self, value: Any) -> str | int | None:
        is_comparable = isinstance(value, str) or _is_number(value)
        return next((each for each in self.choices if is_comparable and each == value), None)


@dataclass(frozen=True)
class SomeOf(Option):
    choices: Sequence[str]
    fewest: int = 1

    @property
    def takes(self) -> str:
        return f"a list of {self.fewest} or more of {', '.join(map(repr, self.choices))}, each once"

    def read(self, value: Any) -> list[str] | None:
        items = _items(value)
        are_known = all(isinstance(item, str) and item in self.choices for item in items)
        return items if are_known and self.fewest <= len(items) == len(set(items)) else None


@dataclass(frozen=True)
class WholeList(Option):
    lowest: int
    highest: int
    fewest: int
    most: int

    @property
    def takes(self) -> str:
        count = self.most if self.fewest == self.most else f"{self.fewest} to {self.most}"
        return f"a list of {count} whole numbers from {self.lowest} to {self.highest}"

    def read(self, value: Any) -> list[Any] | None:
        each = Whole(self.name, self.meaning, self.lowest, self.highest)
        items = [each.read(item) for item in _items(value)]
        return items if None not in items and self.fewest <= len(items) <= self.most else None


RARE_WORDS = Switch("hardcore", "Whether rare words are dealt too")
"""The option that the word games share."""


def checked(options: Sequence[Option], given: Values) -> dict[str, Any]:
    """Return the given values as the rules take them. Raises `ValueError` at the first bad one."""
    by_name, values = {option.name: option for option in options}, {}
    for name, value in given.items():
        if not (option := by_name.get(name)):
            raise ValueError(_why_unknown(name, list(by_name)))
        values[name] = option.read(value)
        require(values[name] is not None, f"{name} must be {option.takes}, not {value!r:.80}.")
    return values


def require(holds: object, otherwise: str) -> None:
    """Raise `ValueError` with the message `otherwise` unless the condition holds."""
    if not holds:
        raise ValueError(otherwise)


def without_engine(why: str) -> Changes:
    """Return the changes that turn off a game's engine, for option values that it cannot handle."""
    return {"engine": None, "no_engine_because": why}


def _why_unknown(name: str, known: list[str]) -> str:
    own = f"Its options: {', '.join(known)}." if known else "It has no options of its own."
    if name in ("num_players", "seed"):
        return f"{name} is for reset(), and is no option. {own}"
    near = difflib.get_close_matches(str(name), [*known, *OPTIONS_OF_MAKE], 1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    return f"There is no option {name!r:.80}.{hint} {own}"


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _items(value: Any) -> list[Any]:
    """Return the items of a list, a tuple, a range or an array. Anything else has none."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str | bytes) else []
