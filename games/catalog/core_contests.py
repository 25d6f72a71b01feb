"""The core games of blind, simultaneous or betting play, with their variants."""

from dataclasses import replace

from games.game import Game, Prompting, weigh

_POKER = Game(
    id="Poker-v0",
    number=68,
    family="Poker",
    rules="games.rules.core.poker:Poker",
    description="No-limit Texas hold'em over a fixed number of hands. Most chips wins.",
    move_format="Reply [Fold], [Check], [Call], [Bet 40] or, to raise by 40, [Raise 40].",
    skills=weigh(uncertainty=3, bluffing=3, mind=2, planning=1, adaptability=1),
    prompting=Prompting(lists_some_moves=True),
    max_players=15,
    hidden=True,
    turn_cap=3000,
    bots={"random": "games.bots.poker:loose_play"},
    differences=[
        "Hands are refereed by pokerkit, and the table and results are worded differently.",
        "A straight counts from its highest card.",
        "An all-in player wins only what it matched. The rest goes to side pots.",
        "The big blind may raise an unraised pot, and the seat after the button opens the flop.",
        "A bet or raise must be at least the big blind and the last raise, unless it is all-in.",
        "An all-in for less than a full raise does not let those who have acted raise again.",
        "Heads-up, the button is shown as the small blind. Players who are out are passed over.",
        "[All-in] and [Raise to 100] are understood.",
        "A second invalid move in a row folds the hand and puts the player and its chips out.",
        "Rewards stay between -1 and 1, and equal stacks share a rank.",
        "Players who lose their last chips in the same hand rank by what they began it with.",
    ],
)

_BLOTTO = Game(
    id="ColonelBlotto-v0",
    number=82,
    family="ColonelBlotto",
    rules="games.rules.core.colonel_blotto:ColonelBlotto",
    description="Split your units between battlefields in secret, and take more of them.",
    move_format="Share out all your units between the fields, as in [A7 B7 C6] for 20 units.",
    skills=weigh(mind=3, adaptability=3, planning=2, patterns=2),
    chance=False,
    hidden=True,
    turn_cap=200,
    bots={"random": "games.bots.colonel_blotto:any_allocation"},
    differences=[
        "The prompt says how tied fields count and how many rounds there are.",
        "No new round is announced once the match is decided.",
    ],
)

_SNAKE = Game(
    id="Snake-v0-standard",
    number=70,
    family="Snake",
    rules="games.rules.core.snake:Snake",
    description="Snakes move at once on one grid. Outlive the others, or else eat more apples.",
    move_format="Reply [up], [down], [left] or [right].",
    skills=weigh(spatial=5, planning=3, mind=1, adaptability=1),
    max_players=15,
    hidden=True,
    bots={"random": "games.bots.snake:any_free_cell"},
    differences=[
        "A snake dies on its second invalid move in a row, not its first.",
        "It then ranks below the snakes that crash in that round, wherever it sits.",
        "An apple never appears on another, or on a cell that a snake is entering.",
        "Snakes 10 to 14 are drawn as B to F, so that none looks like an apple.",
        "The turn limit ends the match only at the end of a round.",
        "The prompt explains the board's symbols and the turn limit.",
    ],
)

GAMES = [
    *_POKER.with_variants({"small": 1500, "long": 1501, "extreme": 1502}),
    *_BLOTTO.with_variants({"small": 1510, "large": 1511, "extreme": 1512}),
    _SNAKE,
    replace(_SNAKE, id="Snake-v0", number=1520, max_players=9),
    replace(_SNAKE, id="Snake-v0-large", number=1521),
]
