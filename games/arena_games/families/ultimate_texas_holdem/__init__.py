from arena_games.game import LISTED_MOVES_BOT, Game, weigh
from arena_games.options import Values, Whole, require

MOST_ANTES_STAKED = 6
"""The most that one hand can stake, in antes: the ante, the blind and the largest bet."""


def _fit(values: Values) -> None:
    least = MOST_ANTES_STAKED * values["ante_amount"]
    require(
        values["start_chips"] >= least,
        f"At this ante_amount, start_chips must be at least {least}.",
    )


GAMES = [
    Game(
        id="UltimateTexasHoldem-v0",
        number=6130,
        family="UltimateTexasHoldem",
        name="Ultimate Texas Hold'em",
        rules=f"{__name__}.rules:UltimateTexasHoldem",
        description="Hold'em against the dealer: the earlier you raise, the more you may bet.",
        move_format="Bet with [4x], [2x] or [1x], or else [check] or [fold].",
        skills=weigh(uncertainty=6, planning=2, logic=2),
        min_players=1,
        max_players=1,
        hidden=True,
        turn_cap=130,
        par=0.5,  # Ending with the starting chips scores this.
        bots=LISTED_MOVES_BOT | {"reference": f"{__name__}.bots:reference"},
        options={"max_turns": 20, "start_chips": 1_000, "ante_amount": 25},
        adjustable=[
            Whole("max_turns", "The hands", 1, 200),
            Whole("start_chips", "The chips to start with", 12, 1000000),
            Whole("ante_amount", "The ante, and the blind", 2, 10000),
        ],
        fit_options=_fit,
        differences=[
            "The code and its text are our own. Hands are ranked by the pokerkit package.",
            "There are 20 hands, not 1,000, and the reward is the final chips over 2,000, up to 1.",
            "After a bet the hand is played out at once, with no turns to skip.",
        ],
    )
]
