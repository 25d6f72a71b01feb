"""A table of text, and how a figure is written in one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    headings: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many of the first columns hold words. The rest hold numbers."""
    note: str = ""
    links: Sequence[str] = ()
    """For each row, the path on the site to which its first cell leads."""

    @property
    def linked_rows(self) -> list[tuple[str, list[str]]]:
        return list(zip(self.links or [""] * len(self.rows), self.rows, strict=True))


def usd(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}"


def rate(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def interval(row: Mapping[str, Any], form: str) -> str:
    return f"{row['low']:{form}} to {row['high']:{form}}"


def value_and_interval(row: Mapping[str, Any], form: str) -> tuple[str, str]:
    """Return an estimate and its interval. One that is only a bound is shown as that, alone."""
    match row["low"], row["high"]:
        case None, None:
            return "unknown", ""
        case None, high:
            return f"at most {high:{form}}", ""
        case low, None:
            return f"at least {low:{form}}", ""
    return f"{row['value']:{form}}", interval(row, form)


def in_short(row: Mapping[str, Any], form: str) -> str:
    value, ends = value_and_interval(row, form)
    return f"{value} ({ends})" if ends else value


def drawn(row: Mapping[str, Any]) -> tuple[float, float, float]:
    """Return an estimate's low end, value and high end. A bound's bar ends where the scale does."""
    low, high = (row["value"] if row[end] is None else row[end] for end in ("low", "high"))
    return low, row["value"], high
