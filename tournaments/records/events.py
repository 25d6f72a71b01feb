"""A run's events, numbered in order. Those of moves are written from the stored moves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, Max, OuterRef, Q, Subquery

from agents.models import Call
from arena_games.steps import Line, as_prompt, lines_for
from arena_lib import sql
from arena_lib.slices import in_slices
from matches import queries
from matches.models import Match, Move, Status
from matches.processes.hub import hub
from tournaments.models import Event, Fixture, Run

MATCHES_AT_ONCE = 50
"""How many matches' events one transaction writes, so that it holds its locks only briefly."""


class Journal:
    """The events that one transaction adds to a run."""

    def __init__(self, run: Run) -> None:
        self._run, self.events = run, list[Event]()

    def add(self, kind: str, name: str = "", t: int = 0, /, **payload: Any) -> None:
        self.events.append(Event(run=self._run, kind=kind, agent_id=name, t=t, payload=payload))

    def catch_up(self, fixture_ids: Sequence[int]) -> None:
        """Add the events of these fixtures' new moves, and of their results."""
        fixtures = list(self._run.under_way().filter(pk__in=fixture_ids))
        moves, calls = _moves_to_log(fixtures), _calls_to_log(fixtures)
        for fixture in fixtures:
            match = fixture.begun_match
            self._add_moves(fixture, moves[match.pk], calls)
            fixture.logged_moves = None if match.ended else match.move_count
            fixture.replays += match.status == Status.VOID
            if match.status == Status.FINISHED:
                self._add_result(fixture, match)
        sql.update(fixtures, "logged_moves", "replays")

    def _add_moves(
        self, fixture: Fixture, moves: list[Move], calls: dict[tuple[int, int], list[Call]]
    ) -> None:
        match = fixture.begun_match
        turns = [made - sum(m.seat == seat for m in moves) for seat, made in enumerate(match.turns)]
        unseen: list[list[Line]] = [[] for _ in turns]
        for move in moves:
            is_new = move.number > (fixture.logged_moves or 0)
            if move.seat is not None:
                turns[move.seat] += 1
                name = "" if move.by_stand_in else fixture.lineup[move.seat] or ""
                add = partial(self._add_for_turn, name, turns[move.seat], match.pk)
                if is_new:
                    _add_turn_events(add, move, unseen[move.seat], calls[match.pk, move.number])
                unseen[move.seat] = []
            elif is_new:
                self.add("verdict", match_id=match.pk, move=move.number, action=move.action)
            for seat, lines in enumerate(unseen):
                lines += lines_for(seat, move.messages)

    def _add_for_turn(self, name: str, turn: int, match_id: int, kind: str, **facts: Any) -> None:
        self.add(kind, name, turn, match_id=match_id, **facts)

    def _add_result(self, fixture: Fixture, match: Match) -> None:
        shared = {"match_id": match.pk, "game": match.game, "round": fixture.round}
        for seat, name in zip(queries.seats_of(match), fixture.lineup, strict=True):
            own = {"seat": seat.number, "reward": seat.reward, "reason": match.reason}
            self.add("result", name or "", match.turns[seat.number], **shared, **own)


@contextmanager
def journal(run: Run) -> Iterator[Journal]:
    """Lock and reload the run, and commit its new events with whatever else the block stores."""
    with transaction.atomic():
        run.lock()
        yield (added := Journal(run))
        if added.events:
            for seq, event in enumerate(added.events, last_number(run) + 1):
                event.seq = seq
            sql.insert(*added.events)
            transaction.on_commit(partial(hub.publish, ("run", run.pk), seq))


def last_number(run: Run) -> int:
    return run.events.aggregate(last=Max("seq"))["last"] or 0


def catch_up(run: Run) -> None:
    """Write the events of every move and result that has none yet."""
    moved = Q(match__move_count__gt=F("logged_moves")) | Q(match__ended_at__isnull=False)
    behind = list(run.under_way().filter(moved).values_list("pk", flat=True))
    for fixture_ids in in_slices(behind, MATCHES_AT_ONCE):
        with journal(run) as added:
            added.catch_up(fixture_ids)


def _add_turn_events(add: "partial[None]", move: Move, new: list[Line], calls: list[Call]) -> None:
    last = calls[-1] if calls else Call()
    add("turn", seat=move.seat, move=move.number, seconds=move.seconds)
    add("prompt", text=as_prompt(new))
    add("reply", text=move.reply, reasoning=last.reasoning or None)
    add("action", action=move.action, invalid=move.invalid or None)
    costs = [call.cost for call in calls]
    usd = sum(cost or 0 for cost in costs) if any(costs) else last.cost
    if last.finish_reason or usd is not None:
        tokens = {"prompt_tokens": last.prompt_tokens, "completion_tokens": last.completion_tokens}
        add("cost", usd=usd, model_version=last.model_version or None, **tokens)


def _moves_to_log(fixtures: Sequence[Fixture]) -> dict[int, list[Move]]:
    """Return each match's new moves, preceded by the older ones that a seat may not have seen."""
    logged = Move.objects.filter(
        match__fixture__in=fixtures, number__lte=F("match__fixture__logged_moves")
    )
    each_seats_last = logged.order_by().values_list("match", "seat").annotate(Max("number"))
    last_moves = {(match, seat): number for match, seat, number in each_seats_last}
    columns = ("match_id", "number", "seat", "by_stand_in", "reply", "action", "invalid")
    found = {}
    for match in (fixture.begun_match for fixture in fixtures):
        first = min(last_moves.get((match.pk, seat), 0) for seat in range(len(match.turns)))
        found[match.pk] = queries.moves_of(match, first - 1, (*columns, "messages", "seconds"))
    return found


def _calls_to_log(fixtures: Sequence[Fixture]) -> dict[tuple[int, int], list[Call]]:
    logged = Fixture.objects.filter(match=OuterRef("match_id")).values("logged_moves")
    calls = Call.objects.filter(match_id__in=[fixture.match_id for fixture in fixtures])
    found = defaultdict(list)
    for call in calls.filter(move_number__gt=Subquery(logged)).order_by("id"):
        found[call.match_id or 0, call.move_number or 0].append(call)
    return found
