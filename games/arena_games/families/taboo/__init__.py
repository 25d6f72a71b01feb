from arena_games.game import Game, weigh
from arena_games.options import SomeOf, Values, Whole, require

_CATEGORIES = ("animals", "cars", "city/country", "food", "literature", "people", "things", "tv")
_FEWEST_CARDS = 84
"""The number of cards in the smallest category."""


def _fit(values: Values) -> None:
    require(
        values["max_rounds"] * values["max_attempts_per_player"] <= _FEWEST_CARDS,
        f"max_rounds times max_attempts_per_player must be at most {_FEWEST_CARDS}, or the cards "
        "could run out.",
    )


_MAIN = Game(
    id="Taboo-v0",
    number=2220,
    family="Taboo",
    rules=f"{__name__}.rules:Taboo",
    description="Lead your team to a secret word without using the most obvious clues.",
    move_format="As Clue Giver, just write your clue. Otherwise guess, as in [elephant].",
    skills=weigh(mind=3, patterns=2, memory=1, adaptability=1),
    min_players=4,
    max_players=14,
    seat_step=2,
    teams=True,
    talk=True,
    hidden=True,
    turn_cap=1100,
    rules_version=3,
    scored_alike_since=1,
    bots={"random": f"{__name__}.bots:by_spelling"},
    length="long",
    adjustable=[
        SomeOf("categories", "What a match draws its category from", _CATEGORIES),
        Whole("max_rounds", "The rounds, by both teams together", 2, 20, even=True),
        Whole("max_attempts_per_player", "The clues in a round", 1, 10),
    ],
    fit_options=_fit,
    differences=[
        "The text is our own. It names the category, and each secret once it is guessed.",
        "A round is six clues, whatever the size of the teams.",
        "A guess may leave out accents, punctuation and a card's note in parentheses.",
        "A forbidden word may not be spaced out or made plural, and teammates never see it.",
        "Two invalid moves in a row, by a Guesser too, forfeit the secret and the round.",
        "A team cannot run out of cards.",
    ],
)

GAMES = _MAIN.with_variants(
    {
        "animals": 2221,
        "cars": 2222,
        "city/country": 2223,
        "food": 2224,
        "literature": 2225,
        "people": 2226,
        "tv": 2227,
        "long": 2228,
        "full": 2229,
    }
)
