"""The core games of dice and few cards, with their variants."""

from games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

_PIG_DICE = Game(
    id="PigDice-v0",
    number=52,
    family="PigDice",
    rules="games.rules.core.pig_dice:PigDice",
    description="Keep rolling to build a total, and bank it before a one wipes it out.",
    move_format="Answer [roll] or [hold].",
    skills=weigh(uncertainty=6, planning=2, adaptability=2),
    turn_cap=1200,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.odds:pig_dice"},
)
_LIARS_DICE = Game(
    id="LiarsDice-v0",
    number=6,
    family="LiarsDice",
    rules="games.rules.core.liars_dice:LiarsDice",
    description="Bid on everybody's hidden dice, and call the bids that you doubt.",
    move_format="Bid a quantity and a face, as in [Bid: 3, 4], or answer [Call].",
    skills=weigh(bluffing=4, uncertainty=4, mind=2),
    prompting=Prompting(boards_are_events=True),
    max_players=15,
    hidden=True,
    turn_cap=3000,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.odds:liars_dice"},
    differences=[
        "More dice of a lower face is a higher bid, as the library's own prompt says.",
        "A bid cannot be for no dice, or for more than are in play. The prompt says so.",
    ],
)
_KUHN_POKER = Game(
    id="KuhnPoker-v0",
    number=1100,
    family="KuhnPoker",
    rules="games.rules.core.kuhn_poker:KuhnPoker",
    description="Poker cut down to three cards and one bet. Most chips after a few rounds wins.",
    move_format="Answer [check], [bet], [call] or [fold].",
    skills=weigh(bluffing=4, uncertainty=3, mind=2, adaptability=1),
    prompting=Prompting(boards_are_events=True),
    hidden=True,
    turn_cap=160,
    bots=LISTED_MOVES_BOT | {"reference": "games.bots.odds:kuhn_poker"},
    differences=["Bets and calls go into the pot.", "No round is dealt after the last one."],
)

GAMES = [
    *_PIG_DICE.with_variants({"short": 1110, "long": 1111}),
    *(_PIG_DICE.variant(str(target), 1111 + target // 50) for target in range(50, 501, 50)),
    *_LIARS_DICE.with_variants({"small": 1130, "large": 1131}),
    *_KUHN_POKER.with_variants({"short": 1101, "medium": 1102, "long": 1103, "extreme": 1104}),
]
