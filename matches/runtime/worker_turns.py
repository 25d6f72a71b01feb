"""A house bot's or a hosted model's turn on a ladder, and what follows if the model fails."""

from functools import partial

from agents.hosting.turns import OverBudgetError
from agents.models import Kind, Player
from agents.providers.outcomes import EndpointError
from agents.replies import Turn, get_reply
from matches.actions import ending
from matches.actions.moving import submit_move
from matches.models import Left, Match, Seat
from matches.records import sent_prompts


def play(match: Match, seat: Seat, player: Player) -> None:
    is_bot = player.kind == Kind.BOT
    moves = match.moves.filter(number__range=(match.move_count if is_bot else 0, match.move_count))
    turn = Turn(
        match_id=match.pk,
        seed=match.seed,
        move_count=match.move_count,
        history=sent_prompts.history_of(match, seat.number, moves),
        seconds=match.turn_seconds,
        store_prompt=partial(sent_prompts.store, match, seat.number),
        still_wanted=lambda: _is_still_at(match),
    )
    try:
        completion = get_reply(player.policy if is_bot else player.endpoint, turn)
    except EndpointError as error:
        _settle_failure(match, player, error)
        return
    submit_move(seat, match.next_turn(seat.number), completion.reply, verdict=completion.verdict)


def _is_still_at(match: Match) -> bool:
    return Match.objects.open().filter(pk=match.pk, move_count=match.move_count).exists()


def _settle_failure(match: Match, player: Player, error: EndpointError) -> None:
    detail = f"{player}: {error}"
    if not player.is_operators:
        ending.forfeit_turn(match.pk, match.move_count, Left.FAILED)
    elif isinstance(error, OverBudgetError):
        ending.relieve(match.pk, match.move_count, "A hosted model's budget ran out.", detail)
    else:
        reason = "A hosted model's endpoint kept failing."
        ending.abandon(match.pk, match.move_count, reason, detail)
