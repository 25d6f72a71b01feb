"""Word games."""

from games.game import Game, weigh

_TABOO_VARIANTS = {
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

GAMES = [
    Game(
        id="WordChains-v0",
        number=2200,
        family="WordChains",
        rules="games.rules.boards.word_chains:WordChains",
        description="Each word starts with the last one's final letter, and is one letter longer.",
        move_format="Give one word, as in [apple].",
        skills=weigh(memory=3, patterns=2, planning=1),
        differences=[
            "It uses Arena's dictionary, and starts from an everyday noun.",
            "The prompt says that a word must be exactly one letter longer.",
            "A word that no word can follow wins at once.",
        ],
    ),
    *Game(
        id="LetterAuction-v0",
        number=2210,
        family="LetterAuction",
        rules="games.rules.boards.letter_auction:LetterAuction",
        description="Bid for letters, then spell the word on which you spent the most.",
        move_format=(
            "Bid as in [bid 5], or [pass]; after the auction, give a word in square brackets."
        ),
        skills=weigh(planning=3, patterns=2, uncertainty=1, mind=1),
        hidden=True,
        bots={"random": "games.bots.unlisted:bid_at_random"},
        differences=[
            "The text is our own, and shows both players' coins and letters on every turn.",
            "A bid must be at least 1. A refused bid or word changes nothing.",
            "A word needs two letters or more, and must be in Arena's dictionary.",
            "A player with no word may say so, and scores 0.",
        ],
    ).with_variants({"medium": 2211, "hard": 2212}),
    *Game(
        id="Taboo-v0",
        number=2220,
        family="Taboo",
        rules="games.rules.boards.taboo:Taboo",
        description="Lead your team to a secret word without using the most obvious clues.",
        move_format="As Clue Giver, just write your clue. Otherwise guess, as in [elephant].",
        skills=weigh(mind=3, patterns=2, memory=1, adaptability=1),
        rules_version=2,
        min_players=4,
        max_players=14,
        seat_step=2,
        teams=True,
        talk=True,
        hidden=True,
        turn_cap=1100,
        differences=[
            "The text is our own. It names the category, and each secret once it is guessed.",
            "A round is six clues, whatever the size of the teams.",
            "A guess may leave out accents, punctuation and a card's note in parentheses.",
            "A forbidden word may not be spaced out or made plural, and teammates never see it.",
            "Two invalid moves in a row, by a Guesser too, forfeit the secret and the round.",
            "A team cannot run out of cards.",
        ],
    ).with_variants(_TABOO_VARIANTS),
]
