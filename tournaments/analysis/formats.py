"""The files that a run's report can be, for `arena report` and for its page."""

import json
from typing import Any

from tournaments import deal_secrecy
from tournaments.analysis import documents, reports
from tournaments.analysis.tables import Report
from tournaments.models import Run

CONTENT_TYPES = {
    "md": "text/markdown; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "latex": "application/x-tex; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "png": "image/png",
}
FIGURES = ("svg", "pdf", "png")


def about(run: Run) -> dict[str, Any]:
    """Return what every report begins with. The seed is None until the run has finished."""
    facts = {"run": run.pk, "label": run.label, "status": run.status, "cost": run.cost}
    return facts | {"seed": deal_secrecy.shown_seed(run), "deals_of": run.setting.get("deals_of")}


def whole_report(run: Run) -> dict[str, Any]:
    report = reports.brought_up_to_date(run)  # First, since it may correct the status.
    return about(run) | {"breakdown": []} | report


def render(report: Report, form: str) -> bytes:
    if form in FIGURES:
        from tournaments.analysis import figures  # Matplotlib is slow to import.

        return figures.draw(report, form)
    if form == "json":
        return json.dumps(report, indent=1).encode() + b"\n"
    write = {"md": documents.markdown, "csv": documents.csv, "latex": documents.latex}[form]
    return write(report).encode(errors="replace")
