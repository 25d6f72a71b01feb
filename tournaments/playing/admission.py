"""Which of a run's fixtures may go on now: within its share, its limits and its stopping rule."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from django.db.models import Min, QuerySet

from agents.house import FILLER_POLICY
from agents.models import Kind, Player
from matches.actions import starting
from matches.matchmaking import forking
from matches.matchmaking.shares import OWNERS_SHARE
from matches.models import Match
from matches.runtime.call_slots import RUN_TURNS
from tournaments.models import MOST_REPLAYS, Contestant, Fixture, Run, RunKind, RunStatus
from tournaments.playing import agent_processes, contestants, hosts
from tournaments.scheduling import deals, stopping

MOST_FAILURES = 2
"""How many failed turns a match may have before it is left unfinished."""


def matches_at_once(run: Run) -> int:
    """Return how many matches the run may have going.

    The workers' room is split evenly between the owners who have runs, and then between an owner's
    runs. A researcher never has more than the share that it has of a ladder's calls.
    """
    wanted = RUN_TURNS if run.kind == RunKind.RACE else run.terms.concurrency
    if run.host:
        return min(wanted, RUN_TURNS)
    room = float(RUN_TURNS * max(1, hosts.workers().count()))
    running = Run.objects.filter(status=RunStatus.RUNNING, host=hosts.SITE, due_at__isnull=False)
    runs_of = Counter[int | None](running.values_list("owner", flat=True))
    share = 1 / max(1, len(runs_of))
    if run.owner and not run.owner.is_staff:
        share = min(share, OWNERS_SHARE)
    return min(wanted, max(1, int(room * share / max(1, runs_of[run.owner_id]))))


def still_playable(run: Run) -> QuerySet[Fixture]:
    """Return the fixtures that have no result, and have not failed or been void too often."""
    return run.unplayed().filter(failures__lt=MOST_FAILURES, replays__lte=MOST_REPLAYS)


class Admission:
    """A snapshot of a run's matches in progress, which decides what fixtures may be added."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.cast: dict[str, Contestant] = {
            each.name: each for each in run.contestants.select_related("player")
        }
        self.going = [each for each in run.under_way() if not each.begun_match.is_parked]
        ending = agent_processes.count_ending([each.match_id for each in self.going])
        self.busy = len(self.going) + ending
        """How many matches take up room. An ended one does until its agents know their results."""
        self.open_round: int | None = None
        """The only round that may be played, in a run that goes round by round."""
        if stopping.goes_round_by_round(run):
            self.open_round = run.unplayed().aggregate(first=Min("round"))["first"]
        self._answered = cache(self._count_answers)

    def waiting(self) -> Iterator[Fixture]:
        """Yield the fixtures that could go on. Those that have failed come last."""
        run, going = self._run, {fixture.pk for fixture in self.going}
        out = {name for name, each in self.cast.items() if each.given_up}
        left = still_playable(run)
        if self.open_round:
            left = left.filter(round=self.open_round)
        in_order = left.order_by("failures", "replays", "id").values_list("pk", "game", "lineup")
        for pk, game, lineup in list(in_order if out else in_order[: len(going) + 4 * RUN_TURNS]):
            if pk not in going and out.isdisjoint(run.terms.needed_by(game, lineup)):
                yield Fixture(pk=pk, game=game, lineup=lineup)

    def admit(self, can_start: Callable[[Fixture], bool]) -> list[Fixture]:
        """Return the fixtures to go on with now, of those that `can_start` accepts."""
        room, chosen = matches_at_once(self._run) - self.busy, list[int]()
        playing = Counter(name for each in self.going for name in set(each.lineup))
        for fixture in self.waiting() if room > 0 else ():
            names = set(filter(None, fixture.lineup))
            if all(self._may_add(name, playing[name]) for name in names) and can_start(fixture):
                chosen.append(fixture.pk)
                playing.update(names)
            if len(chosen) == room:
                break
        return list(self._run.fixtures.filter(pk__in=chosen).select_related("match"))

    def remote_players(self, fixture: Fixture) -> list[int]:
        seated = (self.cast[name].player for name in fixture.lineup if name)
        return [player.pk for player in seated if player.uses_socket]

    def draft(self, fixture: Fixture) -> starting.Draft:
        """Return the fixture's match, unsaved. It asks a referee, so call it in no transaction."""
        run, seated = self._run, Counter[str]()
        fillers = Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).order_by("id")
        unseated, players = iter(fillers) if None in fixture.lineup else iter(()), []
        for name in fixture.lineup:
            seated[name] += 1
            players.append(
                contestants.in_seat(self.cast[name], seated[name]) if name else next(unseated)
            )
        setup = deals.setup_of(fixture, run.terms.turns)
        prelude: starting.FirstMoves | None = None
        if run.kind == RunKind.FORK:  # The fixture's own seed then only makes its bots choose anew.
            parent = Match.objects.get(pk=run.setting["parent"])
            setup, prelude = (
                parent.setup_of_a_fork,
                forking.prelude_of(parent, run.setting["after"]),
            )
        elif fixture.position:
            prelude = starting.first_moves(setup, fixture.position)
        match = starting.run_match(players, run.pk, run.terms.turn_seconds)
        return starting.Draft(match, setup, starting.opening_of(setup), players, prelude)

    def _may_add(self, name: str, playing: int) -> bool:
        """Return whether a contestant that is in `playing` matches may start another.

        Under a spending cap, it starts with one match, and each answer allows one more. What a call
        may cost is known only from its own calls, as some providers overrun the token limit.
        """
        settings = self.cast[name].settings
        is_free = not (settings.agent or settings.model) or (
            settings.prices and settings.prices.free
        )
        is_safe = self._run.terms.budget_usd is None or is_free or not playing
        return bool(is_safe) or playing <= self._answered(name)

    def _count_answers(self, name: str) -> int:
        answered = self.cast[name].player.calls.filter(error="", seconds__isnull=False)
        return answered.exclude(match_id=None)[: self._run.terms.concurrency].count()


def note_begun(fixture: Fixture, match: Match) -> bool:
    """Give the fixture its match, unless it has been given another. The run must be locked."""
    unchanged = Fixture.objects.filter(pk=fixture.pk, match=fixture.match_id)
    return bool(unchanged.update(match=match, logged_moves=match.move_count))
