"""A run's report for a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from tournaments.analysis import comparing, suite_tables, tables
from tournaments.analysis.cells import interval, usd
from tournaments.analysis.tables import Report

__all__ = ["comparison_text", "report_text", "usd"]


def report_text(report: Report) -> str:
    """Return the report as text for a terminal.

    Control characters are removed, so that a reply or a traceback cannot send it a command.
    """
    return _printable_text(_sections(report))


def comparison_text(comparison: Report) -> str:
    table = comparing.table(comparison)
    return _printable_text(
        [
            *("\n".join(comparing.sides(comparison)), _columns(table.headings, table.rows)),
            *(table.note, *comparison["notes"], comparison["verdict"]),
        ]
    )


def _printable_text(sections: Iterable[str]) -> str:
    text = "\n\n".join(filter(None, sections))
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


def _sections(report: Report) -> Iterator[str]:
    by_key = {table.key: table for table in tables.of_report(report)}
    roles, is_a_suite = by_key.get("roles"), "play" in report
    if is_a_suite and report["score"]:
        figures = suite_tables.summary(report).items()
        yield "\n".join([tables.headline(report), *(f"{name}: {each}" for name, each in figures)])
    if roles and "scores" not in report:
        yield _columns(by_key["overall"].headings, by_key["overall"].rows)
    elif "table" in report and not (roles or is_a_suite):
        # In solo games, the score is the mean reward.
        yield _columns(
            ["Contestant", "Score", "Matches", "Turns", "Invalid", "Cost", ""],
            [
                [
                    f"{place}. {row['name']}",
                    "-" if row["score"] is None else f"{row['score']:.3f}",
                    *(str(row[count]) for count in ("matches", "turns", "invalid_moves")),
                    usd(row["cost"]),
                    row["summary"],
                ]
                for place, row in enumerate(report["table"], 1)
            ],
        )
    if roles and (named := [row for row in roles.rows if not row[1].startswith("Seat ")]):
        yield _columns(roles.headings, named, roles.labels)
    if "ratings" in report:
        names = report["names"]
        wins = [
            [
                name,
                *(
                    "-" if other == name else f"{won:g}"
                    for other, won in zip(names, row, strict=True)
                ),
            ]
            for name, row in zip(names, report["wins"], strict=True)
        ]
        yield _columns(["Wins against", *names], wins)
    if table := by_key.get("ratings") or by_key.get("game_ratings") or by_key.get("positions"):
        yield f"{_columns(table.headings, table.rows)}\n{table.note}".rstrip()
    elif report.get("scores"):
        scores = [
            [row["game"], f"{row['score']:.0%}", interval(row, ".0%"), str(row["matches"])]
            for row in report["scores"]
        ]
        yield _columns(["Game", "Score", "95% interval", "Matches"], scores)
        if repeats := report["scores"][-1].get("repeated_pairs"):
            yield f"{repeats} pairs of matches repeated an earlier pair, and narrow no interval."
    for table in filter(None, map(by_key.get, ("skill_ratings", "play", "blunders"))):
        yield f"{table.title}\n{_columns(table.headings, table.rows, table.labels)}"
    yield from _faults(report)
    yield tables.seed_line(report)
    yield tables.known_deals(report)
    yield "\n".join(tables.notes(report))
    yield tables.incompleteness(report)
    yield tables.headline(report)


def _faults(report: Report) -> Iterator[str]:
    lines = (
        [] if report.get("error_rate") is None else [f"Invalid moves: {report['error_rate']:.1%}"]
    )
    for row in report.get("invalid_kinds", ()):
        example, kind = row["example"], row["kind"].replace("_", " ")
        lines += [
            f"{row['name']}: {row['count']} {kind}, as in match {example['match_id']}",
            f"  It replied: {example['reply']!r}",
            f"  It was told: {example['why']}",
        ]
    yield "\n".join(lines)
    for crash in report.get("crashes", ()):
        yield f"{tables.crash_heading(crash)}\n{crash['traceback']}"
    yield from report.get("problems", ())


def _columns(headings: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if at >= labels and headings[at] else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in (headings, *rows)
    )
