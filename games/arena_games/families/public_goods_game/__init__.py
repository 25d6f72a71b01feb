from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Number, Whole

GAMES = [
    Game(
        id="PublicGoodsGame-v0",
        number=4080,
        family="PublicGoodsGame",
        rules=f"{__name__}.rules:PublicGoods",
        description="Talk, then pay in secret into a pot that grows and is shared by everybody.",
        move_format=(
            "In a conversation, put what others should read in {braces}. Otherwise give "
            "your contribution, as in [10]."
        ),
        skills=weigh(persuasion=2, mind=2, bluffing=1, logic=1),
        max_players=15,
        ladder_players=3,
        talk=True,
        hidden=True,
        chance=False,
        turn_cap=600,
        bots=LISTED_MOVES_BOT,
        prompting=Prompting(boards_are_events=True),
        adjustable=[
            Whole("num_rounds", "The rounds", 1, 50),
            Whole("communication_turns", "Each seat's turns to talk in a round", 1, 10),
            Whole("endowment", "Each seat's tokens in a round", 15, 1000),
            Number("multiplication_factor", "What the pot is multiplied by", 1, 20),
        ],
        differences=[
            "The prompt says how the match is won.",
            "A player's elimination for invalid moves ends the match.",
            "A message is shown on one line, so that it cannot pass for another player's.",
            "When all totals are equal, everybody draws rather than wins.",
        ],
    )
]
