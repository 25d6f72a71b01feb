import os
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from arena_site.operations.preparation import prepare_database
from leaderboard.models import Outcome
from matches.records import exports
from matches.records.selection import FilterError, Selection

EXPORTS = {"results": exports.results_csv, "transcripts": exports.transcripts_jsonl}
FILTERS = ("game", "player", "opponent", "outcome", "since", "until")


class Command(BaseCommand):
    help = "Write the results (CSV) or transcripts (JSON lines) of ended public matches."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", nargs="?", choices=list(EXPORTS), default="results")
        parser.add_argument("--output", metavar="FILE", help="instead of standard output")
        parser.add_argument("--game", help="an id, a family name or a number")
        parser.add_argument("--player", help="a slug or a name")
        parser.add_argument("--opponent", help="a slug or a name, on another side")
        parser.add_argument("--outcome", choices=Outcome.values, help="that player's")
        parser.add_argument("--since", metavar="DATE", help="ended on or after this, in UTC")
        parser.add_argument("--until", metavar="DATE", help="ended on or before this, in UTC")

    def handle(self, *args: Any, what: str, output: str | None, **options: Any) -> None:
        prepare_database()
        try:
            selection = Selection.read(**{name: options[name] for name in FILTERS})
            with open(output, "wb") if output else nullcontext(sys.stdout.buffer) as file:
                file.writelines(EXPORTS[what](selection))
                file.flush()
        except FilterError as error:
            raise CommandError(error) from None
        except DatabaseError as error:
            cause = " ".join(str(error).split())
            raise CommandError(f"The export is incomplete. The database failed: {cause}") from None
        except OSError as error:
            if not output:  # Or Python would try what is left again on exit, and complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):  # As after `| head`, which is no fault.
                target = output or "standard output"
                raise CommandError(f"Cannot write to {target}: {error.strerror}.") from None
