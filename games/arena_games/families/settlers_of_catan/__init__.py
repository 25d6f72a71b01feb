from arena_games.game import Game, Prompting, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="SettlersOfCatan-v0",
        number=6160,
        family="SettlersOfCatan",
        rules=f"{__name__}.rules:SettlersOfCatan",
        description="Settle an island, trade its goods and be the first to ten points.",
        move_format=(
            "Give one move, as in [settle 12], [road 12 16], [bank wood for ore], "
            "[offer player 1: 2 wood for 1 ore] or [end]."
        ),
        skills=weigh(planning=4, uncertainty=2, spatial=2, mind=1, adaptability=1),
        min_players=3,
        max_players=4,
        ladder_players=4,
        hidden=True,
        turn_cap=3000,
        bots={"random": f"{__name__}.bots:any_move", "reference": f"{__name__}.bots:reference"},
        drawing=f"{__name__}.drawing:DRAWING",
        prompting=Prompting(lists_some_moves=True),
        aliases=["Catan"],
        length="long",
        options={"winning_score": 10, "max_rounds": 40},
        adjustable=[
            Whole("winning_score", "The points that win", 3, 15),
            Whole("max_rounds", "The rounds after which points decide", 1, 200),
        ],
        differences=[
            "The code and its text are our own. Players choose their own first settlements, and "
            "there are harbours, the robber and development cards.",
            "Moves are named, and not numbered in a menu.",
            "The dice are rolled as a turn begins, and discards come from the largest piles.",
            "A trade is an offer of one good for another to one player, twice a turn, with no "
            "talk.",
            "The bank never runs out. After 40 rounds, players are ranked by their points.",
        ],
    )
]
