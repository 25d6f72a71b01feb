"""Who takes a worker's turn on a ladder, and what follows if a model or a judge fails."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.utils import timezone

from agents import judges
from agents.hosting.reservations import OverBudgetError
from agents.models import Endpoint, Kind, Player
from agents.providers.outcomes import EndpointError
from arena_games.judging import NoJudgeError
from matches.actions import banning, ending
from matches.judging import verdicts
from matches.matchmaking import visitor_shares
from matches.models import Left, Match, Seat
from matches.runtime import call_slots, worker_turns

WAIT_FOR_MONEY = timedelta(minutes=5)
NO_JUDGE = "No judge was working. The admins have been told."


def take(match: Match, seat: Seat | None) -> None:
    if seat is None:
        _call_models(match, None, partial(judge, match))
        return
    player = seat.stand_in or seat.player
    if player.kind == Kind.BOT:
        worker_turns.play_bot(match, seat, player.policy)
    else:
        _call_models(match, player, partial(play, match, seat, player))


def _call_models(match: Match, model: Player | None, call: Callable[[], None]) -> None:
    """Make the call if this worker has room for it. Otherwise the turn is offered again."""
    with call_slots.taken(model) as has_room, worker_turns.leased(match, has_room=has_room) as held:
        if held:
            call()


def play(match: Match, seat: Seat, model: Player, *, may_restart: bool = True) -> None:
    """Take a hosted model's turn. Retry once if the call fails and its settings have changed."""
    endpoint = model.endpoint
    if model.is_stopped:
        banning.remove_from_match(seat)
        return
    try:
        if visitor_shares.is_overdrawn(endpoint, match):
            raise OverBudgetError
        completion = worker_turns.ask(
            match, seat, endpoint, still_wanted=lambda: not endpoint.differs_from_stored()
        )
    except EndpointError as error:
        if may_restart and endpoint.differs_from_stored() and worker_turns.is_still_at(match):
            play(match, seat, Player.objects.get(pk=model.pk), may_restart=False)
        else:
            _settle_failure(match, seat, model, error)
    else:
        worker_turns.submit(match, seat, completion)


def _settle_failure(match: Match, seat: Seat, player: Player, error: EndpointError) -> None:
    turn, detail = (match.pk, match.move_count), f"{player}: {error}"
    over_budget = isinstance(error, OverBudgetError)
    if player.is_operators and over_budget:
        ending.hand_seat_to_bot(*turn, "A hosted model's budget ran out.", detail)
    elif player.is_operators:
        ending.abandon(*turn, "A hosted model's endpoint kept failing.", detail)
    elif over_budget:
        ending.forfeit_turn(*turn, Left.RESIGNED, f"{seat} resigned: its daily budget ran out.")
    else:
        ending.forfeit_turn(*turn, Left.FAILED)


def judge(match: Match) -> None:
    """Ask the site's panel for the match's verdict.

    A spent budget only delays the verdict, since the players' long speeches could have spent it.
    """
    bench = judges.latest()
    playing = Endpoint.objects.filter(player__seats__match=match)
    models = dict(playing.values_list("player__seats__number", "model"))
    impartial = [
        (judge.name, judge.endpoint)
        for judge in (bench.judges if bench else ())
        if not any(judges.is_same_model(judge.endpoint.model, model) for model in models.values())
    ]
    if not (bench and impartial):
        ending.abandon(match.pk, match.move_count, NO_JUDGE, "Every judge plays in this match.")
        return
    try:
        verdicts.give(match, impartial, judges.budget_of(bench.panel), models, bench.panel)
    except NoJudgeError as error:
        ending.abandon(match.pk, match.move_count, NO_JUDGE, f"{error} See `arena judges`.")
    except OverBudgetError:
        waiting = Match.objects.open().filter(pk=match.pk, move_count=match.move_count)
        waiting.update(lease="", task_due=timezone.now() + WAIT_FOR_MONEY)
