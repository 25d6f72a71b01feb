"""A match's messages as a log for a person: each move once, in plain words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena_games.drawings import Viewer
from arena_games.steps import GAME, Message, MessageType
from matches.pages import wording

_SAYS = re.compile(r'Player \d+ says: "(.*)"', re.DOTALL)
_SQUARE = re.compile(r"[a-z]\d")
_NUMBER = re.compile(r"\d+")
_VERB = re.compile(r"[a-z]{3,}")
_WORD = re.compile(r"[a-z]{2}")
_BOARD_FOLLOWS = re.compile(r"(?:Your \w+ board|Valid moves|Available moves):.*", re.DOTALL | re.I)
_DESCRIPTION_STARTS = 40
"""A message describes a move if it names the mover within this many characters."""


@dataclass(frozen=True)
class Entry:
    text: str
    speaker: int | None = None
    to: int | None = None
    board: str = ""
    """The part of the message that is laid out in columns, if no drawing shows it."""


def entries(messages: Sequence[Message], viewer: Viewer, *, drawn: bool) -> Iterator[Entry]:
    for at, (sender, text, kind, to) in enumerate(messages):
        after = messages[at + 1] if at + 1 < len(messages) else None
        if sender != GAME and (said := _SAYS.fullmatch(text)) and kind != MessageType.PLAYER_ACTION:
            acts = after and after[0] == sender and after[2] == MessageType.PLAYER_ACTION
            entry = Entry(_split(said[1])[0] if acts else said[1], sender, to)
        elif sender != GAME and kind == MessageType.PLAYER_ACTION:
            speech, move = _split(text)
            shown = "" if after and _describes(after, sender, move) else wording.bare(move)
            if speech.startswith("{") and speech.endswith("}"):
                # Games that take speech in braces repeat it to everybody when the round ends.
                speech = "" if viewer.every_view or viewer.is_you(sender) else speech[1:-1]
            entry = Entry(": ".join(filter(None, [shown, speech])), sender, to)
        else:
            prose, board = _without_board(text)
            entry = Entry(wording.plain(prose, viewer), None, to, "" if drawn else board)
        if entry.text or entry.board:
            yield entry


def narrated(seat: int, speech: str, deed: str, to: int | None) -> list[Message]:
    """Return the messages that stand for a move which its game has put into words."""
    kind = MessageType.ACTION_DESCRIPTION
    said: list[Message] = [(seat, f'Player {seat} says: "{speech}"', kind, to)]
    return said * bool(speech) + [(GAME, f"Player {seat} {deed}", kind, to)] * bool(deed)


def _split(action: str) -> tuple[str, str]:
    """Split an action into its speech and the bracketed moves that end it."""
    speech = action.rstrip()
    while speech.endswith("]") and "[" in speech:
        speech = speech[: speech.rindex("[")].rstrip()
    return speech, action[len(speech) :].strip()


def _describes(message: Message, mover: int, move: str) -> bool:
    _, text, kind, _ = message
    if kind == MessageType.PLAYER_ACTION or not move:
        return False
    names_mover = re.search(rf"^You |\b(Player |P){mover}\b", text[:_DESCRIPTION_STARTS])
    squares = _SQUARE.findall(move.lower())
    names_move = not squares or any(square in text.lower() for square in squares)
    if kind != MessageType.ACTION_DESCRIPTION and (numbers := set(_NUMBER.findall(move))):
        # It may be other news of the mover, such as that the vote went against it.
        rest, verb = re.sub(rf"(Player |P){mover}\b", "", text), _VERB.search(move.lower())
        has_verb = verb is not None and verb[0] in text.lower()
        names_move &= has_verb or numbers <= set(_NUMBER.findall(rest))
    return move in text or bool(names_mover and names_move)


def _without_board(text: str) -> tuple[str, str]:
    if found := _BOARD_FOLLOWS.search(text):
        return text[: found.start()], found[0]
    lines = text.split("\n")
    rows = [line for line in lines if line.strip() and not _WORD.search(line)]
    if len(rows) < 2:
        return text, ""
    prose = [line for line in lines if _WORD.search(line) and not line.rstrip().endswith(":")]
    return "\n".join(prose), "\n".join(rows)
