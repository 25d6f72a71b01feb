"""The leaderboard's rows. Numbers are formatted here, which is far quicker than in a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from django.utils.html import format_html, format_html_join

from agents.models import Kind
from leaderboard.models import Rating, Standing

Ranks = tuple[int, int, int]
"""A place, and the best and worst that the intervals allow."""

_NONE = "\u2013"
_ESTIMATE = (
    '<b>{}</b> <small class="quiet">{} to {}</small><svg class="interval" aria-hidden="true">'
    '<line x1="{}%" x2="{}%" y1="4" y2="4"/><circle cx="{}%" cy="4" r="3.5"/></svg>'
)


@dataclass(frozen=True)
class Row:
    standing: Rating | Standing
    ranks: Ranks | None
    """None if it cannot be compared."""
    rank: str
    tags: str
    estimate: str
    figures: str


def table_rows(
    standings: Sequence[Rating | Standing], ranks: Mapping[int, Ranks], digits: int
) -> list[Row]:
    compared = [standing for standing in standings if standing.player_id in ranks]
    least = min((standing.low for standing in compared), default=0)
    span = max((standing.high for standing in compared), default=0) - least or 1
    rows = []
    for each in standings:
        own, rank, estimate = ranks.get(each.player_id), _NONE, _tags("not linked")
        if own:
            extent = f"{own[1]}{_NONE}{own[2]}" if own[1] != own[2] else ""
            rank = format_html('<b>{}</b> <small class="quiet">{}</small>', own[0], extent)
            numbers = (f"{at:.{digits}f}" for at in (each.rating, each.low, each.high))
            bar = (
                f"{3 + 94 * (at - least) / span:.1f}" for at in (each.low, each.high, each.rating)
            )
            estimate = format_html(_ESTIMATE, *numbers, *bar)
        tags = _tags(
            "bot" * (each.kind == Kind.BOT),
            "person" * (each.kind == Kind.HUMAN and not each.player.is_humanity),
            "standard" * each.player.standard,
            "provisional" * each.provisional,
        )
        rows.append(Row(each, own, rank, tags, estimate, _figures(each)))
    return rows


@cache
def _tags(*words: str) -> str:
    return format_html_join(" ", '<span class="tag">{}</span>', ([word] for word in words if word))


def _figures(each: Rating | Standing) -> str:
    cells = [
        str(each.games),
        f"{each.wins}/{each.draws}/{each.losses}",
        _or_none("{:.0%}", each.win_rate),
        _or_none("{:.0%}", each.error_rate),
        f"{each.errors_caused} / {each.errors_witnessed}",
        _or_none("{:.1f} s", each.seconds_a_move),
        _or_none("${:.3f}", each.cost_a_match),
    ]
    return format_html('<td class="number">{}</td>' * len(cells), *cells)


def _or_none(form: str, value: float | None) -> str:
    return _NONE if value is None else form.format(value)
