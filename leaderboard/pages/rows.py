"""The leaderboard's tables. Numbers are formatted here, which is far quicker than in a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.utils.html import format_html, format_html_join

from agents.models import Kind
from leaderboard.listing import Listing
from leaderboard.maths.ranks import Ranks
from leaderboard.models import Rating, Standing
from leaderboard.pages import counts, vouching
from leaderboard.pages.axes import Axis
from leaderboard.pages.cost_plot import dollars
from leaderboard.rules import FIRST_PROVISIONAL, UNLINKED

_NONE = "\u2013"
_MAIN_COLUMNS = ("Games", "Matches", "W/D/L", "Cost a match", "Cautious")
"""The other columns are hidden until the reader asks for them."""


@dataclass(frozen=True)
class Row:
    standing: Rating | Standing
    ranks: Ranks | None
    """None if it has no rank."""
    rank: str
    mark: str
    """Whether the site vouches for its player."""
    tags: str
    numbers: list[str]
    """The rating and the ends of its interval."""
    estimate: str
    axis: Axis
    """The same for every row of a page."""
    bar: str
    figures: str


@dataclass(frozen=True)
class Table:
    """One section of a board. Players can be compared only within one."""

    heading: str
    note: str
    columns: list[tuple[str, str]]
    """The heading and the CSS classes of each column after the bars."""
    rows: list[Row]


def tables(
    shown: Listing, standings: Sequence[Any], ranks: Mapping[int, Ranks], *, linked: bool = False
) -> list[Table]:
    """With `linked`, each count leads to its matches. That is wrong for a board of the past."""
    compared = [standing for standing in standings if standing.section != UNLINKED]
    axis = Axis.over(end for standing in compared for end in (standing.low, standing.high))
    query = urlencode(shown.match_filters | {"counted": "true"}) if linked else ""
    found, marks = [], vouching.marks(standing.player for standing in standings)
    for _, section in groupby(standings, lambda standing: standing.section):
        members = list(section)
        rows = [
            _row(shown, each, ranks.get(each.player_id), marks.get(each.player_id, ""), axis, query)
            for each in members
        ]
        columns = [(heading, _classes(heading)) for heading in _cells(shown, members[0], "")]
        found.append(Table(*_caption(shown, members[0]), columns, rows))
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


def _row(shown: Listing, each: Any, ranks: Ranks | None, mark: str, axis: Axis, query: str) -> Row:
    rank, estimate, bar = _NONE, _tags("not linked"), ""
    if ranks:
        extent = f"{ranks.best}{_NONE}{ranks.worst}" if ranks.best != ranks.worst else ""
        rank = format_html('<b>{}</b> <small class="quiet">{}</small>', ranks.place, extent)
    numbers = [figure(shown, at) for at in (each.rating, each.low, each.high)]
    if each.section != UNLINKED:
        estimate = format_html('<b>{}</b> <small class="quiet">{} to {}</small>', *numbers)
        style = each.kind + " provisional" * each.provisional
        bar = axis.interval(each.low, each.rating, each.high, style)
    tags = _tags(
        "bot" * (each.kind == Kind.BOT),
        "person" * (each.kind == Kind.HUMAN and not each.player.is_humanity),
        "standard" * each.player.standard,
        "provisional" * (shown.live and each.provisional),
    )
    cells = _cells(shown, each, query)
    figures = format_html(_cells_template(*cells), *cells.values())
    return Row(each, ranks, rank, mark, tags, numbers, estimate, axis, bar, figures)


def figure(shown: Listing, rating: float) -> str:
    return f"{rating:z.{decimals(shown)}f}"


def decimals(shown: Listing) -> int:
    """Log-odds and mean scores are small numbers, so they get a second decimal."""
    game = shown.game
    return 2 if game and (game.seats == 1 or not shown.live) else 1


def _classes(heading: str) -> str:
    shown = "main" if heading in _MAIN_COLUMNS else "extra"
    return f"number {shown}" + " record" * (heading in ("W/D/L", "Lead"))


@cache
def _cells_template(*headings: str) -> str:
    return "".join(f'<td class="{_classes(heading)}">{{}}</td>' for heading in headings)


@cache
def _tags(*words: str) -> str:
    return format_html_join(" ", '<span class="tag">{}</span>', ([word] for word in words if word))


def _cells(shown: Listing, each: Any, query: str) -> dict[str, str]:
    url = counts.matches_url(each.player, query) if query else ""
    cells = {} if shown.game else {"Games": str(each.games_played)}
    cells["Matches"] = counts.link(url, each.games)
    if not shown.live and round(each.credited) < each.games:
        credited = '{} <small class="quiet">({} credited)</small>'
        cells["Matches"] = format_html(credited, cells["Matches"], round(each.credited))
    cells["W/D/L"] = counts.record(url, each.wins, each.draws, each.losses)
    cells["Cost a match"] = _NONE if each.cost_a_match is None else dollars(each.cost_a_match)
    if shown.live:
        cells["Cautious"] = figure(shown, each.cautious)
    elif not shown.game:
        cells["Lead"] = _lead(each)
    return cells | {
        "Wins": _or_none("{:.0%}", each.win_rate),
        "Invalid moves": _or_none("{:.0%}", each.error_rate),
        "Errors caused / seen": f"{each.errors_caused} / {each.errors_witnessed}",
        "Time a move": _or_none("{:.1f} s", each.seconds_a_move),
    }


def _lead(each: Standing) -> str:
    if each.lead is None or each.lead_margin is None or each.section == UNLINKED:
        return _NONE
    return f"{each.lead:+z.2f} ± {each.lead_margin:.2f}" if each.lead_margin > 1e-6 else "0, fixed"


def _or_none(form: str, value: float | None) -> str:
    return _NONE if value is None else form.format(value)
