"""Playing one fixture, from wherever it has got to, through the ladder's own move path."""

import copy
import threading
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

from agents.hosting.completions import Completion, EndpointError
from agents.hosting.programs import Program, tell_result
from agents.house import FILLER_POLICY
from agents.models import Kind, Player
from agents.programs.processes import AgentFailedError
from agents.replies import Turn, get_reply
from arena_games import catalog
from arena_games.judging import NoJudgeError
from arena_games.prompts import SeatHistory
from arena_games.referee.pool import GameBrokenError
from arena_games.steps import JUDGE, Setup
from matches.actions import ending, rules_changes, saving, starting
from matches.actions.moving import MoveRefusedError, submit_move
from matches.models import Left, Match, Seat, Status
from matches.records import sent_prompts
from tournaments.config.profiles import Profile
from tournaments.models import Fixture
from tournaments.runner import judging, move_events
from tournaments.runner.contestants import Contestant
from tournaments.runner.journal import Journal
from tournaments.runner.spending import RunBudget
from tournaments.runner.trials import ModelHealth


@dataclass(frozen=True)
class RunContext:
    """What every match of a run shares. No game state is among it."""

    profile: Profile
    contestants: Mapping[str, Contestant]
    journal: Journal
    budget: RunBudget
    stop: threading.Event
    prelude: starting.Prelude | None = None
    """In a run of forks, the position from which every match starts."""
    health: ModelHealth = field(default_factory=ModelHealth)


class ProviderError(Exception):
    """A model or an agent could not take its turn. The match stays there, to be tried again."""

    def __init__(self, contestant: str, cause: EndpointError) -> None:
        super().__init__(f"{contestant}: {cause}")
        self.contestant, self.cause = contestant, cause


class GameFailedError(Exception):
    """The game or a bot failed. The match stays where it is, to be tried again.

    Playing it from the start would give a second chance to whoever was losing it.
    """


def play(fixture: Fixture, context: RunContext) -> None:
    """Until the match ends or the run is told to stop."""
    match = _unfinished_match(fixture) or _start(fixture, context)
    with ExitStack() as lent:
        programs = _lend_programs(match, fixture, context, lent)
        try:
            _play_on(match, fixture, programs, context)
        except GameBrokenError as error:
            saving.report(match, ending.GAME_FAILED, str(error))
            raise GameFailedError from None
        except MoveRefusedError:
            raise GameFailedError from None
        if programs and (match := saving.load(match.pk)).ended:
            _tell_results(match, fixture, programs, context)


def _lend_programs(
    match: Match, fixture: Fixture, context: RunContext, lent: ExitStack
) -> dict[int, Program]:
    """Give each of the agents' seats a process of its own, which knows nothing of the deal."""
    game, programs = catalog.games()[match.game], {}
    for seat, name in enumerate(fixture.lineup):
        if name and (pool := (contestant := context.contestants[name]).processes):
            # Even from the same seat, an earlier match may have shown the cards or the luck.
            place = (seat, match.pk if game.chance or game.hidden else None)
            process = lent.enter_context(pool.lend((game.id, match.seed), place))
            style, most = contestant.style_for(game.id), contestant.settings.max_turn_usd
            programs[seat] = Program(contestant.player, process, style, context.budget, most)
    return programs


def _play_on(
    match: Match, fixture: Fixture, programs: Mapping[int, Program], context: RunContext
) -> None:
    seats, moves = list(match.seats.select_related("player")), list(match.moves.all())
    histories = [sent_prompts.history_of(match, seat.number, moves) for seat in seats]
    while (number := match.to_move) is not None and not context.stop.is_set():
        if number == JUDGE:
            _judge(match, fixture, context)
            match = _catch_up(match, histories)
            continue
        seat, name = seats[number], fixture.lineup[number]
        turn, history = match.next_turn(seat.number), histories[seat.number]
        if match.move_count < fixture.opening_moves:
            seat, name = _opener(seat), None
        try:
            completion = _reply(match, fixture, seat, name, history, programs, context)
            events = partial(
                move_events.around_move, context.journal, fixture, name, history, completion
            )
            verdict = completion.verdict
            submit_move(seat, turn, completion.reply, verdict=verdict, around_commit=events)
        except AgentFailedError as error:
            with context.journal.entry() as entry:
                why = Left.TIMED_OUT if error.timed_out else Left.CRASHED
                ending.forfeit_turn(match.pk, match.move_count, why)
                entry.add("failure", name or "", turn, match_id=match.pk, traceback=str(error))
                move_events.note_result(entry, fixture, saving.load(match.pk))
            return
        match = _catch_up(match, histories)


