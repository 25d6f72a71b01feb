"""Playing one fixture, from wherever it has got to, through the ladder's own move path."""

import copy
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from agents.hosting.completions import Completion, EndpointError
from agents.house import FILLER_POLICY
from agents.models import Kind, Player
from agents.replies import Turn, get_reply
from arena_games import catalog
from arena_games.prompts import SeatHistory
from arena_games.referee.pool import GameBrokenError
from arena_games.steps import Line, Setup, as_prompt
from matches.actions import ending, saving, starting
from matches.actions.moving import MoveRefusedError, submit_move
from matches.models import Match, Move, Seat
from matches.records import sent_prompts
from tournaments.config.profiles import Profile
from tournaments.models import Fixture
from tournaments.runner.contestants import Contestant
from tournaments.runner.journal import EventBatch, Journal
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
    health: ModelHealth = field(default_factory=ModelHealth)


class ProviderError(Exception):
    """The match stays where it is, to be tried again. It is never scored."""

    def __init__(self, contestant: str, cause: EndpointError) -> None:
        super().__init__(f"{contestant}: {cause}")
        self.contestant, self.cause = contestant, cause


def play(fixture: Fixture, context: RunContext) -> None:
    """Until the match ends or the run is told to stop."""
    match = _unfinished_match(fixture) or _start(fixture, context)
    seats, moves = list(match.seats.select_related("player")), list(match.moves.all())
    histories = [sent_prompts.history_of(match, seat.number, moves) for seat in seats]
    while match.to_move is not None and not context.stop.is_set():
        seat, name = seats[match.to_move], fixture.lineup[match.to_move]
        turn, history = match.next_turn(seat.number), histories[seat.number]
        if match.move_count < fixture.opening_moves:
            seat, name = _opener(seat), None
        try:
            completion = _reply(match, seat, name, history, context)
            events = partial(_with_events, context.journal, fixture, name, history, completion)
            verdict = completion.verdict
            submit_move(seat, turn, completion.reply, verdict=verdict, around_commit=events)
        except (GameBrokenError, MoveRefusedError) as error:
            ending.abandon(match.pk, match.move_count, ending.GAME_FAILED, str(error))
            with context.journal.entry() as entry:
                entry.add("failure", name or "", turn, match_id=match.pk, error=ending.GAME_FAILED)
            return
        match = saving.load(match.pk)
        move = match.moves.get(number=match.move_count)
        for each in histories:
            each.add(move, move.seat, move.reply)


def _unfinished_match(fixture: Fixture) -> Match | None:
    """One that was begun under rules that an upgrade has since changed must start again."""
    match = saving.load(fixture.match_id) if fixture.match_id else None
    if match and match.rules_version != catalog.games()[match.game].rules_version:
        with saving.locked(match.pk) as outdated:
            ending.void(outdated, "The game's rules changed, so its run played it again.")
        return None
    return match


def _start(fixture: Fixture, context: RunContext) -> Match:
    game = catalog.games()[fixture.game]
    fillers = iter(Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).order_by("id"))
    players = [
        context.contestants[name].player if name else next(fillers) for name in fixture.lineup
    ]
    setup = Setup(game.id, game.rules_version, fixture.seed, len(players), context.profile.turns)
    opening = starting.opening_of(setup)
    with context.journal.entry():
        fixture.match = starting.start_private_match(setup, opening, players)
        fixture.save(update_fields=["match"])
    return fixture.match


def _opener(seat: Seat) -> Seat:
    """A move of the seeded opening is stored as a stand-in's, so it is never the variant's."""
    opener = copy.copy(seat)
    opener.stand_in = Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).earliest("id")
    return opener


def _reply(
    match: Match, seat: Seat, name: str | None, history: SeatHistory, context: RunContext
) -> Completion:
    turn = Turn(
        match_id=match.pk,
        seed=match.seed,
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
        completion = get_reply(context.contestants[name].endpoint_for(match.game), turn)
        context.health.note(name, completion)
    except EndpointError as error:
        raise ProviderError(name, error) from None
    return completion


@contextmanager
def _with_events(
    journal: Journal,
    fixture: Fixture,
    name: str | None,
    history: SeatHistory,
    completion: Completion,
    match: Match,
    move: Move,
) -> Iterator[None]:
    with journal.entry() as entry:
        yield
        turn = match.turns[move.seat]
        _note_turn(entry, name or "", turn, move, history.turns[-1].lines, completion)
        if match.ended:
            _note_result(entry, fixture, match)


def _note_turn(
    entry: EventBatch, name: str, turn: int, move: Move, new: list[Line], completion: Completion
) -> None:
    def add(kind: str, **facts: object) -> None:
        entry.add(kind, name, turn, match_id=move.match_id, **facts)

    add("turn", seat=move.seat, move=move.number, seconds=move.seconds)
    add("prompt", text=as_prompt(new))
    add("reply", text=move.reply, reasoning=completion.reasoning or None)
    add("action", action=move.action, invalid=move.invalid or None)
    if completion.finish_reason or completion.cost is not None:
        tokens = {
            "prompt_tokens": completion.prompt_tokens,
            "completion_tokens": completion.completion_tokens,
        }
        add("cost", usd=completion.cost, model_version=completion.model_version or None, **tokens)


def _note_result(entry: EventBatch, fixture: Fixture, match: Match) -> None:
    for seat, name in zip(match.seats.all(), fixture.lineup, strict=True):
        entry.add(
            "result",
            name or "",
            match.turns[seat.number],
            match_id=match.pk,
            game=match.game,
            round=fixture.round,
            seat=seat.number,
            reward=seat.reward,
            reason=match.reason,
        )
