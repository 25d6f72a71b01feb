from typing import Any

from arena_games.game import Game, Prompting, weigh
from arena_games.options import Switch, Whole


def _table(scenario: str, seats: int, turns: int, *, unanimous: bool = False) -> dict[str, Any]:
    options = {"scenario": scenario, "max_rounds": turns, "unanimous": unanimous}
    return {"options": options, "min_players": seats, "max_players": seats}


_MAIN = Game(
    id="ScorableGames-v0",
    number=6150,
    family="ScorableGames",
    rules=f"{__name__}.rules:ScorableGames",
    description="Several parties bargain over one deal, each with its own secret scores.",
    move_format="Talk, and end with [Propose A1 B2 C3 D1 E2], [Accept] or [Reject].",
    skills=weigh(persuasion=3, mind=3, planning=2, logic=2),
    talk=True,
    hidden=True,
    turn_cap=290,
    bots={"random": f"{__name__}.bots:any_deal", "reference": f"{__name__}.bots:reference"},
    prompting=Prompting(lists_some_moves=True),
    length="long",
    adjustable=[
        Whole("max_rounds", "The limit on turns, by all seats together", 10, 500),
        Switch("unanimous", "Whether every party must accept a deal"),
    ],
    differences=[
        "The code and the scenarios are our own. The scenarios are model-labelled.",
        "The scores are dealt anew for each match, and some deal always suits every party.",
        "The options go inside the brackets of a proposal.",
        "An invalid move is never turned into a vote. The conservative variant needs every party "
        "to accept instead.",
    ],
    **_table("harbour", 6, 120),
)

GAMES = [
    _MAIN,
    _MAIN.variant("conservative", 6151, **_table("harbour", 6, 120, unanimous=True)),
    _MAIN.variant("game1", 6152, **_table("railway", 6, 120)),
    _MAIN.variant("game2", 6153, **_table("festival", 6, 120)),
    _MAIN.variant("game3", 6154, **_table("river", 6, 120)),
    _MAIN.variant("7players", 6155, **_table("harbour", 7, 140)),
    _MAIN.variant("medicalethics", 6156, **_table("trial", 4, 80)),
    _MAIN.variant("vendorretailer", 6157, **_table("supply", 2, 40), length="medium"),
]
