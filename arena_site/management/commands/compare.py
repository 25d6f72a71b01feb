import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from arena_site.management.run_command import fail_if_incomplete
from arena_site.operations.preparation import prepare_database
from matches.records.selection import FilterError
from tournaments.analysis import comparing, exporting, printing, reports


class Command(BaseCommand):
    help = "Say whether two evaluations differ: the first one's score less the second's."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("runs", type=int, nargs=2, metavar="RUN")
        parser.add_argument("--json", action="store_true", help="print only JSON on stdout")

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        try:
            first, second = runs = [exporting.find_run(number) for number in options["runs"]]
            found = comparing.compare(first, second)
        except (FilterError, comparing.NotComparableError) as error:
            raise CommandError(error) from None
        self.stdout.write(json.dumps(found) if options["json"] else printing.comparison_text(found))
        for run in runs:
            reports.brought_up_to_date(run)  # A match may have been made void since.
            fail_if_incomplete(run)
