from argparse import ArgumentParser
from collections import Counter
from itertools import chain
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db.models import QuerySet

from arena_lib.threads import OUTAGES
from arena_site.operations.preparation import prepare_database
from matches.actions import verification
from matches.models import Match
from matches.records.selection import FilterError, Selection

MATCHES_A_BATCH = 200


class Command(BaseCommand):
    help = "Replay ended matches, and report each that differs from its record."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs="*", type=int, metavar="MATCH", help="default: all")
        parser.add_argument("--game", help="an id, a family name or a number")
        parser.add_argument("--since", metavar="DATE", help="ended on or after this, in UTC")

    def handle(self, *args: Any, ids: list[int], **options: Any) -> None:
        prepare_database()
        try:
            selection = Selection.read(game=options["game"], since=options["since"])
            if period := selection.period_in_words():
                self.stderr.write(period, style_func=str)
            differing = self._verify(selection, _matches(ids))
        except FilterError as error:
            raise CommandError(error) from None
        except OUTAGES as error:
            raise CommandError(f"Verifying stopped: {' '.join(str(error).split())}") from None
        if differing:
            raise SystemExit(1)

    def _verify(self, selection: Selection, matches: QuerySet[Match]) -> int:
        same = differing = 0
        skipped: Counter[str] = Counter()
        for match in chain.from_iterable(selection.batches(matches, MATCHES_A_BATCH)):
            if why := verification.why_skipped(match):
                skipped[why] += 1
            elif not (difference := verification.difference(match)):
                same += 1
            elif match.has_other_rules:
                skipped["the rules changed"] += 1
            else:
                differing += 1
                self.stdout.write(f"{match}: {difference}")
        causes = ", ".join(f"{why}: {count}" for why, count in sorted(skipped.items()))
        summary = f"{same} verified, {differing} differ, {skipped.total()} skipped"
        self.stdout.write(f"{summary} ({causes})." if causes else f"{summary}.")
        return differing


def _matches(ids: list[int]) -> QuerySet[Match]:
    for match_id in ids:
        if not Match.objects.filter(pk=match_id).exists():
            raise CommandError(f"There is no match {match_id}.")
    return Match.objects.filter(pk__in=ids) if ids else Match.objects.filter(ended_at__isnull=False)
