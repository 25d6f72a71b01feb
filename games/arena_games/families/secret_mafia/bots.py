"""The reference bot for Secret Mafia. It sees roles and votes, but reads nobody's speech."""

import random

from arena_games.bots.choosing import best
from arena_games.steps import View

_ACCUSATIONS = (
    "I am on the village's side, and I suspect Player {}.",
    "Player {} has not convinced me. Unless the rest of you agree on another, that is my vote.",
    "A split vote only helps the Mafia. I suggest that we all vote for Player {}.",
)


def reference(view: View, rng: random.Random) -> str:
    """Vote with the crowd, and never against the bot's own seat or a partner in the Mafia."""
    seat, roles = view["turn"], view["roles"]
    strangers = [other for other in view["alive"] if roles[other] is None]
    if view["phase"] == "night":
        # Partners name the same victim, so that their vote is not split.
        return str(view["legal"][0] if roles[seat] == "Mafia" else rng.choice(view["legal"]))
    suspect = min(strangers, key=lambda other: (other - seat) % len(roles))
    if view["phase"] == "discussion":
        return rng.choice(_ACCUSATIONS).format(suspect)

    def worth(move: str) -> tuple[int, bool]:
        return view["votes"].count(int(move[1:-1])), move == f"[{suspect}]"

    return best([f"[{other}]" for other in strangers], worth, rng)
