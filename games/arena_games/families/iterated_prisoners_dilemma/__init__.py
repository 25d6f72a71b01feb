from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="IteratedPrisonersDilemma-v0",
        number=4010,
        family="IteratedPrisonersDilemma",
        name="Iterated Prisoner's Dilemma",
        rules=f"{__name__}.rules:PrisonersDilemma",
        description="Talk, then cooperate or defect in secret, ten times. The higher total wins.",
        move_format="In a conversation, just speak. Otherwise reply [Cooperate] or [Defect].",
        skills=weigh(mind=2, persuasion=2, bluffing=1, adaptability=1),
        talk=True,
        hidden=True,
        chance=False,
        turn_cap=100,
        bots=LISTED_MOVES_BOT,
        prompting=Prompting(boards_are_events=True),
        adjustable=[
            Whole("num_rounds", "The rounds", 1, 100),
            Whole("communication_turns", "Each seat's turns to talk in a round", 1, 10),
            Whole("cooperate_reward", "The points when both cooperate", -100, 100),
            Whole("defect_reward", "The points for defecting alone", -100, 100),
            Whole("sucker_reward", "The points for cooperating alone", -100, 100),
            Whole("mutual_defect_reward", "The points when both defect", -100, 100),
        ],
        differences=[
            "The prompt says how the match is won.",
            "A reply with no decision is invalid, not cooperation.",
        ],
    )
]
