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
"""Some rankings list the best first and others the worst. The page shows each seat's outcome."""
_BY_SEAT = re.compile(r"\{(\d+: [^{}]*)\}")
_MARKDOWN = re.compile(r"\*\*|^#{1,6} +|`|^[-=─]{3,} ?| [-=─]{3,}(?=\s|$)", re.MULTILINE)
_EMPHASIS = re.compile(r"\*([A-Za-z]+)\*")
_QUOTED_NUMBER = re.compile(r"'(-?\d+)'")
_BRACKETED = re.compile(r"'?\[([^\[\]]*)\]'?")


def names_in(match: Match, seats: Sequence[Seat]) -> list[str]:
    """Speeches refer to seats by number, so a game of talk keeps the numbers. So do namesakes."""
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
    """What the game itself said: with names, and without Markdown or a program's lists."""

    def seats(match: re.Match[str]) -> str:
        listed = ", ".join(f"Player {seat}" for seat in match[3].split(", "))
        return listed if match[1].lower() == "players" else f"{match[1]}{match[2]} {listed}"

    text = _BY_SEAT.sub(lambda match: re.sub(r"(\d+):", r"Player \1:", match[1]), text)
    text = _QUOTED_NUMBER.sub(r"\1", unmarked(_SEAT_LIST.sub(seats, _RANKING.sub("", text))))
    return named(bare(text).replace("->", "→"), viewer).strip()


def unmarked(text: str) -> str:
    """Without Markdown. The rules keep their brackets, which show how a move is typed."""
    return _EMPHASIS.sub(r"\1", _MARKDOWN.sub("", text))


def bare(text: str) -> str:
    """Without the square brackets of moves, or of lists of them."""
    for _ in range(2):
        text = _BRACKETED.sub(lambda match: match[1].replace("', '", ", ").strip("'"), text)
    return text
