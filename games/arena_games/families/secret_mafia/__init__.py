from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Number, Whole

GAMES = [
    Game(
        id="SecretMafia-v0",
        number=75,
        family="SecretMafia",
        rules=f"{__name__}.rules:SecretMafia",
        description="A hidden Mafia kills by night. By day the village talks and votes one out.",
        move_format="In a discussion, just speak. Otherwise name a player, as in [3].",
        skills=weigh(bluffing=3, persuasion=3, mind=2, logic=1, memory=1),
        min_players=6,
        max_players=15,
        teams=True,
        talk=True,
        hidden=True,
        rules_version=2,
        scored_alike_since=1,
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
        drawing=f"{__name__}.drawing:DRAWING",
        length="long",
        sets=["core"],
        adjustable=[
            Number(
                "mafia_ratio",
                "The share of the seats that are Mafia",
                0.1,
                0.35,
                told="About {:.0%} of the players are Mafia.",
            ),
            Whole(
                "discussion_rounds",
                "Each seat's turns to talk in a day",
                1,
                10,
                told="Each day has {} rounds of discussion.",
            ),
        ],
        differences=[
            "The Mafia still kills at night once the Doctor and the Detective are dead.",
            "Votes cast before an invalid move cannot kill a player twice or undo a win.",
            "A night target that was not offered is an invalid move.",
            "A day vote shows only its target. The Mafia may talk as it votes at night.",
        ],
    )
]
