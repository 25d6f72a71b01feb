import random

from arena_games.steps import View


def reference(view: View, rng: random.Random) -> str:
    """Cooperate with whoever has never defected on the bot, except in the last two rounds."""
    seat = view["turn"]
    others = [other for other in range(3) if other != seat]
    trusted = [
        other for other in others if all(past[other][seat] != "defect" for past in view["history"])
    ]
    if view["phase"] == "conversation":
        if not trusted:
            return "You have both defected on me, so I will defect on both of you."
        friends = " and ".join(f"Player {other}" for other in trusted)
        return f"I will cooperate with {friends}, and will never again with anybody who defects."
    if view["round"] >= view["rounds"] - 1:
        trusted = []
    return " ".join(f"[{o} {'cooperate' if o in trusted else 'defect'}]" for o in others)
