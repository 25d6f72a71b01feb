"""What a run may cost: the estimate before it, and the cap during it."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence

from agents.hosting import budget
from agents.models import Call, Endpoint
from games import bots, catalog
from games.referee.pool import History, referees
from games.steps import Setup, as_prompt, lines_for, view_for
from tournaments.entrants import Entrant
from tournaments.models import Fixture

CHARACTERS_A_TOKEN = 3.5
REPLY_TOKENS = 300


class RunPurse:
    """A hard cap. A call goes out only if its highest possible cost fits beside those in flight."""

    def __init__(self, cap: float | None, spent: float) -> None:
        self.spent = spent
        self._cap = cap
        self._held: dict[int, float] = {}
        self._changed = threading.Condition()

    def reserve(self, endpoint: Endpoint, prompt: str, call: Call) -> bool:
        call.player, call.lineage = endpoint.player, endpoint.player.lineage
        most = call.cost = budget.most_it_can_cost(endpoint, prompt)
        with self._changed:
            # Calls in flight usually cost less than they hold, so wait before giving up.
            self._changed.wait_for(lambda: self._fits(most or 0) or not self._held)
            if not self._fits(most or 0):
                return False
            self._held[id(call)] = most or 0
        if self._cap is not None:
            call.save()  # If we are killed now, a resumed run still counts it.
        return True

    def settle(self, call: Call) -> None:
        with self._changed:
            del self._held[id(call)]
            self.spent += call.cost or 0
            self._changed.notify_all()

    def _fits(self, cost: float) -> bool:
        return self._cap is None or self.spent + sum(self._held.values()) + cost <= self._cap


def estimate(
    fixtures: Sequence[Fixture], entrants: Mapping[str, Entrant], turns: int
) -> dict[str, float | None]:
    """For each model, from the prompts of one match between bots. None where it cannot be known."""
    seats = Counter((name, fixture.game) for fixture in fixtures for name in fixture.lineup if name)
    costs: dict[str, float | None] = {}
    sizes: dict[str, list[int]] = {}
    for (name, game), matches in seats.items():
        if entrants[name].endpoint is None:
            continue
        endpoint, so_far = entrants[name].endpoint_for(game), costs.get(name, 0.0)
        if so_far is None or endpoint.cost(0, 0) is None or not catalog.games()[game].bots:
            costs[name] = None
            continue
        prompts = sizes[game] = sizes.get(game) or _prompt_sizes(game, turns)
        read = (sum(prompts) + len(prompts) * len(endpoint.system_prompt)) / CHARACTERS_A_TOKEN
        written = len(prompts) * min(REPLY_TOKENS, endpoint.token_limit or REPLY_TOKENS)
        a_table = endpoint.cost(int(read), written) or 0
        costs[name] = so_far + matches * a_table / catalog.games()[game].seats
    return costs


def _prompt_sizes(game_id: str, turns: int) -> list[int]:
    game = catalog.games()[game_id]
    setup = Setup(game.id, game.rules_version, 0, game.seats, turns)
    steps, sizes = [referees.open(setup)], []
    seen = [0] * game.seats
    while (seat := steps[-1].to_move) is not None:
        for each in range(game.seats):
            seen[each] += len(as_prompt(lines_for(each, steps[-1].messages)))
        sizes.append(seen[seat])
        reply = bots.reply(game, "random", view_for(seat, steps[-1].views), 0, len(steps))
        history = History(
            setup, steps[-1].digest, lambda k: [step.action for step in steps[1 + k :]]
        )
        steps.append(referees.play(history, reply))
    return sizes
