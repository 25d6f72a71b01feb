"""A house bot's or a hosted model's turn on a ladder, and what follows if the model fails."""

from functools import partial

from agents.hosting.turns import OverBudgetError
from agents.models import Call, Kind, Player
from agents.providers.outcomes import EndpointError
from agents.replies import Turn, get_reply
from arena_games import prompts
from matches.actions import allowances, banning, ending, saving
from matches.actions.moving import submit_move
from matches.matchmaking import visitor_shares
from matches.models import Left, Match, Seat
from matches.records import sent_prompts
from matches.runtime import unstored_replies

_PLAYED = (
    "seat",
    "action",
    "invalid",
    "why_invalid",
    "fatal",
    "attempts_left",
    "messages",
    "views",
)


def play(match: Match, seat: Seat, player: Player, *, may_restart: bool = True) -> None:
    """If a model's settings are corrected while it is failing, its turn starts again, once."""
    is_bot = player.kind == Kind.BOT
    if not is_bot and player.is_stopped:
        banning.remove_from_match(seat)
        return
    if not is_bot and visitor_shares.is_overdrawn(player.endpoint, match):
        _settle_failure(match, seat, player, OverBudgetError())
        return
    needs_replies = not is_bot and prompts.repeats_replies(player.endpoint.prompt)
    columns = (*_PLAYED, "reply") if needs_replies else _PLAYED
    moves = saving.moves_of(match, match.move_count - 1 if is_bot else -1, columns)
    if not needs_replies:  # Django would otherwise fetch each reply when it is read.
        for move in moves:
            move.reply = ""
    turn = Turn(
        match_id=match.pk,
        seed=match.seed,
        move_count=match.move_count,
        history=sent_prompts.history_of(match, seat.number, moves),
        seconds=match.turn_seconds,
        store_prompt=partial(sent_prompts.store, match, seat.number),
        still_wanted=lambda: _is_still_at(match) and not _was_corrected(player),
    )
    try:
        completion = get_reply(player.policy if is_bot else player.endpoint, turn)
    except EndpointError as error:
        if may_restart and _was_corrected(player) and _is_still_at(match):
            play(match, seat, Player.objects.get(pk=player.pk), may_restart=False)
        else:
            _settle_failure(match, seat, player, error)
        return
    reasoning = completion.reasoning
    if reasoning and not allowances.keeps_whole_replies(match, seat.number):
        calls = Call.objects.filter(match_id=match.pk, move_number=match.move_count + 1)
        calls.update(reasoning=(reasoning := ""))
    number = match.next_turn(seat.number)
    submit = partial(
        submit_move, seat, number, completion.reply, verdict=completion.verdict, reasoning=reasoning
    )
    unstored_replies.store_in_a_worker(match, submit)


def _is_still_at(match: Match) -> bool:
    return Match.objects.open().filter(pk=match.pk, move_count=match.move_count).exists()


def _was_corrected(player: Player) -> bool:
    return player.kind != Kind.BOT and player.endpoint.differs_from_stored()


def _settle_failure(match: Match, seat: Seat, player: Player, error: EndpointError) -> None:
    turn, detail = (match.pk, match.move_count), f"{player}: {error}"
    over_budget = isinstance(error, OverBudgetError)
    if player.is_operators and over_budget:
        ending.relieve(*turn, "A hosted model's budget ran out.", detail)
    elif player.is_operators:
        ending.abandon(*turn, "A hosted model's endpoint kept failing.", detail)
    elif over_budget:
        ending.forfeit_turn(*turn, Left.RESIGNED, f"{seat} resigned: its daily budget ran out.")
    else:
        ending.forfeit_turn(*turn, Left.FAILED)
