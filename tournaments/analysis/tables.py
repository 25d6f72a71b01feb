"""A report as titled tables of text, which every format and the run's page lay out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from arena_games.catalog import game_title
from tournaments.analysis.breakdown import ALL

Report = Mapping[str, Any]

_SCORE_NOTE = (
    "A win scores 1 and a draw a half, and a solo game scores its reward. Games weigh the same. "
    "Intervals are 95%, with each deal as one trial."
)


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    headings: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many of the first columns hold words. The rest hold numbers."""
    note: str = ""


def usd(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}"


def headline(report: Report) -> str:
    """A suite's score or a ranking's verdict, if there is one."""
    if not (score := report.get("score")):
        return str(report.get("verdict", ""))
    form = ".0%" if score["unit"] == "share" else "z.0f"
    line = f"Score: {score['value']:{form}} ({interval(score, form)}), {score['meaning']}."
    if "at_most" in score:
        line += f" Had it won its unfinished matches, it would be {score['at_most']:{form}}."
    return line


def incompleteness(report: Report) -> str:
    """Return what every format says of a run that has not finished, and otherwise nothing."""
    if report.get("status", "finished") == "finished":
        return ""
    if not (progress := report.get("progress")):
        return "This run is incomplete."
    finished, scheduled = progress["finished"], progress["scheduled"]
    text = f"This run is incomplete: {finished:,} of {scheduled:,} matches have a result."
    if unfinished := progress["unfinished"]:
        loser = "" if report.get("evaluated") else " by whoever held them up"
        text += (
            f" The unfinished matches of deals that were begun, {unfinished:,} in all, count as "
            f"lost{loser}. The intervals allow for any outcome of them."
        )
    return text


def known_deals(report: Report) -> str:
    """Return what every format says of a run that played another's deals, and otherwise nothing."""
    if not (earlier := report.get("deals_of")):
        return ""
    return f"It played the deals of run {earlier}, which could be known beforehand."


def caveats(report: Report) -> str:
    return " ".join(filter(None, [incompleteness(report), known_deals(report)]))


def seed_line(report: Report) -> str:
    return "" if report.get("seed") is None else f"Seed: {report['seed']}."


def crash_heading(crash: Mapping[str, Any]) -> str:
    first, *others = crash["matches"]
    more = f" and {len(others)} more" if others else ""
    return f"{crash['name']} failed in match {first}{more}:"


def interval(row: Mapping[str, float], form: str) -> str:
    return f"{row['low']:{form}} to {row['high']:{form}}"


def of_report(report: Report) -> list[Table]:
    return [table for table in _tables(report) if table.rows]


def shown_rows(report: Report) -> list[dict[str, Any]]:
    """Of the breakdown. A suite is about its first contestant, whom its opponents mirror."""
    subject = report.get("evaluated")
    return [row for row in report.get("breakdown", ()) if subject in (None, row["name"])]


def _tables(report: Report) -> Iterator[Table]:
    rows = shown_rows(report)
    overall = [row for row in rows if row["game"] == ALL]
    by_game = sorted((row for row in rows if row["game"] != ALL), key=lambda row: row["game"])
    by_role = sorted(
        (row for row in by_game if row["role"] != ALL), key=lambda row: (row["game"], row["role"])
    )
    # A suite has one score, so its shares of the points go by another name. It has one player too.
    share, who = ("Points", []) if report.get("evaluated") else ("Score", ["name"])
    yield _scores("overall", "Overall", overall, ["name"], share, _SCORE_NOTE)
    yield Table(
        "ratings",
        "Ratings",
        ["Player", "Rating", "95% interval"],
        [
            [r["name"], f"{r['rating']:+z.2f}", interval(r, "+z.2f")]
            for r in report.get("ratings", ())
        ],
        note="Bradley-Terry, in natural-log units.",
    )
    yield Table(
        "game_ratings",
        "Rating by game",
        ["Game", "Rating", "95% interval", "Reference bot"],
        [
            [game_title(row["game"]), str(row["value"]), interval(row, "d"), str(row["reference"])]
            for row in report.get("game_ratings", ())
        ],
        note="Elo points above the random bot.",
    )
    if len({row["game"] for row in by_game}) > 1:
        yield _scores(
            "games", "By game", [r for r in by_game if r["role"] == ALL], ["game", *who], share
        )
    yield _scores("roles", "By role", by_role, ["game", "role", *who], share)
    yield Table(
        "invalid",
        "Invalid moves",
        ["Player", "Kind", "Example", "Why", "Match", "Moves"],
        [
            [
                *(row["name"], row["kind"].replace("_", " ")),
                " ".join(row["example"]["reply"].split()) or "(empty)",
                *(row["example"]["why"], str(row["example"]["match_id"]), str(row["count"])),
            ]
            for row in report.get("invalid_kinds", ())
        ],
        labels=4,
    )


def _scores(
    key: str, title: str, rows: list[dict[str, Any]], labels: list[str], share: str, note: str = ""
) -> Table:
    """A column that would say nothing in any row is left out."""
    columns = {
        share: [f"{row['score']:.0%}" for row in rows],
        "95% interval": [interval(row, ".0%") for row in rows],
        "Matches": [f"{row['matches']:,}" for row in rows],
        "Invalid": [_rate(row["invalid_moves"], row["turns"]) for row in rows],
    }
    if any(row.get("unfinished") for row in rows):
        columns["Unfinished"] = [f"{row['unfinished']:,}" for row in rows]
    if any(row["reviewed_moves"] for row in rows):
        columns["Blunders"] = [_rate(row["blunders"], row["reviewed_moves"]) for row in rows]
    if any(row["forfeits"] for row in rows):
        columns["Crashes"] = [str(row["forfeits"]) for row in rows]
    if any(row["cost"] for row in rows):
        columns["Cost"] = [usd(row["cost"]) for row in rows]
    words = [[game_title(row[n]) if n == "game" else row[n] for n in labels] for row in rows]
    headings = [{"name": "Player"}.get(label, label.title()) for label in labels]
    cells = [[*label, *numbers] for label, *numbers in zip(words, *columns.values(), strict=True)]
    return Table(key, title, [*headings, *columns], cells, len(labels), note)


def _rate(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"