def _catch_up(before: Match, histories: list[SeatHistory]) -> Match:
    match = saving.load(before.pk)
    for move in match.moves.filter(number__gt=before.move_count):
        for each in histories:
            each.add(move, move.seat, move.reply)
    return match


def _judge(match: Match, fixture: Fixture, context: RunContext) -> None:
    profile, name = context.profile, context.profile.judges[0].name
    try:
        judging.take_turn(
            match, fixture, profile, context.contestants, context.budget, context.journal
        )
    except EndpointError as error:
        raise ProviderError(name, error) from None
    except NoJudgeError as error:
        raise ProviderError(name, EndpointError(str(error))) from None


def _tell_results(
    match: Match, fixture: Fixture, programs: Mapping[int, Program], context: RunContext
) -> None:
    """The match is over, so a failure here is reported and costs nothing."""
    shared = {"match_id": match.pk, "game": match.game, "reason": match.reason}
    for seat in match.seats.filter(number__in=programs):
        own = {"seat": seat.number, "outcome": seat.outcome or "void", "reward": seat.reward}
        try:
            tell_result(programs[seat.number], shared | own, context.profile.turn_seconds)
        except (AgentFailedError, EndpointError) as error:
            with context.journal.entry() as entry:
                name = fixture.lineup[seat.number]
                entry.add("failure", name, match_id=match.pk, traceback=str(error))


def _unfinished_match(fixture: Fixture) -> Match | None:
    """Return the match to go on with. One that is void, as by new rules, must start again."""
    if not fixture.match_id:
        return None
    match = rules_changes.carry_over(saving.load(fixture.match_id))
    return None if match.status == Status.VOID else match


def _start(fixture: Fixture, context: RunContext) -> Match:
    game = catalog.games()[fixture.game]
    fillers = iter(Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).order_by("id"))
    players, seated = [], Counter[str]()
    for name in fixture.lineup:
        seated[name] += 1
        players.append(context.contestants[name].in_seat(seated[name]) if name else next(fillers))
    setup = Setup(game.id, game.rules_version, fixture.seed, len(players), context.profile.turns)
    if context.prelude:  # The fixture's own seed then only makes its bots choose anew.
        setup = context.prelude.parent.setup_today
    opening = starting.opening_of(setup)
    with context.journal.entry():
        fixture.match = starting.start_private_match(setup, opening, players, context.prelude)
        fixture.save(update_fields=["match"])
    return fixture.match


def _opener(seat: Seat) -> Seat:
    """A move of the seeded opening is stored as a stand-in's, so it is never the variant's."""
    opener = copy.copy(seat)
    opener.stand_in = Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).earliest("id")
    return opener


def _reply(
    match: Match,
    fixture: Fixture,
    seat: Seat,
    name: str | None,
    history: SeatHistory,
    programs: Mapping[int, Program],
    context: RunContext,
) -> Completion:
    turn = Turn(
        match_id=match.pk,
        seed=fixture.seed,
        move_count=match.move_count,
        history=history,
        seconds=context.profile.turn_seconds,
        store_prompt=partial(sent_prompts.store, match, seat.number),
        still_wanted=lambda: not context.stop.is_set(),
        budget=context.budget,
    )
    if seat.player.policy or name is None:
        return get_reply((seat.stand_in or seat.player).policy, turn)
    try:
        who = programs.get(seat.number) or context.contestants[name].endpoint_for(match.game)
        completion = get_reply(who, turn)
        context.health.note(name, completion)
    except EndpointError as error:
        raise ProviderError(name, error) from None
    return completion
