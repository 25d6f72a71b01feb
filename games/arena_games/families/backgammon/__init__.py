from arena_games.game import LISTED_MOVES_BOT, OPENSPIEL, Game, Prompting, weigh

GAMES = [
    Game(
        id="Backgammon-v0",
        number=4230,
        family="Backgammon",
        rules=f"{__name__}.rules:Backgammon",
        needs=OPENSPIEL,
        description="Race fifteen checkers home by the dice, and hit those that stand alone.",
        move_format="Give both steps in one pair of brackets, as in [13/8 24/22] or [bar/22 6/5].",
        skills=weigh(planning=4, uncertainty=4, spatial=1, patterns=1),
        turn_cap=2100,
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
        engine=None,
        prompting=Prompting(lists_some_moves=True),
        length="long",
        differences=[
            "It is one game, with no doubling cube, and a gammon counts as any other win.",
            "A double is listed and clicked two steps at a time. A reply may give all four.",
            "A game that nobody has won after 501 turns is drawn.",
        ],
    )
]
