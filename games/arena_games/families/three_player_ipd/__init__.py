from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="ThreePlayerIPD-v0",
        number=83,
        family="ThreePlayerIPD",
        name="Three-Player Prisoner's Dilemma",
        rules=f"{__name__}.rules:ThreePlayerIPD",
        description="Three players talk, then secretly help or betray each other, for five rounds.",
        move_format="In a chat, just speak. Then decide for both, as in [1 defect] [2 cooperate].",
        skills=weigh(mind=3, persuasion=2, bluffing=2, adaptability=2, planning=1),
        min_players=3,
        max_players=3,
        talk=True,
        hidden=True,
        chance=False,
        turn_cap=100,
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
        prompting=Prompting(boards_are_events=True),
        drawing=f"{__name__}.drawing:DRAWING",
        sets=["core"],
        adjustable=[
            Whole("num_rounds", "The rounds", 1, 100),
            Whole("communication_turns", "Each seat's turns to talk in a round", 1, 10),
            Whole("cooperate_reward", "The points when both cooperate", -100, 100),
            Whole("defect_reward", "The points for defecting alone", -100, 100),
            Whole("sucker_reward", "The points for cooperating alone", -100, 100),
            Whole("mutual_defect_reward", "The points when both defect", -100, 100),
        ],
        differences=[
            "A decision for each opponent is required. A missing one is not taken as cooperation.",
            "A second invalid move in a row ends the match: its player is last, the rest by score.",
            "The chat is shown to spectators too.",
        ],
    )
]
