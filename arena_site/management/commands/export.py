import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, get_args

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from arena_lib import site_address
from arena_site.management.run_command import fail_if_incomplete
from arena_site.operations.preparation import prepare_database
from leaderboard.models import Outcome
from matches.models import Match, Matches
from matches.pages import game_files
from matches.records import exports, sft
from matches.records.private_prompts import Audience
from matches.records.selection import RATED, FilterError, Selection
from tournaments.analysis import exporting, reports

FORMS = {
    "results": "CSV, a row for each seat",
    "transcripts": "JSON lines, one for each match",
    "sft": "JSON lines, one for each turn of a model",
    "dataset": "a folder of Parquet files, with a card",
    "pgn": "the matches of games that have this format",
}
FILTERS = ("game", "player", "opponent", "outcome", "since", "until", "rated")


class Command(BaseCommand):
    help = "Write ended matches: the public ones, or those of one run."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        forms = "; ".join(f"{name}: {what}" for name, what in FORMS.items())
        parser.add_argument("what", nargs="?", choices=list(FORMS), default="results", help=forms)
        parser.add_argument("--output", metavar="FILE", help="instead of standard output")
        parser.add_argument("--run", type=int, help="this run's matches, published or not")
        parser.add_argument("--game", help="an id, a family name or a number")
        parser.add_argument("--player", help="a slug or a name, or with --run a contestant's name")
        parser.add_argument("--opponent", help="the same, on another side")
        parser.add_argument("--outcome", choices=Outcome.values, help="that player's")
        parser.add_argument("--since", metavar="DATE", help="ended on or after this, in UTC")
        parser.add_argument("--until", metavar="DATE", help="ended on or before this, in UTC")
        parser.add_argument(
            "--rated", choices=list(RATED), help="default: true for the public results, else any"
        )
        parser.add_argument(
            "--moves", choices=get_args(sft.Validity), help="for sft: which to keep. Default: valid"
        )
        parser.add_argument(
            "--layout",
            choices=get_args(sft.Layout),
            help="for sft: prompt and completion, one list of messages, or both. Default: both",
        )
        parser.add_argument(
            "--private-prompts",
            action="store_true",
            help="include the system prompts and templates that owners have not published",
        )

    def handle(self, *args: Any, what: str, output: str | None, **options: Any) -> None:
        if what == "dataset" and not output:
            raise CommandError("A data set is a folder. Name it with --output.")
        if what == "results" and options["run"] is None:
            options["rated"] = options["rated"] or "true"
        for name in ("moves", "layout"):
            if options[name] and what != "sft":
                raise CommandError(f"--{name} is only for sft. Other exports hold whole matches.")
        prepare_database()
        try:
            self._write(what, output, options)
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
        if options["run"] is not None:
            reports.brought_up_to_date(run := exporting.find_run(options["run"]))
            fail_if_incomplete(run)

    def _write(self, what: str, output: str | None, options: dict[str, Any]) -> None:
        # An example is one seat's turn, so its outcome needs no player.
        selection, among = _selected(options | {"outcome": None} if what == "sft" else options)
        if period := selection.period_in_words():
            self._say(period)
        audience = _audience(what, options)
        if what == "dataset":
            from matches.records import parquet  # DuckDB is slow to import.

            folder = Path(str(output))
            transcripts = exports.transcripts_of(selection, among, audience)
            if (first := next(transcripts, None)) is None:
                hint = "" if options["run"] is not None else " For a run's matches, add --run."
                raise CommandError(f"No ended match was selected, so there is no data set.{hint}")
            rows = parquet.write(chain([first], transcripts), folder, _source(options))
            self._say(f"Wrote {rows['matches']:,} matches and {rows['turns']:,} turns to {folder}.")
            return
        with open(output, "wb") if output else nullcontext(sys.stdout.buffer) as file:
            file.writelines(self._chunks(what, selection, among, audience, options))
            file.flush()

    def _chunks(
        self,
        what: str,
        selection: Selection,
        among: Matches,
        audience: Audience,
        options: dict[str, Any],
    ) -> Iterator[bytes]:
        if what == "results":
            yield from exports.results_csv(selection, among)
        elif what == "transcripts":
            yield from exports.transcripts_jsonl(selection, among, audience=audience)
        elif what == "pgn":
            yield from game_files.export(selection, among, what, site_address.known())
        else:
            slugs = exporting.slugs_of(selection.player) if selection.player else ()
            examples = sft.Examples(
                slugs, options["outcome"], options["moves"] or "valid", options["layout"] or "both"
            )
            transcripts = exports.transcripts_of(selection, among, audience)
            yield from exports.json_lines(examples.of(transcripts))
            self._say(f"Wrote {examples.counts['written']:,} examples.")
            if left_out := examples.counts["unprompted"]:
                self._say(
                    f"Left out {left_out:,} turns of bots, people and remote models, for which no "
                    "prompt is stored. `arena export dataset` has what they observed."
                )
            if left_out := examples.counts["private"]:
                self._say(f"Left out {left_out:,} turns whose prompts their owners keep private.")
            if left_out := examples.counts["after_invalid"]:
                self._say(
                    f"Left out {left_out:,} turns whose chat holds an earlier invalid reply, which "
                    "a trainer would learn from `messages`. --layout prompt-completion keeps them."
                )

    def _say(self, text: str) -> None:
        print(text, file=sys.stderr)


def _audience(what: str, options: dict[str, Any]) -> Audience:
    """Return whom the export is for, which decides the private prompts that it includes.

    Training examples and a run's matches are for the operator. The rest is made to be shared.
    """
    is_for_operator = what == "sft" or options["run"] is not None
    return Audience(is_admin=options["private_prompts"], owns_the_house=is_for_operator)


def _selected(options: dict[str, Any]) -> tuple[Selection, Matches]:
    asked = {name: options[name] for name in FILTERS}
    if options["run"] is None:
        return Selection.read(**asked), Match.objects.public()
    run = exporting.find_run(options["run"])
    return exporting.selection_in(run, **asked), exporting.matches_of(run)


def _source(options: dict[str, Any]) -> str:
    run = options["run"]
    whose = "The public matches of an Arena site" if run is None else f"The matches of run {run}"
    filters = ", ".join(f"{name} {options[name]}" for name in FILTERS if options[name])
    return f"{whose} ({filters})" if filters else whose
