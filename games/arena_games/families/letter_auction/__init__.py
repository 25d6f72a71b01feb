from arena_games.game import Game, weigh
from arena_games.options import Whole

_MAIN = Game(
    id="LetterAuction-v0",
    number=2210,
    family="LetterAuction",
    rules=f"{__name__}.rules:LetterAuction",
    description="Bid for letters, then spell the word on which you spent the most.",
    move_format="Bid as in [bid 5], or [pass]; after the auction, give a word in square brackets.",
    skills=weigh(planning=3, patterns=2, uncertainty=1, mind=1),
    hidden=True,
    bots={"random": f"{__name__}.bots:bid_at_random"},
    adjustable=[Whole("starting_coins", "The coins of each seat", 1, 1000)],
    differences=[
        "The text is our own, and shows both players' coins and letters on every turn.",
        "A bid must be at least 1. A refused bid or word changes nothing.",
        "A word needs two letters or more, and must be in Arena's dictionary.",
        "A player with no word may say so, and scores 0.",
    ],
)

GAMES = _MAIN.with_variants({"medium": 2211, "hard": 2212})
