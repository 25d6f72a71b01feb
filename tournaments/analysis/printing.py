"""A run's report for a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any


def report_text(report: dict[str, Any]) -> str:
    return "\n\n".join(_sections(report))


def usd(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}"


def _sections(report: dict[str, Any]) -> Iterator[str]:
    if "table" in report:
        yield _columns(
            ["Variant", "Score", "Matches", "Turns", "Invalid", "Cost", ""],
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
        ratings = [
            [row["name"], f"{row['rating']:+.2f}", _interval(row, "+.2f")]
            for row in report["ratings"]
        ]
        yield _columns(["Variant", "Rating", "95% interval"], ratings)
        yield report["verdict"]
    if report.get("scores"):
        scores = [
            [row["game"], f"{row['score']:.0%}", _interval(row, ".0%"), str(row["matches"])]
            for row in report["scores"]
        ]
        yield _columns(["Game", "Score", "95% interval", "Matches"], scores)
        if repeats := report["scores"][-1].get("repeated_pairs"):
            yield f"{repeats} pairs of matches repeated an earlier pair, and narrow no interval."
        yield f"Invalid moves: {report['error_rate']:.1%}"
    yield from report.get("problems", ())


def _interval(row: dict[str, float], form: str) -> str:
    return f"{row['low']:{form}} to {row['high']:{form}}"


def _columns(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if at and headings[at] else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in (headings, *rows)
    )
