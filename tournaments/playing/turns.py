"""Who takes a worker's turn in a run, and what follows if a model, an agent or the game fails."""

import logging

from django.db.models import F

from agents.hosting.programs import OverspentError, Program
from agents.hosting.reservations import OverBudgetError
from agents.house import FILLER_POLICY
from agents.models import Kind, Player
from agents.programs.processes import AgentFailedError
from agents.providers.outcomes import Completion, EndpointError
from arena_games.judging import NoJudgeError
from arena_games.referee.children import RefereeUnavailableError
from arena_games.referee.pool import GameBrokenError
from arena_games.steps import JUDGE
from arena_lib.resources import ShortageError
from arena_lib.threads import OUTAGES
from matches import queries
from matches.actions import ending, saving
from matches.actions.moving import MoveRefusedError
from matches.judging import verdicts
from matches.models import Left, Match, Seat
from matches.runtime import worker_turns
from tournaments import queries as run_queries
from tournaments.models import Contestant, Fixture, Run, RunStatus
from tournaments.playing import agent_processes, contestants, hosts, spending
from tournaments.records import events

logger = logging.getLogger(__name__)

FAILED_TURNS_A_MATCH = 2
"""A model is given up once it has failed this often in a row for each match that is open."""
UNANSWERED_ALLOWED = 20


class _GivenUpError(Exception):
    """The turn needs a contestant that has been given up."""


def take(match: Match, seat: Seat | None) -> None:
    """Take the turn. If it fails, the match is parked there, to be tried again.

    Playing it from the start would give a second chance to whoever was losing it.
    """
    if (fixture := run_queries.fixture_of(match.pk)) is None or fixture.run.host != hosts.own():
        return
    try:
        if fixture.run.status != RunStatus.RUNNING and match.can_be_parked:
            _park(fixture, match)
        else:
            _play(fixture, match, seat)
    except _GivenUpError:
        _park(fixture, match)
    except MoveRefusedError:
        pass  # The match ended while the reply was being made.
    except GameBrokenError as error:
        saving.report(match, ending.GAME_FAILED, str(error))
        problem = f"{fixture.game} or its bot failed, as in match {match.pk}."
        _fail(fixture, match, {f"game {fixture.game}": problem}, ending.GAME_FAILED)
    except (RefereeUnavailableError, ShortageError) as error:
        _fail(fixture, match, {"machine": str(error)}, str(error))
    except OUTAGES:
        raise
    except Exception as error:
        logger.exception("A match of %s failed.", fixture.run)
        _fail(fixture, match, {"run": f"A match failed: {error!r}"}, repr(error))
    if agent_processes.has_processes(match) and (match := queries.match(match.pk)).ended:
        agent_processes.give_back(fixture, match)
        hosts.ask_to_advance(fixture.run_id)


def _play(fixture: Fixture, match: Match, seat: Seat | None) -> None:
    run, programs = fixture.run, agent_processes.lend(fixture, match)
    if seat is None:
        with worker_turns.leased(match) as held:
            if held:
                _judge(fixture, match)
        return
    name = fixture.lineup[seat.number]
    policy = FILLER_POLICY if name is None else run.terms.named(name).bot
    if match.move_count < fixture.opening_moves:  # Such a move is never counted as the seat's own.
        policy = FILLER_POLICY
        seat.stand_in = Player.objects.filter(kind=Kind.BOT, policy=policy).earliest("id")
    if policy:
        worker_turns.play_bot(match, seat, policy, fixture.seed)
        return
    with worker_turns.leased(match) as held:
        if held:
            _ask(fixture, match, seat, run_queries.contestant(run, name), programs.get(seat.number))


def _ask(
    fixture: Fixture, match: Match, seat: Seat, contestant: Contestant, program: Program | None
) -> None:
    budget = spending.budget_of(fixture.run)
    if contestant.given_up and match.can_be_parked:
        raise _GivenUpError
    try:
        who = program or contestants.endpoint_of(contestant, match.game)
        completion = worker_turns.ask(
            match,
            seat,
            who,
            still_wanted=lambda: budget.is_wanted() or not match.can_be_parked,
            budget=budget,
        )
        _note_answer(contestant, completion)
    except AgentFailedError as error:
        with events.journal(fixture.run) as added:
            added.catch_up([fixture.pk])
            facts = {"match_id": match.pk, "traceback": str(error)}
            added.add("failure", contestant.name, match.next_turn(seat.number), **facts)
            why = Left.TIMED_OUT if error.timed_out else Left.CRASHED
            ending.forfeit_turn(match.pk, match.move_count, why)
    except EndpointError as error:
        _note_failure(fixture, match, contestant, error)
    else:
        worker_turns.submit(match, seat, completion)


