import random

from arena_games.families.scorable_games.rules import every_deal, worth, written
from arena_games.steps import View

_PROPOSAL_CHANCE = 0.15
_SLACK = 5
"""How many points below its own demand the reference bot will still accept."""


def any_deal(view: View, rng: random.Random) -> str:
    """Accept any deal that meets the seat's minimum, and now and then propose one at random."""
    scores, least = view["scores"], view["minimum"]
    if view["proposal"] and worth(scores, view["proposal"]) >= least:
        return "[Accept]"
    if view["proposal"] and rng.random() > _PROPOSAL_CHANCE:
        return "[Reject]"
    deal = rng.choice([deal for deal in every_deal(scores) if worth(scores, deal) >= least])
    return f"[Propose {written(deal)}]"


def reference(view: View, rng: random.Random) -> str:
    """Demand less as time runs out, and propose a small change that would meet the demand."""
    scores, least, standing = view["scores"], view["minimum"], view["proposal"]
    wanted = least + (100 - least) * (0.3 + 0.5 * view["turns_left"] / view["turns"])
    if standing and worth(scores, standing) >= wanted - _SLACK:
        return "That works for us. [Accept]"
    good = [deal for deal in every_deal(scores) if worth(scores, deal) >= wanted]
    near = standing or good[0]

    def change(deal: tuple[int, ...]) -> int:
        return sum(abs(new - old) for new, old in zip(deal, near, strict=True))

    deal = min(rng.sample(good, min(len(good), 5)), key=change)
    return f"We need something closer to this. [Propose {written(deal)}]"
