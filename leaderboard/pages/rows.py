"""The leaderboard's tables. Numbers are formatted here, which is far quicker than in a template."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.utils.html import format_html, format_html_join

from agents.models import Kind
from leaderboard.listing import Listing
from leaderboard.maths.ranks import Ranks
from leaderboard.models import Rating, Standing
from leaderboard.pages import counts, scales, vouching
from leaderboard.pages.axes import Axis
from leaderboard.pages.cost_plot import dollars
from leaderboard.pages.scales import Scale
from leaderboard.rules import FIRST_PROVISIONAL, UNLINKED

_NONE = "\u2013"
_MAIN_COLUMNS = ("Elo", "Games", "Matches", "W/D/L", "Cost a match", "Cautious")
"""The columns shown by default. The others are hidden until the reader asks for them."""


@dataclass(frozen=True)
class Row:
    standing: Rating | Standing
    ranks: Ranks | None
    """The player's rank and its range, or None if it has no rank."""
    rank: str
    mark: str
    """The HTML of the tag that says that the site runs or vouches for the player, or ""."""
    tags: str
    estimate: str
    axis: Axis
    """The axis of the row's bar, which is the same for every row of a group."""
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


def groups_in(sections: Iterable[int]) -> list[int]:
    """Return the groups of a list with these sections, in the order in which a page shows them."""
    linked = sorted(set(sections) - {UNLINKED})
    return list(dict.fromkeys(section % FIRST_PROVISIONAL for section in linked))


def groups_of(rows: QuerySet[Any]) -> list[int]:
    return groups_in(rows.order_by().values_list("section", flat=True).distinct())


def tables(
    shown: Listing,
    scale: Scale,
    standings: Sequence[Any],
    ranks: Mapping[int, Ranks],
    groups: Sequence[int],
    *,
    is_current: bool = False,
) -> list[Table]:
    """Return a table for each section of one page. `groups` are those of all the pages.

    In a board that `is_current`, each count leads to its matches, and a game has TrueSkill.
    """
    compared = [standing for standing in standings if standing.section != UNLINKED]
    query = urlencode(shown.match_filters | {"counted": "true"}) if is_current else ""
    live = _live_ratings(shown, standings) if is_current and scale.in_elo and shown.game else None
    found, marks = [], vouching.marks(standing.player for standing in standings)
    for number, section in groupby(standings, lambda standing: standing.section):
        members = list(section)
        group = number % FIRST_PROVISIONAL
        axis = scale.axis([each for each in compared if each.section % FIRST_PROVISIONAL == group])
        cells = [_cells(shown, scale, each, query, live) for each in members]
        rows = [
            _row(scale, each, ranks.get(each.player_id), marks.get(each.player_id, ""), axis, own)
            for each, own in zip(members, cells, strict=True)
        ]
        columns = [(heading, _classes(heading)) for heading in cells[0]]
        found.append(Table(*_caption(shown, scale, members[0], groups), columns, rows))
    return found


def top(shown: Listing, count: int) -> dict[str, Any]:
    """Return the context of `top.html`: a board's first rows, for a page with room for few.

    Each group has one table, in which its provisional players follow its ranked ones.
    """
    first = list(shown.rows().exclude(section=UNLINKED)[:count])
    scale, groups = scales.of_board(shown, first), groups_in(each.section for each in first)
    sections = tables(shown, scale, first, shown.ranks, groups)
    rows = [row for table in sections for row in table.rows]
    found = []
    for group in groups:
        own = [
            row
            for row, of in zip(rows, first, strict=True)
            if of.section % FIRST_PROVISIONAL == group
        ]
        heading, notes = _about_the_group(shown, scale, own[0].standing, groups)
        found.append(Table(heading.capitalize(), " ".join(notes), [], own))
    listed = shown.rows().count()
    return {"top": found, "scale": scale, "whole_board": listed > len(first) and listed}


def _live_ratings(shown: Listing, standings: Sequence[Any]) -> dict[int, float]:
    players = [standing.player_id for standing in standings]
    ratings = Rating.objects.filter(ladder=shown.ladder, game=shown.board, player__in=players)
    return dict(ratings.values_list("player", "mu"))


def _caption(shown: Listing, scale: Scale, first: Any, groups: Sequence[int]) -> tuple[str, str]:
    if first.section == UNLINKED:
        return "Not linked", "No match that counts links these players to a ranked group."
    if shown.live and first.section:
        return "Listed apart", "Few others have measured the opponents of these players."
    heading, notes = _about_the_group(shown, scale, first, groups)
    if first.section >= FIRST_PROVISIONAL:
        heading = f"{heading}, provisional" if heading else "provisional"
        breadth = "" if shown.game else ", or in too few games,"
        notes.insert(0, f"Too few matches count yet{breadth} for a rank.")
    return heading.capitalize(), " ".join(notes)


