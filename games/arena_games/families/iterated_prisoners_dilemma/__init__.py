from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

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
        differences=[
            "The prompt says how the match is won.",
            "A reply with no decision is invalid, not cooperation.",
        ],
    )
]
