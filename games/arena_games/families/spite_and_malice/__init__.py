from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh

GAMES = [
    Game(
        id="SpiteAndMalice-v0",
        number=3070,
        family="SpiteAndMalice",
        rules=f"{__name__}.rules:SpiteAndMalice",
        description="Race to play out your payoff pile onto shared piles that run upwards.",
        move_format="Give one or more moves, such as [draw], [play A♠ 0] or [discard 7H 1].",
        skills=weigh(planning=3, logic=1, uncertainty=1),
        hidden=True,
        bots=LISTED_MOVES_BOT,
        prompting=Prompting(lists_some_moves=True),
        length="long",
        differences=[
            "You may draw only at the start of your turn or with an empty hand.",
            "A player with no move is passed over. If both are, equal payoff piles draw.",
            "A run of moves stops at an illegal one, which is invalid only if it came first.",
            "The board shows the opponent's face-up cards, and moves are reported to everybody.",
        ],
    )
]
