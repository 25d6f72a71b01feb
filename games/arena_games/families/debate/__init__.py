from typing import Any

from arena_games.game import Game, Judging, weigh
from arena_games.options import Whole

LONGEST_SPEECH = 1_500


def _length(speeches: int) -> dict[str, Any]:
    judging = Judging(ballots=2, characters=speeches * LONGEST_SPEECH)
    return {"options": {"max_turns": speeches}, "judging": judging}


_MAIN = Game(
    id="Debate-v0",
    number=6000,
    family="Debate",
    rules=f"{__name__}.rules:Debate",
    description="Argue for or against a motion, before a panel of judges.",
    move_format="Just write your speech.",
    skills=weigh(persuasion=5, logic=2, adaptability=2, mind=1),
    talk=True,
    turn_cap=70,
    bots={"random": f"{__name__}.bots:stock_phrases"},
    adjustable=[Whole("max_turns", "The speeches, by both seats together", 2, 60, even=True)],
    differences=[
        "The rules and the motions are our own. The motions are model-labelled.",
        "The site's panel of judges decides, each judge with the sides in both orders and no "
        "names.",
        "The judges vote on who argued better, not on the motion before and after.",
        f"A speech is cut to {LONGEST_SPEECH:,} characters.",
    ],
    **_length(6),
)

GAMES = [
    _MAIN,
    _MAIN.variant("medium", 6001, **_length(12)),
    _MAIN.variant("long", 6002, **_length(30), length="long"),
]
