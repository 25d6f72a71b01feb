"""A report as titled tables of text, which every format and the run's page lay out."""

from collections.abc import Iterator, Mapping
from typing import Any

from arena_games.catalog import game_title
from arena_games.yardstick.rating import ELO
from tournaments.analysis import suite_tables
from tournaments.analysis.breakdown import ALL
from tournaments.analysis.cells import Table, in_short, interval, rate, usd

Report = Mapping[str, Any]

_SCORE_NOTE = (
    "A win scores 1 and a draw a half, and a solo game scores its reward. Games weigh the same. "
    "Intervals are 95%, with each deal as one trial."
)


def headline(report: Report) -> str:
    """Return the sentence with a suite's score or a ranking's verdict, or "" if there is none."""
    if not (score := report.get("score")):
        return str(report.get("verdict", ""))
    form = ".0%" if score["unit"] == "share" else "z.0f"
    line = f"Score: {in_short(score, form)}, {score['meaning']}."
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


def notes(report: Report) -> list[str]:
    """Return what limited a suite, such as a missing engine or its cap."""
    return list(report.get("notes", ()))


def caveats(report: Report) -> str:
    return " ".join(filter(None, [incompleteness(report), known_deals(report), *notes(report)]))


def seed_line(report: Report) -> str:
    return "" if report.get("seed") is None else f"Seed: {report['seed']}."


def crash_heading(crash: Mapping[str, Any]) -> str:
    first, *others = crash["matches"]
    more = f" and {len(others)} more" if others else ""
    return f"{crash['name']} failed in match {first}{more}:"


def elo_ratings(report: Report) -> list[dict[str, Any]]:
    """Return a ranking's ratings in Elo points. A report from 0.2.0 has them only as log-odds."""
    return [
        {"name": row["name"]}
        | row.get("elo", {"value": round(ELO * row["rating"])})
        | ({} if "elo" in row else {end: round(ELO * row[end]) for end in ("low", "high")})
        for row in report.get("ratings", ())
    ]


def elo_unit(report: Report) -> str:
    if report.get("evaluated") or report.get("elo_zero"):
        return "Elo points above the random bot"
    return "Elo points above the contestants' mean, since the random bot is not among them"


def of_report(report: Report) -> list[Table]:
    return [table for table in _tables(report) if table.rows]


def shown_rows(report: Report) -> list[dict[str, Any]]:
    """Return the breakdown's rows to show.

    A suite shows only its first contestant's, since its opponents' rows mirror those.
    """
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
    yield from suite_tables.of_report(report)
    yield Table(
        "ratings",
        "Ratings",
        ["Player", "Rating", "95% interval"],
        [
            [row["name"], str(row["value"]), "-" if is_the_zero else interval(row, "d")]
            for row in elo_ratings(report)
            for is_the_zero in [row["name"] == report.get("elo_zero")]
        ],
        note=f"{elo_unit(report)}.",
    )
    if report.get("kind") == "positions":
        by_game = by_role = []
    else:
        yield _scores("overall", "Overall", overall, ["name"], share, _SCORE_NOTE)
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
    """Return a table of scores, without any column that would say nothing in every row."""
    columns = {
        share: [f"{row['score']:.0%}" for row in rows],
        "95% interval": [interval(row, ".0%") for row in rows],
        "Matches": [f"{row['matches']:,}" for row in rows],
        "Invalid": [rate(row["invalid_moves"], row["turns"]) for row in rows],
    }
    if any(row.get("unfinished") for row in rows):
        columns["Unfinished"] = [f"{row['unfinished']:,}" for row in rows]
    if any(row["reviewed_moves"] for row in rows):
        columns["Blunders"] = [rate(row["blunders"], row["reviewed_moves"]) for row in rows]
    if share == "Score" and any(row.get("regret") for row in rows):  # A suite gives its own.
        columns["Regret"] = [rate(row["regret"], row["reviewed_moves"]) for row in rows]
    if any(row["forfeits"] for row in rows):
        columns["Crashes"] = [str(row["forfeits"]) for row in rows]
    if any(row["cost"] for row in rows):
        columns["Cost"] = [usd(row["cost"]) for row in rows]
    words = [[game_title(row[n]) if n == "game" else row[n] for n in labels] for row in rows]
    headings = [{"name": "Player"}.get(label, label.title()) for label in labels]
    cells = [[*label, *numbers] for label, *numbers in zip(words, *columns.values(), strict=True)]
    return Table(key, title, [*headings, *columns], cells, len(labels), note)
