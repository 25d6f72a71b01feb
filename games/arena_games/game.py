"""One entry of the catalog: all that the site knows of a game without running it."""

import pkgutil
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena_games.options import OPTIONS_OF_MAKE, Changes, Option, Values, checked

SKILLS = {
    "planning": "Strategic planning",
    "spatial": "Spatial thinking",
    "patterns": "Pattern recognition",
    "mind": "Theory of mind",
    "logic": "Logical reasoning",
    "memory": "Memory recall",
    "bluffing": "Bluffing",
    "persuasion": "Persuasion",
    "uncertainty": "Uncertainty estimation",
    "adaptability": "Adaptability",
}

LENGTHS = {"short": "under 5 min", "medium": "5 to 15 min", "long": "over 15 min"}
"""Roughly how long a person takes over a match."""

LISTED_MOVES_BOT = {"random": "arena_games.bots.listed:any_legal_move"}
"""The `bots` of a game whose rules list its legal moves."""

GENERAL_SEARCH = "arena_games.engines.search:ENGINE"
"""The `engine` that plays any game whose rules list its legal moves."""

_CAP_WITH_CHOSEN_OPTIONS = 1_000_000
"""A variant's own cap could cut a longer game short, so that one is left to end by its rules."""


@dataclass(frozen=True, kw_only=True)
class Library:
    """A package that some games need, and that may be missing."""

    name: str
    module: str
    how_to_install: str

    @cached_property
    def is_installed(self) -> bool:
        return find_spec(self.module) is not None


OPENSPIEL = Library(
    name="OpenSpiel",
    module="pyspiel",
    how_to_install="Install arena-games[engines], on Python 3.11 to 3.13.",
)


@dataclass(frozen=True, kw_only=True)
class Prompting:
    """What the prompt builder cannot tell from a game's messages. Most games need none of it."""

    lists_some_moves: bool = False
    """There are valid moves besides those that it lists."""
    hides_moves: bool = False
    """Working out the valid moves is part of the game, so no prompt lists them."""
    board_starts: str = ""
    """A pattern for where the board begins, if the game sends it inside other messages."""
    boards_are_events: bool = False
    """What it sends as boards are announcements, and do not replace each other."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """Keys of the view to show under the board, each by its label."""


@dataclass(frozen=True, kw_only=True)
class Judging:
    """The most that one match asks of a judge, so that a site can set money aside for it."""

    ballots: int
    characters: int
    """Of the players' text in one ballot."""


