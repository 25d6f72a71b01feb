"""A game's messages, which are written for models, in the words that a person would use."""

import re
from collections.abc import Sequence

from arena_games import catalog
from arena_games.drawings import Viewer
from matches.models import Match, Seat

_SEAT = re.compile(
    r"\b(?:[Pp]layer[ _]?|(?<!at )P)(?P<seat>\d{1,2})\b"
    r"(?:(?P<owns>['\u2019]s(?= \w))|(?P<aside> \((?=\w))|(?P<label>(?=:)))?"
)
_SENTENCE_START = re.compile(r"(^|[.!?:\n])\W*$")
_SEAT_LIST = re.compile(r"(Players|Winners?|wins?)(:?) \[(\d+(?:, \d+)*)\]", re.IGNORECASE)
_RANKING = re.compile(r"\s*(Final ranking|Ranking groups)[^\n]*\]\.?")
"""Matches a game's own ranking, which is removed because the page shows each seat's outcome.

Some rankings list the best first and others the worst.
"""
_BY_SEAT = re.compile(r"\{(\d+: [^{}]*)\}")
_MARKDOWN = re.compile(r"\*\*|^#{1,6} +|`|^[-=─]{3,} ?| [-=─]{3,}(?=\s|$)", re.MULTILINE)
_EMPHASIS = re.compile(r"\*([A-Za-z]+)\*")
_QUOTED_NUMBER = re.compile(r"'(-?\d+)'")
_BRACKETED = re.compile(r"'?\[([^\[\]]*)\]'?")


def names_in(match: Match, seats: Sequence[Seat]) -> list[str]:
    """Return the name to show for each seat, with its number where that is needed.

    It is needed if two players share a name, and in a game of talk for three or more, whose
    speeches refer to seats by number.
    """
    players, game = [seat.player.shown_name for seat in seats], catalog.games().get(match.game)
    numbered = (game and game.talk and len(seats) > 2) or len(set(players)) < len(players)
    return [f"{name} ({seat})" if numbered else name for seat, name in enumerate(players)]


def named(text: str, viewer: Viewer) -> str:
    """Return the text with each seat's name in place of "Player N".

    A game's sentences are in the third person and stay so, with the viewer's name marked as theirs.
    Only a label or a possessive, with which no verb has to agree, becomes "You" or "your".
    """

    def name(found: re.Match[str]) -> str:
        seat = int(found["seat"])
        if not viewer.is_you(seat):
            return viewer.name(seat) + text[found.end("seat") : found.end()]
        if found["owns"]:
            return "Your" if _SENTENCE_START.search(text[: found.start()]) else "your"
        is_first = not text[: found.start()].strip()
        if found[0] == text or (found["label"] is not None and is_first):
            return "You"
        own = viewer.own_name or f"Player {seat}"
        return f"{own} (you, " if found["aside"] else f"{own} (you)"

    return _SEAT.sub(name, text)


def plain(text: str, viewer: Viewer) -> str:
    """Reword a game's message with players' names, and without Markdown or Python-style lists."""

    def seats(match: re.Match[str]) -> str:
        listed = ", ".join(f"Player {seat}" for seat in match[3].split(", "))
        return listed if match[1].lower() == "players" else f"{match[1]}{match[2]} {listed}"

    text = _BY_SEAT.sub(lambda match: re.sub(r"(\d+):", r"Player \1:", match[1]), text)
    text = _QUOTED_NUMBER.sub(r"\1", unmarked(_SEAT_LIST.sub(seats, _RANKING.sub("", text))))
    return named(bare(text).replace("->", "→"), viewer).strip()


def unmarked(text: str) -> str:
    """Remove Markdown from text. Brackets stay, since in the rules they show how to type a move."""
    return _EMPHASIS.sub(r"\1", _MARKDOWN.sub("", text))


def bare(text: str) -> str:
    """Remove the square brackets around moves, and around lists of moves."""
    for _ in range(2):
        text = _BRACKETED.sub(lambda match: match[1].replace("', '", ", ").strip("'"), text)
    return text
