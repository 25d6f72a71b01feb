from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from arena_site.management.commands import race
from arena_site.management.run_command import fail_if_incomplete
from arena_site.operations.preparation import prepare_database
from tournaments.analysis import reports
from tournaments.config.profiles import Profile
from tournaments.models import Run, RunKind
from tournaments.playing import versions


class Command(race.Command):
    help = "Play a profile's contestants over several rounds, and say which is better, if any is."
    kind = RunKind.RANK

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--pool",
            type=int,
            nargs="+",
            metavar="RUN",
            help="play nothing: rate these runs together",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["pool"]:
            super().handle(*args, **options)
            return
        prepare_database()
        runs = Run.objects.filter(kind=self.kind).in_bulk(options["pool"])
        if missing := set(options["pool"]) - set(runs):
            raise CommandError(f"This data folder has no rank run {min(missing)}.")
        first, *others = (runs[run].terms for run in sorted(runs))
        if any(_terms(other) != _terms(first) for other in others):
            raise CommandError("Those runs differ in their games, turns or profiles.")
        if changed := versions.differing(list(runs.values()), first):
            raise CommandError(f"Those runs had different versions of {', '.join(changed)}.")
        for run in runs.values():
            reports.brought_up_to_date(run)
        self.show(reports.pooled(list(runs.values()), first), options)
        for run in runs.values():
            fail_if_incomplete(run)


def _terms(profile: Profile) -> object:
    contestants = {contestant.name: contestant.fingerprint for contestant in profile.profiles}
    fillers = [filler.fingerprint for filler in profile.fillers]
    return contestants, set(profile.game_ids), profile.turns, fillers, profile.lineup
