from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

GAMES = [
    Game(
        id="IteratedTwoThirdsAverage-v0",
        number=4030,
        family="IteratedTwoThirdsAverage",
        rules=f"{__name__}.rules:TwoThirdsAverage",
        description="For ten rounds, guess nearer to two thirds of the average of both guesses.",
        move_format="Guess a number from 0 to 100, as in [42].",
        skills=weigh(logic=3, mind=1),
        hidden=True,
        chance=False,
        turn_cap=50,
        bots=LISTED_MOVES_BOT,
        prompting=Prompting(lists_some_moves=True),
        length="short",
    )
]
