"""Counts of matches, each a link to its matches at `/matches/`."""

from urllib.parse import urlencode

from django.template.defaultfilters import floatformat
from django.utils.html import format_html

from agents.models import Player

_OUTCOMES = (("outcome=win", "won"), ("outcome=draw", "drawn"), ("outcome=loss", "lost"))
_RESULTS = {"win": "Won", "draw": "Drew", "loss": "Lost"}
_PLACINGS = (("placed=ahead", "ahead"), ("placed=level", "level"), ("placed=behind", "behind"))


def matches_url(player: Player, query: str) -> str:
    return f"/matches/?player={player.slug}&{query}"


def narrowed(url: str, **filters: object) -> str:
    return f"{url}&{urlencode(filters)}"


def link(url: str, count: int, meaning: str = "played") -> str:
    """Return the count as a link to its matches, or as plain text if it is 0 or has no URL."""
    if not (url and count):
        return str(count)
    return format_html('<a class="count" href="{0}" title="{1} {2}">{1}</a>', url, count, meaning)


def record(url: str, wins: int, draws: int, losses: int) -> str:
    return _three(url, _OUTCOMES, (wins, draws, losses))


def placings(url: str, ahead: int, level: int, behind: int) -> str:
    """Return linked counts of finishes ahead of, level with and behind the opponent in `url`."""
    return _three(url, _PLACINGS, (ahead, level, behind))


def _three(url: str, kinds: tuple[tuple[str, str], ...], counts: tuple[int, int, int]) -> str:
    links = (
        link(url and f"{url}&{query}", count, meaning)
        for (query, meaning), count in zip(kinds, counts, strict=True)
    )
    return format_html("{} / {} / {}", *links)


def result_in_words(outcome: str, reward: float | None, seats: int) -> str:
    """Say how a seat did. In a solo game that is its score, as on the page where it played."""
    if outcome not in _RESULTS:
        return "\u2013"
    if seats == 1 and reward is not None:
        return f"Scored {floatformat(reward, -2)}"
    return _RESULTS[outcome]
