"""A game's messages, which are written for models, in the words that a person would use."""

import re
from collections.abc import Sequence

from arena_games import catalog
from arena_games.drawings import Viewer
from matches.models import Match, Seat

_SEAT = re.compile(r"\b[Pp]layer[ _]?(\d{1,2})\b(?:('s)|( [a-z]+))?")
_SUBJECT_AFTER = re.compile(
    r"(^|[.!?:;\n(]|\b(?:and|but|so|as|if|since|because|when|while|that))\W*$"
)
_IRREGULAR = {" is": " are", " was": " were", " has": " have", " does": " do", " ties": " tie"}
_NOT_VERBS = (" as", " vs", " versus", " points", " its", " this", " thus")
_RANKING = re.compile(r"(ranking|Players|Winners?|wins?)(:?) \[(\d+(?:, \d+)*)\]", re.IGNORECASE)
_MARKDOWN = re.compile(r"\*\*|^#{1,6} +|`|^[-=─]{3,}$", re.MULTILINE)
_BRACKETED = re.compile(r"'?\[([^\[\]]*)\]'?")


def names_in(match: Match, seats: Sequence[Seat]) -> list[str]:
    """Speeches refer to seats by number, so a game of talk keeps the numbers. So do namesakes."""
    players, game = [seat.player.name for seat in seats], catalog.games().get(match.game)
    numbered = (game and game.talk and len(seats) > 2) or len(set(players)) < len(players)
    return [f"{name} ({seat})" if numbered else name for seat, name in enumerate(players)]


def named(text: str, viewer: Viewer) -> str:
    """The text with each seat's name in place of "Player N"."""

    def name(match: re.Match[str]) -> str:
        seat, owns, word = int(match[1]), match[2] or "", match[3] or ""
        if not viewer.is_you(seat):
            return viewer.name(seat) + owns + word
        before = text[: match.start()]
        you = "You" if re.search(r"(^|[.!?:\n])\W*$", before) else "you"
        if owns:
            return f"{you}r"
        return you + (_second_person(word) if _SUBJECT_AFTER.search(before) else word)

    return _SEAT.sub(name, text)


def plain(text: str, viewer: Viewer) -> str:
    """What the game itself said: with names, and without Markdown or a program's lists."""

    def seats(match: re.Match[str]) -> str:
        listed = ", ".join(f"Player {seat}" for seat in match[3].split(", "))
        return listed if match[1].lower() == "players" else f"{match[1]}{match[2]} {listed}"

    text = _MARKDOWN.sub("", _RANKING.sub(seats, text))
    return named(bare(text), viewer).strip()


def bare(text: str) -> str:
    """Without the square brackets of moves, or of lists of them."""
    for _ in range(2):
        text = _BRACKETED.sub(lambda match: match[1].replace("', '", ", ").strip("'"), text)
    return text


def _second_person(word: str) -> str:
    if word in _IRREGULAR or word in _NOT_VERBS or not word.endswith("s") or word.endswith("ss"):
        return _IRREGULAR.get(word, word)
    return re.sub(
        r"(?:(?<=ss)|(?<=sh)|(?<=ch)|(?<=x)|(?<=go))es$|s$",
        "",
        re.sub(r"(?<=\w\w)ies$", "ys", word),
    )
