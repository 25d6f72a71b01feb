"""A report's figure, for print: its marks differ in shape as well as in colour."""

import io
import textwrap
import threading
import unicodedata
import warnings
from collections.abc import Sequence
from itertools import accumulate, cycle
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import PercentFormatter
from noto_cjk_sans_jp_regular import FONT_PATH

from arena_games.catalog import game_title
from tournaments.analysis import cells, suite_tables, tables
from tournaments.analysis.breakdown import ALL
from tournaments.analysis.tables import Report

WIDTH = 6.5
"""The figure's width in inches, which is that of the text on a letter page."""
MOST_CONTESTANTS = 8
MOST_GAMES = 24
_LONGEST_NAME = 32
_LONGEST_LINE = 90
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
"""Okabe and Ito's palette, whose colours colour-blind readers can tell apart."""
_LEVELS = {"reference": ("Reference bot", "|"), "strongest": ("Strongest level", "x")}
_STYLE: Any = {
    "font.family": ["sans-serif", "Noto Sans CJK JP"],  # It has Chinese and Korean too.
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "pdf.fonttype": 42,
}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_drawing = threading.Lock()
"""A lock that lets one figure be drawn at a time, since Matplotlib's settings are global."""

font_manager.fontManager.addfont(str(FONT_PATH))


def draw(report: Report, form: str) -> bytes:
    """Return the report's figure as a file, whose `form` is `svg`, `pdf` or `png`."""
    file = io.BytesIO()
    with _drawing, mpl.rc_context(_STYLE), warnings.catch_warnings():
        if form == "svg":  # Its text stays text, which the viewer's own fonts draw.
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = _figure(report)
        if _needs_the_second_font(figure):
            mpl.rcParams["pdf.fonttype"] = 3  # As Type 42, its OpenType outlines are malformed.
        figure.savefig(file, format=form, dpi=300, metadata=_NO_DATE.get(form))
    return file.getvalue()


def _needs_the_second_font(figure: Figure) -> bool:
    first = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    written = "".join(text.get_text() for text in figure.findobj(Text)).replace("\n", "")
    return not all(first.get_char_index(ord(character)) for character in written)


def _figure(report: Report) -> Figure:
    rows = [row for row in tables.shown_rows(report) if row["role"] == ALL]
    overall = [row for row in rows if row["game"] == ALL]
    names = [row["name"] for row in overall][:MOST_CONTESTANTS]
    games = sorted({row["game"] for row in rows} - {ALL})
    groups = games if len(games) == 1 else [ALL, *games[:MOST_GAMES]]
    looks = {
        name: {"color": colour, "marker": marker}
        for name, colour, marker in zip(names, _COLOURS, cycle("osD^v<>P"), strict=False)
    }
    ratings = _ratings(report)
    priced = [row for row in overall if row["name"] in looks and row["cost"] is not None]
    heights = {"ratings": 0.8 + 0.2 * len(ratings)} if ratings else {}
    heights["scores"] = 0.9 + len(groups) * (0.1 + 0.12 * len(names))
    if len(priced) > 1 and any(row["cost"] for row in priced):
        heights["costs"] = 2.2
    notice = textwrap.wrap(tables.caveats(report), _LONGEST_LINE)
    height = sum(heights.values()) + 0.4 + 0.15 * len(notice)
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    if notice:
        figure.supxlabel("\n".join(notice), fontsize=8, fontweight="bold")
    axes = figure.subplot_mosaic([[key] for key in heights], height_ratios=[*heights.values()])
    marks = _draw_scores(axes["scores"], rows, groups, looks)
    if ratings and report.get("evaluated"):  # Its score is the rating.
        axes["scores"].set_title("Share of the points, with 95% intervals")
    if len(overall) > len(names) or len(games) > MOST_GAMES:
        shown = f"{len(names)} of {len(overall)} contestants"
        shown += f", {min(len(games), MOST_GAMES)} of {len(games)} games"
        axes["scores"].set_title(shown, loc="right")
    if ratings:
        _draw_ratings(axes["ratings"], ratings, looks, tables.elo_unit(report))
    if "costs" in axes:
        _draw_costs(axes["costs"], priced, looks)
    if marks:
        labels = [f" {_short(name)}" for name in names]  # A leading _ would hide a label.
        figure.legend(marks, labels, loc="outside upper center", ncols=3, frameon=False)
    return figure


