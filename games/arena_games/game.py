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
"""The turn cap of a game with chosen options, high enough to let it end by its own rules.

The variant's own cap could cut a longer game short.
"""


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
    """Hints for the prompt builder that a game's messages do not give. Most games need none."""

    lists_some_moves: bool = False
    """Whether there are valid moves besides those that the game lists."""
    hides_moves: bool = False
    """Whether prompts omit the valid moves, because working them out is part of the game."""
    board_starts: str = ""
    """A pattern for where the board begins, if the game sends it inside other messages."""
    boards_are_events: bool = False
    """Whether the game's board messages are announcements, which do not replace each other."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """The facts to show under the board, as a mapping from a label to a key of the view."""


@dataclass(frozen=True, kw_only=True)
class Judging:
    """The most that one match asks of a judge, so that a site can set money aside for it."""

    ballots: int
    characters: int
    """The most characters of the players' text in one ballot."""


@dataclass(frozen=True, kw_only=True)
class Game:
    id: str
    number: int
    """The game's number in the protocol. It never changes."""
    family: str
    name: str = ""
    """The family's display name, if that is not just `family` with spaces between its words."""
    rules: str
    """The game's `Rules` class, as `module:Class`. Only referees import it."""
    needs: Library | None = None
    """The library that the rules depend on. Without it, the game is off."""
    description: str
    move_format: str
    """How to write a move. A seat is shown this when none can be read from its reply."""
    skills: Mapping[str, float]
    """The game's weights over the keys of SKILLS, which sum to 1. Ours are model-labelled."""
    min_players: int = 2
    max_players: int = 2
    ladder_players: int = 0
    """The number of seats in a queued match, if not `min_players`."""
    seat_step: int = 1
    """The step between the allowed numbers of players, such as 2 for every other size."""
    teams: bool = False
    talk: bool = False
    hidden: bool = False
    """Whether some of the state is hidden from some seat."""
    chance: bool = True
    """Whether the seed matters. Without chance, the same actions always give the same match."""
    chance_only_in_deal: bool = False
    """Whether the seed decides only how the match begins, and nothing after that."""
    turn_cap: int = 1000
    """The number of moves after which the match ends, whatever the rules say."""
    rules_version: int = 1
    """The version of the rules.

    Raise it whenever the same seed and actions would no longer give the same match.
    """
    scored_alike_since: int = 0
    """The oldest rules version with today's scoring and balance, if it is not the present one.

    Boards leave out the results of older versions.
    """
    par: float | None = None
    """The score above which a solo game is won. Exactly this score draws.

    A game without one is won by solving it, with a score of 1.
    """
    bots: Mapping[str, str] = field(default_factory=dict)
    """The house bots that can play the game, as a mapping from a policy to `module:function`."""
    advice: str = ""
    """Advice on playing well, for a contestant whose `prompt_variant` is `strategy`."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The arguments of the environment's class.

    They are added to those of the `textarena` game with this id.
    """
    adjustable: Sequence[Option] = ()
    """The arguments that `make` lets a trainer choose."""
    fit_options: Callable[[Values], Changes | None] | None = None
    """A check of all the options' values together, which raises `ValueError` if they conflict.

    It returns the fields of the entry that must change with those values, if any do.
    """
    chosen: Values = field(default_factory=dict)
    """The option values that differ from the catalog's variant. Only `with_options` sets them."""
    drawing: str = ""
    """The game's `Drawing`, as `module:NAME`. Without one, its rules' `display` is drawn."""
    engine: str | None = ""
    """The `Engine` that plays the higher levels and grades moves, as `module:NAME`.

    By default, a game that lists its moves and has no secrets or talk gets the general search. With
    None it has no engine.
    """
    no_engine_because: str = ""
    """The reason why the chosen options leave the game without its engine."""
    reviewer: str = ""
    """The `Reviewer` of a game whose moves are graded without an engine, as `module:NAME`."""
    counts_moves: bool = False
    """Whether an evaluation gives more for solving this solo game in fewer moves."""
    length: str = "medium"
    """How long a match takes, as a key of LENGTHS. Ours are model-labelled."""
    sets: Sequence[str] = ()
    """The sets that the game is in, out of `core` and `balanced`.

    Only our own games are in them, and their further variants are not.
    """
    aliases: Sequence[str] = ()
    """Other names for the game's family."""
    prompting: Prompting = field(default_factory=Prompting)
    differences: Sequence[str] = ()
    """How the game differs from `textarena`'s game of the same id, or else from the usual rules."""
    judging: Judging | None = None
    """The most that a match asks of its judge, if the game needs a model as its judge or host."""
    unranked_because: str = ""
    """The known fault that keeps the game's matches unrated, if there is one."""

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
        """The name that pages show for the variant, such as "Connect Four (large)"."""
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
        """A notice of the missing library and how to install it, or "" if the game can run."""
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
        """Return this game, and then a variant for each id suffix in `numbers`.

        The variants' options come from `textarena`.
        """
        return [self, *(self.variant(suffix, number) for suffix, number in numbers.items())]

    def variant(self, suffix: str, number: int, **changes: Any) -> "Game":
        return replace(self, id=f"{self.id}-{suffix}", number=number, sets=(), **changes)


def folder_of(reference: str) -> Path:
    """Return the folder of the module in a `module:name` reference, without importing it."""
    spec = find_spec(reference.partition(":")[0])
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"There is no module for {reference}.")
    return Path(spec.origin).parent


def weigh(**parts: float) -> dict[str, float]:
    """Return skill weights in these proportions, scaled to sum to 1."""
    return {skill: part / sum(parts.values()) for skill, part in parts.items()}


def _hyphenated(words: re.Match[str]) -> str:
    return words[0].replace(" ", "-")
