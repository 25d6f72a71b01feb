from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Changes, Values, Whole, require


def _fit(values: Values) -> Changes:
    low, high = values["min_guess"], values["max_guess"]
    require(low < high, "min_guess must be below max_guess.")
    return {"move_format": f"Guess a number from {low} to {high}, as in [{(low + high) // 2}]."}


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
        adjustable=[
            Whole("num_rounds", "The rounds", 1, 200),
            Whole("min_guess", "The lowest guess", 0, 999),
            Whole("max_guess", "The highest guess", 1, 1000),
        ],
        fit_options=_fit,
    )
]