def _ratings(report: Report) -> list[dict[str, Any]]:
    if by_game := report.get("game_ratings"):
        overall = {"name": "Overall", **report["score"], **report.get("levels", {})}
        return [overall, *({"name": suite_tables.game_of(row), **row} for row in by_game)]
    return tables.elo_ratings(report)


def _draw_scores(
    axes: Axes, rows: list[dict[str, Any]], groups: Sequence[str], looks: dict[str, Any]
) -> list[Any]:
    marks = {}
    for row in rows:
        if row["name"] in looks and row["game"] in groups:
            offset = (list(looks).index(row["name"]) - (len(looks) - 1) / 2) * 0.7 / len(looks)
            place, bounds = groups.index(row["game"]) + offset, (row["low"], row["high"])
            marks[row["name"]] = _mark(axes, place, row["score"], *bounds, looks[row["name"]])
    _label_rows(axes, ["Overall" if game == ALL else game_title(game) for game in groups])
    axes.set(xlim=(-0.02, 1.02), title="Score, with 95% intervals")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return [marks[name] for name in looks]


def _draw_ratings(
    axes: Axes, ratings: list[dict[str, Any]], looks: dict[str, Any], unit: str
) -> None:
    """Draw the ratings. One that is only a bound is an arrow, which points off the scale."""
    for place, row in enumerate(ratings):
        look = {"color": _COLOURS[0], "marker": "o"}
        look = look if "reference" in row else looks.get(row["name"], look)
        if None in (row["low"], row["high"]):
            look = look | {"marker": "<" if row["low"] is None else ">"}
        low, value, high = cells.drawn(row)
        _mark(axes, place, value, low, high, look)
    for name, (label, marker) in _LEVELS.items():
        if levels := [(row[name], place) for place, row in enumerate(ratings) if name in row]:
            elos, places = zip(*levels, strict=True)
            axes.plot(elos, places, marker, color="0.45", markersize=5, label=label)
    if "reference" in ratings[0]:
        axes.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 0.98), ncols=2)
    _label_rows(axes, [_short(row["name"]) for row in ratings])
    axes.set(title="Rating, with 95% intervals", xlabel=unit)


def _draw_costs(axes: Axes, rows: list[dict[str, Any]], looks: dict[str, Any]) -> None:
    for row in rows:
        cost, look = row["cost"] / row["matches"], looks[row["name"]]
        axes.vlines(cost, row["low"], row["high"], color=look["color"], linewidth=1.2)
        axes.plot(cost, row["score"], markersize=4.5, **look)
    axes.set(title="Score against cost", xlabel="USD a match", ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="0.9")


def _mark(axes: Axes, place: float, value: float, low: float, high: float, look: Any) -> Any:
    axes.hlines(place, low, high, color=look["color"], linewidth=1.2)
    return axes.plot(value, place, markersize=4.5, linestyle="", **look)[0]


def _label_rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="0.9")
    for place in range(1, len(labels)):
        axes.axhline(place - 0.5, color="0.95", linewidth=0.6, zorder=0)


def _short(name: str) -> str:
    """Shorten a name to fit a label. A Chinese or Japanese character is as wide as two letters."""
    ends = list(accumulate(1 + (unicodedata.east_asian_width(each) in "WF") for each in name))
    if max(ends, default=0) <= _LONGEST_NAME:
        return name
    return f"{name[: sum(end < _LONGEST_NAME for end in ends)]}…"
