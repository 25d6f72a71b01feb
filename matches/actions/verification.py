"""Checking that a stored match is what its game, seed and actions lead to."""

from arena_games import catalog
from arena_games.referee.pool import GameBrokenError, History, referees
from arena_games.steps import JUDGE, NO_ACTION, Invalid, Step, without_displays
from matches.models import Match, Move, Status

_COMPARED = ("messages", "views", "invalid", "fatal", "public")


def why_skipped(match: Match) -> str:
    """Return why the match cannot be replayed, or an empty string if it can."""
    game = catalog.games().get(match.game)
    if not match.ended:
        return "not ended"
    if game is None:
        return "game missing"
    if match.status == Status.VOID and not match.move_count and not match.moves.exists():
        return "failed at reset"
    return ""


def difference(match: Match, *, until: int | None = None) -> str:
    """Return the first way in which a replay under today's rules differs from the record, if any.

    With `until`, only the moves up to that number are compared.
    """
    stored = match.moves.all() if until is None else match.moves.filter(number__lte=until)
    moves, last = list(stored.defer("reply")), match.move_count if until is None else until
    if [move.number for move in moves] != list(range(last + 1)):
        return f"the stored moves are not the opening and moves 1 to {last}"
    setup = match.setup_today
    actions: list[str] = []
    move = moves[0]
    try:
        step = referees.open(setup)
        for move in moves:
            if move.number:
                if obstacle := _obstacle(move, step):
                    return f"move {move.number} {obstacle}"
                history = History(setup, step.digest, lambda start: actions[start:])
                step = referees.replay(history, move.action, move.invalid, move.why_invalid)
                actions.append(move.action)
            move.views, step.views = without_displays(move.views), without_displays(step.views)
            if unlike := [name for name in _COMPARED if getattr(move, name) != getattr(step, name)]:
                return f"move {move.number} differs in {', '.join(unlike)}"
    except GameBrokenError as error:
        return f"the game failed at move {move.number}: {str(error).strip().splitlines()[-1]}"
    if until is not None:
        return ""
    if step.digest != match.digest:
        return "the digest differs"
    if not match.ended:
        return "" if step.to_move == match.to_move else "another seat is on turn"
    return _difference_in_rewards(match, step.rewards)


def _obstacle(move: Move, before: Step) -> str:
    if before.to_move is None:
        return "comes after the game's end"
    if (JUDGE if move.seat is None else move.seat) != before.to_move:
        return f"is stored for seat {move.seat}, but seat {before.to_move} was on turn"
    if move.action == NO_ACTION and move.invalid not in list(Invalid):
        return "has no action and is not marked invalid"
    return ""


def _difference_in_rewards(match: Match, rewards: list[float] | None) -> str:
    """Return how the stored rewards differ from the replay's, or an empty string.

    Leavers, forfeits and void matches are skipped, since the site sets their rewards.
    """
    if match.status == Status.VOID:
        return ""
    seats = list(match.seats.all())
    if rewards is None:
        forfeited = any(seat.left for seat in seats)
        return "" if forfeited else "rewards are stored, but the game is not over and no seat left"
    for seat, reward in zip(seats, rewards, strict=False):
        if not seat.left and seat.reward != reward:
            return f"the reward of seat {seat.number} is {seat.reward}, but the game gives {reward}"
    return ""
