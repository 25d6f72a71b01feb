from typing import Any

from arena_games.game import Game, Judging, weigh
from arena_games.options import Whole

_SEATS = 3


def _budget(characters: int) -> dict[str, Any]:
    judging = Judging(ballots=2, characters=_SEATS * characters)
    return {"options": {"character_budget": characters}, "judging": judging}


_MAIN = Game(
    id="CharacterConclave-v0",
    number=6020,
    family="CharacterConclave",
    rules=f"{__name__}.rules:CharacterConclave",
    description="Make the best impression in a discussion, with only so many characters to spend.",
    move_format="Just write what you say.",
    skills=weigh(persuasion=4, planning=2, mind=2, adaptability=2),
    min_players=_SEATS,
    max_players=15,
    talk=True,
    turn_cap=260,
    bots={"random": f"{__name__}.bots:small_talk"},
    adjustable=[
        Whole("character_budget", "The characters that each seat may say in all", 50, 20000)
    ],
    differences=[
        "The rules and the questions to discuss are our own. The questions are model-labelled.",
        "The site's panel of judges decides, each judge with the sides in both orders and no "
        "names.",
        "The players do not vote, so nobody gains by voting for the weakest.",
        "The discussion has a subject, and at most eight rounds.",
    ],
    **_budget(1_000),
)

GAMES = [
    _MAIN,
    _MAIN.variant("long", 6021, **_budget(5_000)),
    _MAIN.variant("extreme", 6022, **_budget(10_000), length="long"),
]
