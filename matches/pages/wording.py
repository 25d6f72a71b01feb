"""A game's messages, which are written for models, in the words that a person would use."""

import re
from collections.abc import Sequence

from arena_games import catalog
from arena_games.drawings import Viewer
from matches.models import Match, Seat

_SEAT = re.compile(r"\b(?:[Pp]layer[ _]?|(?<!at )P)(\d{1,2})\b(?:(['\u2019]s)|( [a-z]+))?")
_SUBJECT_AFTER = re.compile(
    r"(^|[.!?:;\n(→]| - |\b(?:and|but|so|as|if|since|because|when|while|that))\W*$"
)
_IRREGULAR = {" is": " are", " was": " were", " has": " have", " does": " do", " ties": " tie"}
_NOT_VERBS = (" as", " vs", " versus", " points", " its", " this", " thus")
_SEAT_LIST = re.compile(r"(Players|Winners?|wins?)(:?) \[(\d+(?:, \d+)*)\]", re.IGNORECASE)
_RANKING = re.compile(r"\s*(Final ranking|Ranking groups)[^\n]*\]\.?")
"""Some rankings list the best first and others the worst. The page shows each seat's outcome."""
_AFTER_YOU = {
    " their ": " your ",
    " themselves": " yourself",
    ", and loses": ", and lose",
}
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

    worded = _SEAT.sub(name, text)
    # Where the game itself wrote "You", "their" means somebody else and must stay.
    return worded if "You " in text else re.sub(r"\bYou [^.!?\n]*", _about_you, worded)


def _about_you(sentence: re.Match[str]) -> str:
    text = sentence[0]
    for third_person, second_person in _AFTER_YOU.items():
        text = text.replace(third_person, second_person)
    return text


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


def _second_person(word: str) -> str:
    if word in _IRREGULAR or word in _NOT_VERBS or not word.endswith("s") or word.endswith("ss"):
        return _IRREGULAR.get(word, word)
    return re.sub(
        r"(?:(?<=ss)|(?<=sh)|(?<=ch)|(?<=x)|(?<=go))es$|s$",
        "",
        re.sub(r"(?<=\w\w)ies$", "ys", word),
    )
