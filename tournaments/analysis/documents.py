"""A report as Markdown, CSV and LaTeX. Names and replies are escaped in each."""

import re
from collections.abc import Iterator

from arena_lib import latex as latex_text
from arena_lib import site_address
from arena_lib.markdown import as_text
from matches.records.exports import as_csv
from tournaments.analysis import suite_tables, tables
from tournaments.analysis.cells import Table, usd
from tournaments.analysis.tables import Report

CSV_COLUMNS = (
    *("name", "game", "role", "matches", "score", "low", "high", "turns", "invalid_moves"),
    *("reviewed_moves", "blunders", "forfeits", "cost", "prompt_tokens", "completion_tokens"),
)
_QUOTING = ("invalid", "blunders")
_RATING_COLUMNS = {"rating": "rating", "rating_low": "low", "rating_high": "high"}
_ELO_COLUMNS = {"elo": "value", "elo_low": "low", "elo_high": "high"}
_NEEDS_CJK = (
    "% Chinese and Japanese names need \\usepackage{CJKutf8} with pdfLaTeX, or\n"
    "% xeCJK or luatexja with a font that has them. Otherwise they are spelled in ASCII."
)


def markdown(report: Report) -> str:
    return "\n\n".join(filter(None, _markdown_blocks(report))) + "\n"


def csv(report: Report) -> str:
    """Return CSV with an unrounded row for each contestant, game and role.

    Each row ends with the run's status.
    """
    rated = {(row["name"], "all", "all"): row for row in report.get("ratings", ())}
    if (score := report.get("score")) and score["unit"] == "elo":
        for row in ({"game": "all"} | score, *report["game_ratings"]):
            rated[report["evaluated"], row["game"], "all"] = row | {"rating": row["value"]}
    in_elo = {row["name"]: row for row in tables.elo_ratings(report)}
    rows, status = [], "incomplete" if tables.incompleteness(report) else "finished"
    for row in report["breakdown"]:
        rating = rated.get((row["name"], row["game"], row["role"]), {})
        cells = [*(row[name] for name in CSV_COLUMNS), *map(rating.get, _RATING_COLUMNS.values())]
        elo = in_elo.get(row["name"], {}) if row["game"] == row["role"] == "all" else {}
        elo = rating if "value" in rating else elo
        cells += [*map(elo.get, _ELO_COLUMNS.values()), row.get("regret")]
        rows.append([*cells, report.get("deals_of"), row.get("unfinished", 0), status])
    headings = [*CSV_COLUMNS, *_RATING_COLUMNS, *_ELO_COLUMNS, "regret"]
    headings += ["deals_of", "unfinished", "status"]
    only_status = [*[None] * (len(headings) - 3), report.get("deals_of"), None, status]
    return as_csv([headings, *(rows or [only_status])]).decode()


def latex(report: Report) -> str:
    """Return the report's tables for the `booktabs` package, except those that quote replies."""
    shown = [table for table in tables.of_report(report) if table.key not in _QUOTING]
    body = "\n\n".join(_latex_table(table, report) for table in shown)
    body = body or latex_text.as_text(tables.caveats(report))
    head = ["% These tables need \\usepackage{booktabs}.", _NEEDS_CJK * latex_text.has_cjk(body)]
    return "\n".join(filter(None, [*head, latex_text.definitions(body)])) + f"\n\n{body}\n"


def _markdown_blocks(report: Report) -> Iterator[str]:
    yield f"# {as_text(report['label'])}"
    cost = usd(report["cost"])
    yield as_text(f"Run {report['run']}. Cost: {cost}. {tables.seed_line(report)}")
    if incomplete := tables.incompleteness(report):
        yield f"**{incomplete}**"
    yield tables.known_deals(report)
    yield from map(as_text, [*tables.notes(report), tables.headline(report)])
    figures = suite_tables.summary(report).items()
    yield "\n".join(f"- {name}: {as_text(figure)}" for name, figure in figures)
    for table in tables.of_report(report):
        sides = ["---" if n < table.labels else "---:" for n in range(len(table.headings))]
        lines = [table.headings, sides, *(_markdown_cells(*row) for row in table.linked_rows)]
        yield f"## {table.title}"
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
        yield as_text(table.note)
    if report.get("crashes") or report.get("problems"):
        yield "## Problems"
    yield "\n".join(f"- {as_text(problem)}" for problem in report.get("problems", ()))
    for crash in report.get("crashes", ()):
        yield as_text(tables.crash_heading(crash))
        yield "\n".join(f"    {line}" for line in crash["traceback"].splitlines())


def _markdown_cells(link: str, row: list[str]) -> list[str]:
    first, *others = map(as_text, row)
    return [f"[{first}]({site_address.known()}{link})" if link else first, *others]


def _latex_table(table: Table, report: Report) -> str:
    def text(cell: str) -> str:
        return re.sub(r"(?<![^ (])[-+](?=\d)", r"$\g<0>$", latex_text.as_text(cell))

    def line(cells: list[str]) -> str:
        return f"    {' & '.join(map(text, cells))} \\\\"

    headline = tables.headline(report) if table.key in ("overall", "positions") else ""
    caption = f"{table.title}. {tables.caveats(report)} {headline} {table.note}"
    return "\n".join(
        [
            r"\begin{table}[t]",
            r"  \centering\small",
            # The short one is for a list of tables, which is set before our definitions.
            rf"  \caption[{text(table.title)}]{{{text(caption)}}}",
            rf"  \label{{tab:run{report['run']}-{table.key.replace('_', '-')}}}",
            rf"  \begin{{tabular}}{{{('l' * table.labels).ljust(len(table.headings), 'r')}}}",
            *(r"    \toprule", line(table.headings), r"    \midrule"),
            *map(line, table.rows),
            *(r"    \bottomrule", r"  \end{tabular}", r"\end{table}"),
        ]
    )
