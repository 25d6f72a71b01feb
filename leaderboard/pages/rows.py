"""The leaderboard's tables. Numbers are formatted here, which is far quicker than in a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

from django.utils.html import format_html, format_html_join

from agents.models import Kind
from leaderboard.listing import Listing
from leaderboard.maths.ranks import Ranks
from leaderboard.models import Rating, Standing
from leaderboard.rules import FIRST_PROVISIONAL, UNLINKED

_NONE = "\u2013"
_ESTIMATE = (
    '<b>{}</b> <small class="quiet">{} to {}</small><svg class="interval" aria-hidden="true">'
    '<line x1="{}%" x2="{}%" y1="4" y2="4"/><circle cx="{}%" cy="4" r="3.5"/></svg>'
)


@dataclass(frozen=True)
class Row:
    standing: Rating | Standing
    ranks: Ranks | None
    """None if it has no rank."""
    rank: str
    tags: str
    numbers: list[str]
    """The rating and the ends of its interval."""
    estimate: str
    figures: str


@dataclass(frozen=True)
class Table:
    """One section of a board. Players can be compared only within one."""

    heading: str
    note: str
    columns: list[str]
    """The headings of the columns after the rating."""
    rows: list[Row]


def tables(shown: Listing, standings: Sequence[Any], ranks: Mapping[int, Ranks]) -> list[Table]:
    compared = [standing for standing in standings if standing.section != UNLINKED]
    least = min((standing.low for standing in compared), default=0)
    span = max((standing.high for standing in compared), default=0) - least or 1
    found = []
    for _, section in groupby(standings, lambda standing: standing.section):
        members = list(section)
        rows = [_row(shown, each, ranks.get(each.player_id), least, span) for each in members]
        found.append(Table(*_caption(shown, members[0]), [*_cells(shown, members[0])], rows))
    return found


def top(shown: Listing, count: int) -> list[Row]:
    """The first rows of a board, for a page that only has room for a few."""
    first = list(shown.rows().filter(section__in=(0, FIRST_PROVISIONAL))[:count])
    return [row for table in tables(shown, first, shown.ranks) for row in table.rows]


def _caption(shown: Listing, first: Any) -> tuple[str, str]:
    if first.section == UNLINKED:
        return "Not linked", "No match that counts links these players to a ranked group."
    if shown.live and first.section:
        return "Listed apart", "Few others have measured the opponents of these players."
    heading, notes = [], []
    if first.section >= FIRST_PROVISIONAL:
        heading.append("provisional")
        notes.append(
            "Too few matches count yet"
            + ("" if shown.game else ", or in too few games,")
            + " for a rank."
        )
    if first.section % FIRST_PROVISIONAL:
        heading.append(f"group {first.section % FIRST_PROVISIONAL + 1}")
        notes.append("No match links this group to the first, so compare only within it.")
    if not shown.live and first.lead is not None and not first.anchored:
        middle = 0 if shown.game else 50
        notes.append(f"No match links them to House Random Bot, so {middle} is their average.")
    return ", ".join(heading).capitalize(), " ".join(notes)


def _row(shown: Listing, each: Any, ranks: Ranks | None, least: float, span: float) -> Row:
    rank, estimate = _NONE, _tags("not linked")
    if ranks:
        extent = f"{ranks.best}{_NONE}{ranks.worst}" if ranks.best != ranks.worst else ""
        rank = format_html('<b>{}</b> <small class="quiet">{}</small>', ranks.place, extent)
    numbers = [figure(shown, at) for at in (each.rating, each.low, each.high)]
    if each.section != UNLINKED:
        bar = (f"{3 + 94 * (at - least) / span:.1f}" for at in (each.low, each.high, each.rating))
        estimate = format_html(_ESTIMATE, *numbers, *bar)
    tags = _tags(
        "bot" * (each.kind == Kind.BOT),
        "person" * (each.kind == Kind.HUMAN and not each.player.is_humanity),
        "standard" * each.player.standard,
        "provisional" * (shown.live and each.provisional),
    )
    cells = _cells(shown, each).values()
    figures = format_html('<td class="number">{}</td>' * len(cells), *cells)
    return Row(each, ranks, rank, tags, numbers, estimate, figures)


def figure(shown: Listing, rating: float) -> str:
    """Log-odds and mean scores are small numbers, so they get a second decimal."""
    game = shown.game
    return f"{rating:z.{2 if game and (game.seats == 1 or not shown.live) else 1}f}"


@cache
def _tags(*words: str) -> str:
    return format_html_join(" ", '<span class="tag">{}</span>', ([word] for word in words if word))


def _cells(shown: Listing, each: Any) -> dict[str, str]:
    cells = {}
    if shown.live:
        cells["Cautious"] = figure(shown, each.cautious)
    elif not shown.game:
        cells["Lead"] = _lead(each)
        cells["Games"] = str(each.games_played)
    cells["Matches"] = str(each.games)
    if not shown.live and round(each.credited) < each.games:
        cells["Matches"] += f" ({each.credited:.0f} credited)"
    return cells | {
        "W/D/L": f"{each.wins}/{each.draws}/{each.losses}",
        "Wins": _or_none("{:.0%}", each.win_rate),
        "Invalid moves": _or_none("{:.0%}", each.error_rate),
        "Errors caused / seen": f"{each.errors_caused} / {each.errors_witnessed}",
        "Time a move": _or_none("{:.1f} s", each.seconds_a_move),
        "Cost a match": _or_none("${:.3f}", each.cost_a_match),
    }


def _lead(each: Standing) -> str:
    if each.lead is None or each.lead_margin is None or each.section == UNLINKED:
        return _NONE
    return f"{each.lead:+z.2f} ± {each.lead_margin:.2f}" if each.lead_margin > 1e-6 else "0, fixed"


def _or_none(form: str, value: float | None) -> str:
    return _NONE if value is None else form.format(value)
