"""Playing one fixture, from wherever it has got to, through the ladder's own move path."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass

from agents.hosting import turns
from agents.hosting.completions import Completion, EndpointError
from agents.house import FILLER_POLICY
from agents.models import Kind, Player
from games import bots, catalog
from games.steps import Line, Setup, as_prompt, lines_for, view_for
from matches.actions import saving, starting
from matches.actions.moving import MoveRefusedError, submit_move
from matches.models import Match, Move, Seat
from tournaments.entrants import Entrant
from tournaments.journal import Entry, Journal
from tournaments.models import Fixture
from tournaments.profiles import Profile
from tournaments.spending import RunPurse


@dataclass(frozen=True)
class Venue:
    """What every match of a run shares. No game state is among it."""

    profile: Profile
    entrants: Mapping[str, Entrant]
    journal: Journal
    purse: RunPurse
    stop: threading.Event


class ProviderError(Exception):
    """The match stays where it is, to be tried again. It is never scored."""

    def __init__(self, variant: str, cause: EndpointError) -> None:
        super().__init__(f"{variant}: {cause}")
        self.variant, self.cause = variant, cause


def play(fixture: Fixture, venue: Venue) -> None:
    """Until the match ends or the run is told to stop."""
    match = saving.load(fixture.match_id) if fixture.match_id else _start(fixture, venue)
    seats, moves = list(match.seats.select_related("player")), list(match.moves.all())
    lines = [[line for move in moves for line in lines_for(s.number, move.messages)] for s in seats]
    shown = [_shown_before(seat.number, moves) for seat in seats]
    while match.to_move is not None and not venue.stop.is_set():
        seat, name = seats[match.to_move], fixture.lineup[match.to_move]
        turn, history = match.next_turn(seat.number), lines[seat.number]
        completion = _reply(match, seat, name, moves[-1], history, venue)
        with venue.journal.entry() as entry:
            try:
                submit_move(seat, turn, completion.reply, verdict=completion.verdict)
            except MoveRefusedError as error:  # The game failed, and the match is void.
                entry.add("failure", name or "", turn, match_id=match.pk, error=str(error))
                return
            match = saving.load(match.pk)
            moves = [match.moves.get(number=match.move_count)]
            _note_turn(entry, name or "", turn, moves[0], history[shown[seat.number] :], completion)
            if match.ended:
                _note_result(entry, fixture, match)
        shown[seat.number] = len(history)
        for each in seats:
            lines[each.number] += lines_for(each.number, moves[0].messages)


def _start(fixture: Fixture, venue: Venue) -> Match:
    game = catalog.games()[fixture.game]
    fillers = iter(Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).order_by("id"))
    players = [venue.entrants[name].player if name else next(fillers) for name in fixture.lineup]
    setup = Setup(game.id, game.rules_version, fixture.seed, len(players), venue.profile.turns)
    opening = starting.opening_of(setup)
    with venue.journal.entry():
        fixture.match = starting.start_private_match(setup, opening, players)
        fixture.save(update_fields=["match"])
    return fixture.match


def _shown_before(seat: int, moves: list[Move]) -> int:
    """How many of its lines the seat had when it last moved."""
    last = max((move.number for move in moves if move.seat == seat), default=0)
    return sum(len(lines_for(seat, move.messages)) for move in moves[:last])


def _reply(
    match: Match, seat: Seat, name: str | None, last: Move, history: list[Line], venue: Venue
) -> Completion:
    if seat.player.policy or name is None:
        game, view = catalog.games()[match.game], view_for(seat.number, last.views)
        return Completion(bots.reply(game, seat.player.policy, view, match.seed, match.move_count))
    endpoint, seconds = venue.entrants[name].endpoint_for(match.game), venue.profile.turn_seconds
    try:
        return turns.ask(
            endpoint, as_prompt(history), seconds, match.pk, last.number + 1, venue.purse
        )
    except EndpointError as error:
        raise ProviderError(name, error) from None


def _note_turn(
    entry: Entry, name: str, turn: int, move: Move, new: list[Line], completion: Completion
) -> None:
    def add(kind: str, **facts: object) -> None:
        entry.add(kind, name, turn, match_id=move.match_id, **facts)

    add("turn", seat=move.seat, move=move.number, seconds=move.seconds)
    add("prompt", text=as_prompt(new))
    add("reply", text=move.reply, reasoning=completion.reasoning or None)
    add("action", action=move.action, invalid=move.invalid or None)
    if completion.finish_reason:
        tokens = {
            "prompt_tokens": completion.prompt_tokens,
            "completion_tokens": completion.completion_tokens,
        }
        add("cost", usd=completion.cost, **tokens)


def _note_result(entry: Entry, fixture: Fixture, match: Match) -> None:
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