def _about_the_group(
    shown: Listing, scale: Scale, member: Any, groups: Sequence[int]
) -> tuple[str, list[str]]:
    """Return a group's name and notes. Groups are numbered as shown, and a lone one is not."""
    name, notes = "", []
    if len(groups) > 1:
        name = f"group {groups.index(member.section % FIRST_PROVISIONAL) + 1}"
        notes.append("No match links this group to another, so compare only within it.")
    is_adrift = not shown.live and member.lead is not None and not member.anchored
    if is_adrift and scale != scales.ELO_FROM_AVERAGE:
        notes.append(f"No match links them to the random bot, so {scale.average} is their average.")
    return name, notes


def _row(
    scale: Scale, each: Any, ranks: Ranks | None, mark: str, axis: Axis, cells: dict[str, str]
) -> Row:
    rank, estimate, bar = _NONE, _tags("not linked"), ""
    if ranks:
        extent = f"{ranks.best}{_NONE}{ranks.worst}" if ranks.best != ranks.worst else ""
        rank = format_html('<b>{}</b> <small class="quiet">{}</small>', ranks.place, extent)
    if each.section != UNLINKED:
        estimate, (rating, low, high) = estimate_of(scale, each), scale.estimate(each)
        bar = axis.interval(low, rating, high, each.kind + " provisional" * each.provisional)
    tags = _tags(
        "bot" * (each.kind == Kind.BOT),
        "person" * (each.kind == Kind.HUMAN and not each.player.is_humanity),
        "standard" * each.player.standard,
        "tools" * each.player.tools,
        "provisional" * (isinstance(each, Rating) and each.provisional),
    )
    figures = format_html(_cells_template(*cells), *cells.values())
    return Row(each, ranks, rank, mark, tags, estimate, axis, bar, figures)


def estimate_of(scale: Scale, standing: Any) -> str:
    """Return the HTML of a rating with its interval. The random bot's has no interval."""
    rating, low, high = map(scale.figure, scale.estimate(standing))
    interval = "fixed" if scale.in_elo and low == high else f"{low} to {high}"
    return format_html('<b>{}</b> <small class="quiet">{}</small>', rating, interval)


def _classes(heading: str) -> str:
    shown = "main" if heading in _MAIN_COLUMNS else "extra"
    return f"number {shown}" + " record" * (heading in ("W/D/L", "Elo"))


@cache
def _cells_template(*headings: str) -> str:
    return "".join(f'<td class="{_classes(heading)}">{{}}</td>' for heading in headings)


@cache
def _tags(*words: str) -> str:
    return format_html_join(" ", '<span class="tag">{}</span>', ([word] for word in words if word))


def _cells(
    shown: Listing, scale: Scale, each: Any, query: str, live: Mapping[int, float] | None
) -> dict[str, str]:
    url = counts.matches_url(each.player, query) if query else ""
    cells = {}
    if scale in (scales.CHANCE, scales.LOG_ODDS):
        is_known = each.elo is not None and each.section != UNLINKED
        cells["Elo"] = estimate_of(scales.ELO, each) if is_known else _NONE
    if not shown.game:
        cells["Games"] = str(each.games_played)
    cells["Matches"] = counts.link(url, each.games)
    if not shown.live and round(each.credited) < each.games:
        credited = '{} <small class="quiet">({} credited)</small>'
        cells["Matches"] = format_html(credited, cells["Matches"], round(each.credited))
    cells["W/D/L"] = counts.record(url, each.wins, each.draws, each.losses)
    cells["Cost a match"] = _NONE if each.cost_a_match is None else dollars(each.cost_a_match)
    if shown.live:
        cells["Cautious"] = scale.figure(each.cautious)
    elif live is not None:
        cells["TrueSkill"] = _or_none("{:.1f}", live.get(each.player_id))
    return cells | {
        "Wins": _or_none("{:.0%}", each.win_rate),
        "Invalid moves": _or_none("{:.0%}", each.error_rate),
        "Errors caused / seen": f"{each.errors_caused} / {each.errors_witnessed}",
        "Time a move": _or_none("{:.1f} s", each.seconds_a_move),
    }


def _or_none(form: str, value: float | None) -> str:
    return _NONE if value is None else form.format(value)
