from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from arena_site.management.run_command import RunCommand, prepare
from tournaments import forks
from tournaments.config import profiles
from tournaments.definitions import Definition
from tournaments.models import Run, RunKind

IDS_SHOWN = 20


class Command(RunCommand):
    help = "Play on from a move of an ended match, unrated, as many times as you like."
    kind = RunKind.FORK

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("match", nargs="?", type=int, help="its id")
        parser.add_argument("--after", type=int, metavar="N", help="the last move to keep, or 0")
        parser.add_argument("--times", type=int, default=1, metavar="K")
        parser.add_argument(
            "--seat",
            action="append",
            default=[],
            metavar="S=WHO",
            help="a bot such as random or level-3, a model of this site, a contestant, or an agent "
            "as module:name. Name a seat twice to compare two. Other seats get the best bot",
        )
        parser.add_argument(
            "--profile", type=Path, metavar="FILE", help="whose contestants to name"
        )
        parser.add_argument("--private", action="store_true", help="even if the match is public")
        super().add_arguments(parser)

    def definition(self, options: dict[str, Any]) -> Definition:
        if options["match"] is None or options["after"] is None:
            raise CommandError("Give a match and --after N, or --resume.")
        seats = [_seat(text) for text in options["seat"]]
        known = profiles.load(options["profile"]).cast if options["profile"] else ()
        prepare()
        position = options["match"], options["after"], options["times"]
        return forks.definition(
            *position, seats, known, private=options["private"], seed=options["seed"]
        )

    def outcome(self, run: Run) -> dict[str, Any]:
        ids = sorted(run.fixtures.exclude(match=None).values_list("match", flat=True))
        return super().outcome(run) | {
            "parent": run.setting["parent"],
            "after": run.setting["after"],
            "matches": ids,
        }

    def show(self, report: dict[str, Any], options: dict[str, Any]) -> None:
        super().show(report, options)
        if not options["json"]:
            more = " ..." * (len(report["matches"]) > IDS_SHOWN)
            self.stdout.write(
                f"\nMatches: {' '.join(map(str, report['matches'][:IDS_SHOWN]))}{more}"
            )


def _seat(text: str) -> tuple[int, str]:
    seat, _, who = (part.strip() for part in text.partition("="))
    if not (seat.isdecimal() and len(seat) < 4 and who and who.isprintable()):
        raise CommandError("--seat takes a seat's number and who plays it, as in --seat 0=random.")
    return int(seat), who
