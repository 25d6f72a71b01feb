"""What a game gives back for one action, and who may see which part of it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, NotRequired, TypedDict

GAME = -1
"""The sender of every message that comes from the game and not from a seat."""

SEED_BITS = 53
"""The size of a seed: too large to brute-force from a player's cards, and exact in JavaScript."""

JUDGE = 255
"""The value of `to_move` while a game waits for a verdict. No seat has this number."""

NO_ACTION = ""
"""The action that is stored when none could be read from a reply."""

CRASHED = "The game could not process that reply."

Line = tuple[int, str, int]
"""A message as one viewer gets it: its sender, text and type."""

Message = tuple[int, str, int, int | None]
"""A `Line` followed by the one seat that gets it, or None if everybody does."""

View = dict[str, Any]


class MessageType(IntEnum):
    PROMPT = 1
    PLAYER_ACTION = 2
    ACTION_DESCRIPTION = 3
    GAME_MESSAGE = 4
    BOARD = 5
    ADMIN = 6


class Invalid(StrEnum):
    UNREADABLE = "unreadable"
    ILLEGAL = "illegal"
    CUT_OFF = "cut_off"


class Side(TypedDict):
    seat: int
    stance: str
    """The game's own words for what this side had to do."""
    said: list[str]


class Question(TypedDict):
    task: str
    """The judges' instructions, in the game's own words. They hold nothing that a player wrote."""
    sides: list[Side]
    answers: list[str]
    """The allowed answers, or [] if the answer is one of the sides."""


class Views(TypedDict):
    public: View
    seats: list[View]
    """For each seat, only the keys in which its view differs from the public one."""
    question: NotRequired[Question]
    """What the judges are asked, while they are on turn. No seat is shown it."""
    displays: NotRequired[list[dict[str, Any] | None]]
    """The spectators' `Display`, and then each seat's, or None where it is the same.

    They are how the match looks and no part of its rules, so replays do not compare them.
    """


@dataclass(frozen=True)
class Setup:
    """The settings that, together with the actions, determine a whole match."""

    game: str
    rules_version: int
    seed: int
    seats: int
    horizon: int | None = None
    """How many turns to play, in a game that lets a tournament choose."""
    last_move: int | None = None
    """The number of the move after which the match ends with no winner.

    A suite sets it when it asks about one position.
    """


@dataclass
class Step:
    messages: list[Message]
    views: Views
    to_move: int | None
    """The seat on turn, or JUDGE, or None once the game is over."""
    digest: str
    action: str = NO_ACTION
    public: bool = False
    """Whether every seat was shown the action."""
    invalid: str = ""
    why_invalid: str = ""
    fatal: bool = False
    """Whether the invalid move was past the seat's allowance, so that the game penalised it."""
    attempts_left: int | None = field(default=None, compare=False)
    """After an invalid move: how many more replies the seat may try on this turn."""
    revealing: bool = field(default=False, compare=False)
    """Whether refusing the action told the seat a secret of the game."""
    crash: str = ""
    """How the game failed on the reply, for the admins."""
    rewards: list[float] | None = None
    reason: str = ""
    teams: list[int] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    """Each seat's role. Only the opening step has `teams` and `roles`."""


def lines_for(seat: int | None, messages: Iterable[Message]) -> list[Line]:
    """Return the messages that a seat may read, or with None those that a spectator may."""
    return [(sender, text, kind) for sender, text, kind, to in messages if to is None or to == seat]


def view_for(seat: int | None, views: Views) -> View:
    view = views["public"] if seat is None else views["public"] | views["seats"][seat]
    if displays := views.get("displays"):
        return view | {"display": (seat is not None and displays[seat + 1]) or displays[0]}
    return view


def without_displays(views: Views) -> Views:
    rest = views.copy()
    rest.pop("displays", None)
    return rest


def as_prompt(lines: Iterable[Line]) -> str:
    """Return a seat's history in the layout that models trained on `textarena` expect."""
    return "".join(
        f"\n[{'GAME' if sender == GAME else f'Player {sender}'}] {text}"
        for sender, text, _ in lines
    )


def next_digest(digest: str, action: str) -> str:
    """Return the hash of a history after one more action.

    With it, a cached game can prove that it holds the committed history.
    """
    return hashlib.blake2b(f"{digest} {action}".encode(), digest_size=12).hexdigest()
