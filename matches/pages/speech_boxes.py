"""The one box in which a seat writes what it says, and how much that box takes."""

from dataclasses import dataclass

from arena_games.display import Part, talk
from arena_games.replies import MAX_MOVE_LENGTH, MAX_SPEECH_LENGTH
from arena_games.steps import View

_LONGEST = MAX_SPEECH_LENGTH - MAX_MOVE_LENGTH
"""The longest speech that any game takes, leaving room for a move after it."""
_LONG_SPEECH = 1_000
"""A game that sets a limit of at least this many characters expects a whole speech."""


class TooLongError(Exception):
    pass


@dataclass(frozen=True)
class SpeechBox:
    label: str
    longest: int
    action: str
    """A format string that turns a speech with no move into a reply."""
    rows: int
    goes_with_moves: bool
    """Whether the box's text is sent with the turn's move."""
    goes_alone: bool
    """Whether the box has a button of its own, which sends the speech with no move."""
    enter_sends: bool
    """Whether Enter sends the text, because it is one question and needs no new lines."""


def on_turn(view: View) -> SpeechBox | None:
    """Return the box of the seat on turn, or None if it cannot speak."""
    kind, part, longest = view.get("talk", "none"), _part(view), limit(view)
    if kind == "none" or not longest:
        return None
    return SpeechBox(
        label=part["label"],
        longest=longest,
        action=part["action"],
        rows=8 if part.get("longest", 0) >= _LONG_SPEECH else 3,
        goes_with_moves=kind != "only" and not part.get("alone"),
        goes_alone=kind != "with_move",
        enter_sends=bool(part.get("alone")),
    )


def limit(view: View) -> int:
    """Return the most characters that the seat may say, now or on its next turn."""
    return int(min(_LONGEST, _part(view).get("longest", _LONGEST)))


def check(view: View, speech: str) -> None:
    """Refuse a speech that the game would cut, so that its author can shorten it."""
    length, longest = len(speech.replace("\r\n", "\n").strip()), limit(view)
    if length > longest:
        raise TooLongError(
            f"That is {length:,} characters, and you may use {longest:,}. "
            f"Shorten it by {length - longest:,}, and send it again."
        )


def _part(view: View) -> Part:
    parts = view.get("display", {}).get("parts", ())
    return next((part for part in parts if part["kind"] == "talk"), talk())
