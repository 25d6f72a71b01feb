import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from arena_site.management.run_command import fail_if_incomplete
from arena_site.operations.preparation import prepare_database
from matches.records.selection import FilterError
from matches.reviews import working
from tournaments.analysis import exporting, formats, reports
from tournaments.models import Run, RunStatus
from tournaments.records import manifests


class Command(BaseCommand):
    help = "Write a run's results: overall, by game and by role, with intervals, errors and costs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", type=int)
        parser.add_argument(
            "--format",
            choices=list(formats.CONTENT_TYPES),
            help="svg, pdf and png are its figure (default: by the output's name, or md)",
        )
        parser.add_argument(
            "--output", type=Path, metavar="FILE", help="instead of standard output"
        )
        parser.add_argument(
            "--no-review", action="store_true", help="do not wait for moves to be judged"
        )

    def handle(self, *args: Any, output: Path | None, **options: Any) -> None:
        extension = output.suffix[1:].lower().replace("tex", "latex") if output else ""
        form = options["format"] or (extension if extension in formats.CONTENT_TYPES else "md")
        if form in ("pdf", "png") and not output and sys.stdout.isatty():
            raise CommandError(f"A {form} is no text. Name a file with --output.")
        prepare_database()
        try:
            run = exporting.find_run(options["run"])
        except FilterError as error:
            raise CommandError(error) from None
        if not options["no_review"] and form not in formats.FIGURES:
            _review(run)
        if run.status == RunStatus.RUNNING:  # It may have been killed, with a stale report.
            run.report = reports.report(run, run.terms)
        report = formats.whole_report(run)
        if form == "json":
            report["manifest"] = manifests.of_run(run)
        content = formats.render(report, form)
        try:
            if output:
                output.write_bytes(content)
            else:
                sys.stdout.buffer.write(content)
                sys.stdout.buffer.flush()
        except BrokenPipeError:
            sys.stdout = sys.stderr  # As after `| head`, which is no fault.
        except OSError as error:
            raise CommandError(
                f"Cannot write to {output or 'standard output'}: {error.strerror}."
            ) from None
        fail_if_incomplete(run)


def _review(run: Run) -> None:
    if waiting := list(working.unreviewed(exporting.matches_of(run), with_failed=True)):
        for match in tqdm(waiting, "Judging moves", unit="match", disable=None):
            working.review(match)
