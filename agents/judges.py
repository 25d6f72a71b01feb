"""The site's panel of judges: who is on it, what it may spend, and asking one of them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from agents.hosting import budget, charges, turns
from agents.hosting.reservations import Budget, OverBudgetError, total_charge
from agents.models import DEFAULT_DAILY_BUDGET, Endpoint, Kind, Panel, Player
from agents.providers.outcomes import EndpointError
from arena_games import catalog, judging
from arena_games.game import Game
from arena_games.prompts import ChatMessage

MOST_JUDGES = 9
REUSE_SECONDS = 2.0
"""How long the loaded panel is cached. Pairing asks for it several times a second."""
_TASK_LENGTH = 1_000


@dataclass(frozen=True)
class LoadedPanel:
    """A panel with its judges loaded."""

    panel: Panel
    judges: list[Player]

    def has(self, model: str) -> bool:
        return any(is_same_model(model, judge.endpoint.model) for judge in self.judges)

    def cost_of_a_match(self, game: Game) -> float:
        """Return a high estimate of what judging one match costs, in USD.

        It takes every ballot at its full length, with a token for each character.
        """
        assert game.judging is not None
        text = " " * (_TASK_LENGTH + game.judging.characters)
        paid = (judge.endpoint for judge in self.judges if judge.endpoint.may_cost_money)
        return game.judging.ballots * sum(charges.highest_charge(each, text) for each in paid)


_recent: tuple[float, LoadedPanel | None] | None = None


def latest() -> LoadedPanel | None:
    """Return the newest panel, even if it is switched off: it still judges matches that began."""
    if (panel := Panel.objects.order_by("pk").last()) is None:
        return None
    return LoadedPanel(panel, list(panel.judges.select_related("endpoint").order_by("pk")))


def active_panel() -> LoadedPanel | None:
    """Return the panel for new matches, or None if none is active. The answer is cached briefly."""
    global _recent
    if (known := _recent) is None or time.monotonic() > known[0] + REUSE_SECONDS:
        loaded = latest()
        known = _recent = time.monotonic(), loaded if loaded and loaded.panel.active else None
    return known[1]


def forget() -> None:
    global _recent
    _recent = None


def apply_default_budget() -> None:
    """Give the site's panel a budget if a judge may cost money, unless it is unlimited."""
    loaded = latest()
    if loaded and any(judge.endpoint.may_cost_money for judge in loaded.judges):
        lacking = Panel.objects.filter(pk=loaded.panel.pk, daily_budget=None, unlimited=False)
        lacking.update(daily_budget=DEFAULT_DAILY_BUDGET)
        forget()


def is_same_model(one: str, other: str) -> bool:
    """Return whether two ids name one model at any provider, as openai/gpt-4o and gpt-4o do."""
    return one.casefold().rpartition("/")[2] == other.casefold().rpartition("/")[2]


def is_barred(player: Player, game: Game) -> bool:
    """Return whether a player is barred from a judged game because its model is on the panel.

    That way every match has the whole panel.
    """
    loaded = active_panel() if game.judged and player.kind == Kind.HOSTED else None
    return loaded is not None and loaded.has(player.endpoint.model)


def spent_today(panel: Panel) -> float:
    return total_charge(budget_of(panel).calls)


def budget_of(panel: Panel) -> Budget:
    lock = Panel.objects.filter(pk=panel.pk).select_for_update(no_key=True).first
    return Budget(panel.lineage, panel.daily_budget, lock, budget.start_of_today())


def asking(
    endpoints: Iterable[tuple[str, Endpoint]],
    place: tuple[int, int],
    seconds: float,
    pays: Budget,
) -> dict[str, judging.Ask]:
    """Return a function that asks each judge, by its name, for a match and a move.

    They raise `OverBudgetError` too. A judge whose server truncated the ballot gives no answer.
    """

    def asker(endpoint: Endpoint) -> judging.Ask:
        def ask(messages: list[ChatMessage]) -> str:
            try:
                completion = turns.ask(
                    endpoint,
                    messages,
                    seconds,
                    *place,
                    pays.reserve,
                    may_pause=lambda: False,
                    whole_only=True,
                )
            except OverBudgetError:
                raise
            except EndpointError as error:
                raise judging.NoAnswerError from error
            if completion.refusal:
                raise judging.NoAnswerError
            return completion.reply

        return ask

    return {name: asker(endpoint) for name, endpoint in endpoints}


def judged_games() -> list[str]:
    return [game.id for game in catalog.games().values() if game.judged]
