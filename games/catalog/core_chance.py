"""The core games of dice and few cards, with their variants."""

from games.game import LISTED_MOVES_BOT, Game, weigh

_PIG_DICE = Game(
    id="PigDice-v0",
    number=52,
    family="PigDice",
    rules="games.rules.core.pig_dice:PigDice",
    description="Keep rolling to build a total, and bank it before a one wipes it out.",
    move_format="Answer [roll] or [hold].",
    skills=weigh(uncertainty=6, planning=2, adaptability=2),
    turn_cap=1200,
    bots=LISTED_MOVES_BOT,
)
_LIARS_DICE = Game(
    id="LiarsDice-v0",
    number=6,
    family="LiarsDice",
    rules="games.rules.core.liars_dice:LiarsDice",
    description="Bid on everybody's hidden dice, and call the bids that you doubt.",
    move_format="Bid a quantity and a face, as in [Bid: 3, 4], or answer [Call].",
    skills=weigh(bluffing=4, uncertainty=4, mind=2),
    max_players=15,
    hidden=True,
    turn_cap=3000,
    bots=LISTED_MOVES_BOT,
)

GAMES = [_PIG_DICE, _LIARS_DICE]