@dataclass(frozen=True, kw_only=True)
class Game:
    id: str
    number: int
    """What the protocol calls the game. It never changes."""
    family: str
    name: str = ""
    """What people call the family, if that is not just its words with spaces between them."""
    rules: str
    """`module:Class` of its `Rules`. Only referees import it."""
    needs: Library | None = None
    """What its rules are played on. Without that library, the game is off."""
    description: str
    move_format: str
    """How to write a move. A seat is shown this when none can be read from its reply."""
    skills: Mapping[str, float]
    """Weights over the keys of SKILLS, which sum to 1. Ours are model-labelled."""
    min_players: int = 2
    max_players: int = 2
    ladder_players: int = 0
    """The seats of a queued match, if not `min_players`."""
    seat_step: int = 1
    """2 for a game that takes only every other size in its range."""
    teams: bool = False
    talk: bool = False
    hidden: bool = False
    """Some of the state is kept from some seat."""
    chance: bool = True
    """The seed matters. Without chance, the same actions always give the same match."""
    chance_only_in_deal: bool = False
    """The seed decides how the match begins, and nothing after that."""
    turn_cap: int = 1000
    """The match ends after this many moves, whatever the game says."""
    rules_version: int = 1
    """Raised whenever the same seed and actions would no longer give the same match."""
    scored_alike_since: int = 0
    """The oldest rules version whose scores and balance are those of today's, if an earlier one.

    Boards leave out the results of older versions.
    """
    par: float | None = None
    """For a solo game that is played for a score: more than this wins, and exactly this draws.

    A game without one is won by solving it, with a score of 1.
    """
    bots: Mapping[str, str] = field(default_factory=dict)
    """`module:function` for each house bot policy that can play it."""
    advice: str = ""
    """How to play it well, for a contestant whose `prompt_variant` is `strategy`."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of its environment's class. They add to those of the library's game of this id."""
    adjustable: Sequence[Option] = ()
    """The arguments that `make` lets a trainer choose."""
    fit_options: Callable[[Values], Changes | None] | None = None
    """Given all their values, it refuses those that do not go together, with a `ValueError`.

    It returns the fields of the entry that must change with them, if any do.
    """
    chosen: Values = field(default_factory=dict)
    """The values that differ from those of the catalog's variant. Only `with_options` sets it."""
    drawing: str = ""
    """`module:NAME` of its `Drawing`. Without one, its rules' `display` is drawn."""
    engine: str | None = ""
    """`module:NAME` of the `Engine` that plays its higher levels and grades its moves.

    By default, a game that lists its moves and has no secrets or talk gets the general search.
    With None it has no engine.
    """
    no_engine_because: str = ""
    """Why chosen options left it without its engine."""
    reviewer: str = ""
    """`module:NAME` of a `Reviewer`, for a game whose moves are graded without an engine."""
    counts_moves: bool = False
    """For a solo game: an evaluation gives more for solving it in fewer moves."""
    length: str = "medium"
    """A key of LENGTHS. Ours are model-labelled."""
    sets: Sequence[str] = ()
    """`core` and `balanced`, for those of our games that are in them. Variants are in neither."""
    aliases: Sequence[str] = ()
    """More names for its family."""
    prompting: Prompting = field(default_factory=Prompting)
    differences: Sequence[str] = ()
    """Where it differs from the library's game of the same id, or else from the usual rules."""
    judging: Judging | None = None
    """For a game that needs a model as its judge or host."""
    unranked_because: str = ""
    """A known fault that keeps its matches unrated."""

    def __post_init__(self) -> None:
        if not set(self.skills) <= set(SKILLS) or abs(sum(self.skills.values()) - 1) > 1e-6:
            raise ValueError(f"The skills of {self.id} must be from {list(SKILLS)} and sum to 1.")
        if self.seats not in self.sizes:
            raise ValueError(f"The ladder size of {self.id} is outside its range of players.")
        if self.length not in LENGTHS:
            raise ValueError(f"The length of {self.id} must be one of {list(LENGTHS)}.")
        if taken := [each.name for each in self.adjustable if each.name in OPTIONS_OF_MAKE]:
            raise ValueError(f"{self.id} cannot call an option {taken[0]}, since make() has one.")

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self

    @cached_property
    def family_title(self) -> str:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", self.family)
        spaced = re.sub(r" (Of|And|The)(?= )", lambda word: word[0].lower(), spaced)
        return self.name or re.sub("Tic Tac Toe|Three Player", _hyphenated, spaced)

    @cached_property
    def title(self) -> str:
        """Such as "Connect Four (large)"."""
        variant = re.sub(r"^.*?-v\d+-?", "", self.id).replace("-", " ")
        return (
            f"{self.family_title} ({variant})"
            if variant and variant != self.id
            else self.family_title
        )

    @property
    def seats(self) -> int:
        return self.ladder_players or self.min_players

    @property
    def sizes(self) -> range:
        return range(self.min_players, self.max_players + 1, self.seat_step)

    @property
    def oldest_comparable_version(self) -> int:
        return self.scored_alike_since or self.rules_version

    @property
    def has_luck_in_play(self) -> bool:
        return self.chance and not self.chance_only_in_deal

    @property
    def judged(self) -> bool:
        return self.judging is not None

    @property
    def ranked(self) -> bool:
        return not self.unranked_because

    @property
    def why_off(self) -> str:
        """Say which library it lacks here and how to get it. Empty if it can be played."""
        if self.needs is None or self.needs.is_installed:
            return ""
        return f"It needs {self.needs.name}, which is not installed. {self.needs.how_to_install}"

    def option_values(self) -> dict[str, Any]:
        """Return the value of each option that can be chosen. This imports the game's rules."""
        arguments = pkgutil.resolve_name(self.rules).arguments(self)
        if missing := [each.name for each in self.adjustable if each.name not in arguments]:
            raise LookupError(f"{self.id} needs a value for {missing[0]} in its entry's options.")
        return checked(
            self.adjustable, {each.name: arguments[each.name] for each in self.adjustable}
        )

    def describe_options(self) -> list[str]:
        """Return a line for each option, with its value here, its meaning and what it takes."""
        values = self.option_values()
        return [
            f"{each.name}={values[each.name]!r}  {each.meaning}: {each.takes}."
            for each in self.adjustable
        ]

    def with_options(self, given: Values) -> "Game":
        """Return this game with other options. Its id stays, so nothing may be cached by the id."""
        if not given:
            return self
        try:
            values, own = checked(self.adjustable, given), self.option_values()
            chosen = {name: value for name, value in values.items() if value != own[name]}
            if not chosen:
                return self
            fitted = self.fit_options(own | chosen) if self.fit_options else None
        except ValueError as error:
            raise ValueError(f"{self.id}: {error}") from None
        changes: Changes = {"turn_cap": _CAP_WITH_CHOSEN_OPTIONS, **(fitted or {})}
        return replace(
            self, options={**self.options, **chosen}, chosen={**self.chosen, **chosen}, **changes
        )

    def with_variants(self, numbers: Mapping[str, int]) -> list["Game"]:
        """This game, then a copy for each suffix of its id. The library has their options."""
        return [self, *(self.variant(suffix, number) for suffix, number in numbers.items())]

    def variant(self, suffix: str, number: int, **changes: Any) -> "Game":
        return replace(self, id=f"{self.id}-{suffix}", number=number, sets=(), **changes)


def folder_of(reference: str) -> Path:
    """Where the module of `module:name` is. The module itself is not imported."""
    spec = find_spec(reference.partition(":")[0])
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"There is no module for {reference}.")
    return Path(spec.origin).parent


def weigh(**parts: float) -> dict[str, float]:
    """Skill weights from their proportions."""
    return {skill: part / sum(parts.values()) for skill, part in parts.items()}


def _hyphenated(words: re.Match[str]) -> str:
    return words[0].replace(" ", "-")