def _judge(fixture: Fixture, match: Match) -> None:
    run, profile = fixture.run, fixture.run.terms
    panel = [run_queries.contestant(run, each.name) for each in profile.judges]
    if any(judge.given_up for judge in panel) and match.can_be_parked:
        raise _GivenUpError
    models = {n: profile.named(name).model for n, name in enumerate(fixture.lineup) if name}
    try:
        endpoints = [(judge.name, contestants.endpoint_of(judge, match.game)) for judge in panel]
        verdicts.give(match, endpoints, spending.budget_of(run), models)
    except EndpointError as error:
        _note_failure(fixture, match, panel[0], error)
    except NoJudgeError as error:
        _note_failure(fixture, match, panel[0], EndpointError(str(error)))


def _note_answer(contestant: Contestant, completion: Completion) -> None:
    """Reset the contestant's count of failures, and count its prompts that got no real answer.

    Raises `EndpointError` for a model that passed its short trial, but answers no real prompt.
    """
    if contestant.unanswered is None and not contestant.failed_turns:
        return
    own, fault = Contestant.objects.filter(pk=contestant.pk), completion.settings_fault
    if contestant.failed_turns:
        own.update(failed_turns=0)
    if contestant.unanswered is None:
        return
    own.update(unanswered=F("unanswered") + 1 if fault else None)
    if fault and own.filter(unanswered__gte=UNANSWERED_ALLOWED).exists():
        why = f"None of its first {UNANSWERED_ALLOWED} prompts got an answer."
        raise EndpointError(f"{why} {fault}", retryable=False)


def _note_failure(
    fixture: Fixture, match: Match, contestant: Contestant, error: EndpointError
) -> None:
    own, is_broke = Contestant.objects.filter(pk=contestant.pk), isinstance(error, OverBudgetError)
    was_stopped = not Run.objects.filter(pk=fixture.run_id, status=RunStatus.RUNNING).exists()
    if was_stopped and match.can_be_parked and not isinstance(error, OverspentError):
        _park(fixture, match)  # The call was not retried, so it does not count as a failure.
        return
    own.update(failed_turns=F("failed_turns") + 1)
    # Each failure took a whole clock. After two for every open match, the endpoint is down.
    allowed = FAILED_TURNS_A_MATCH * fixture.run.terms.concurrency if error.retryable else 0
    own.filter(failed_turns__gte=allowed).update(given_up=True)
    text = "The budget cannot cover another call." if is_broke else f"{contestant}: {error}"
    problem = {"budget" if is_broke else f"contestant {contestant}": text}
    _fail(fixture, match, problem, text, contestant.name, over_budget=is_broke)


def _fail(
    fixture: Fixture,
    match: Match,
    problem: dict[str, str],
    error: str,
    name: str = "",
    **facts: bool,
) -> None:
    """Record a failed turn, and park its match for a retry.

    A remote model cannot wait for the run, so a match with one ends now.
    """
    agent_processes.give_back(fixture, match)
    with events.journal(run := fixture.run) as added:
        added.catch_up([fixture.pk])
        added.add("failure", name, match_id=match.pk, error=error, **facts)
        Run.objects.filter(pk=run.pk).update(problems=run.problems | problem)
        if match.can_be_parked:
            Fixture.objects.filter(pk=fixture.pk).update(failures=F("failures") + 1)
            saving.park(match)
        elif name and match.to_move != JUDGE:
            ending.forfeit_turn(match.pk, match.move_count, Left.FAILED)
        else:
            ending.abandon(match.pk, match.move_count, ending.GAME_FAILED, error)
    hosts.ask_to_advance(run.pk)


def _park(fixture: Fixture, match: Match) -> None:
    agent_processes.give_back(fixture, match)
    saving.park(match)
    hosts.ask_to_advance(fixture.run_id)
