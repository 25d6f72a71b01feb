"""Calls outside any match, to see whether an endpoint's settings work."""

from dataclasses import dataclass

from django.conf import settings

from agents.hosting import budget, charges, context_check, turns
from agents.hosting.completions import Completion, Prompt
from agents.hosting.reservations import OverBudgetError
from agents.models import Call, Endpoint, Player
from agents.providers import requests
from agents.providers.outcomes import EndpointError
from arena_games import catalog, prompts
from arena_games.game import Game
from arena_games.prompts import samples
from arena_games.referee.pool import referees
from arena_games.steps import Step
from arena_lib import limits, money
from arena_lib.resources import ShortageError

GAME = "TicTacToe-v0"
SECONDS = 90


@dataclass(frozen=True)
class Trial:
    prompt: str
    completion: Completion
    step: Step
    call: Call
    """The call's record, which is stored only if the model is saved."""


class Bill:
    """Collects the calls of one check, which a model that is not saved yet pays for later."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.budget_needed = 0.0
        """The daily budget that would have had room for the latest call."""

    def reserve(self, endpoint: Endpoint, prompt: str, call: Call) -> bool:
        if endpoint.player.pk is None:
            spent = sum(each.cost or each.assumed_cost or 0 for each in self.calls)
        else:
            spent = budget.spent_today(endpoint.player)
        self.budget_needed = spent + charges.highest_charge(endpoint, prompt)
        self.calls.append(call)
        if not budget.reserve(endpoint, prompt, call):
            return False
        cap = endpoint.daily_budget
        return endpoint.player.pk is not None or cap is None or self.budget_needed <= cap

    def charge_to(self, player: Player) -> None:
        """Store the calls under a model, or a version of it, that did not exist at the time."""
        for call in self.calls:
            call.player, call.lineage = player, player.lineage
            call.save()


def try_out(endpoint: Endpoint, seconds: float = SECONDS, bill: Bill | None = None) -> Trial:
    """Play one turn, or raise `EndpointError`. A saved model pays for it from its budget."""
    history, match = next(samples.turns_of(catalog.games()[GAME]))
    request, call = requests.for_turn(history, endpoint.settings), Call()
    completion = _call(endpoint, request, seconds, call, bill or Bill())
    step = referees.play(match, completion.reply)
    return Trial(prompts.as_text(request.messages), completion, step, call)


def check(endpoint: Endpoint, bill: Bill | None = None) -> Trial:
    """Raise `EndpointError` unless the endpoint answers a turn and reads its longest prompts.

    Its move may be a bad one. A budget that has no room for the calls fails the check.
    """
    if why := limits.ENDPOINT_CHECKS.refusal(endpoint.player.owner_id):
        raise EndpointError(why)
    paid_by, seconds = bill or Bill(), max(SECONDS, settings.ARENA_TURN_SECONDS)
    trial = try_out(endpoint, seconds, paid_by)
    if fault := trial.completion.settings_fault:
        raise EndpointError(fault)
    context_check.check(
        endpoint.settings,
        _games_of(endpoint.player),
        lambda prompt: _call(endpoint, prompt, seconds, Call(), paid_by),
    )
    return trial


def has_longer_games(endpoint: Endpoint) -> bool:
    """Return whether the player's games now reach longer prompts than its stored games do."""
    stored = Player.objects.get(pk=endpoint.pk)
    if set(endpoint.player.games) <= set(stored.games):
        return False
    before, now = (
        context_check.longest_prompt(endpoint.settings.style, _games_of(player))
        for player in (stored, endpoint.player)
    )
    checked = max(context_check.ALWAYS_FITS, before.length if before else 0)
    return now is not None and now.length > checked


def _games_of(player: Player) -> list[Game]:
    """Return the games whose prompts the model must be able to read."""
    known = catalog.games()
    if chosen := [known[game] for game in player.games if game in known]:
        return chosen
    # It can be given a seat in any game. Sampling them all would take long, and find no more.
    return [game for game in catalog.families() if game.length == "long"]


def _call(endpoint: Endpoint, prompt: Prompt, seconds: float, call: Call, bill: Bill) -> Completion:
    try:
        return turns.call(endpoint, prompt, seconds, call, bill.reserve)
    except ShortageError as error:
        raise EndpointError(str(error)) from None
    except OverBudgetError:
        raise EndpointError(
            "The daily budget has no room for a call, so the endpoint was not checked. The call "
            f"needs a budget of {money.at_least(bill.budget_needed)} or more today."
        ) from None
