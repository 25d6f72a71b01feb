from arena_games.game import LISTED_MOVES_BOT, Game, Prompting, weigh
from arena_games.options import Whole

GAMES = [
    Game(
        id="NewRecruit-v0",
        number=4100,
        family="NewRecruit",
        rules=f"{__name__}.rules:NewRecruit",
        description="A recruiter and a candidate settle eight terms that each scores in secret.",
        move_format=(
            "Say what you like, then [Accept], [Reject] or choose a letter for each "
            "issue, as in [Propose CCAACCCC]."
        ),
        skills=weigh(persuasion=3, mind=2, logic=1, planning=1),
        talk=True,
        hidden=True,
        chance=False,
        turn_cap=50,
        bots=LISTED_MOVES_BOT,
        prompting=Prompting(lists_some_moves=True),
        adjustable=[Whole("max_turns", "The limit on turns, by both seats together", 2, 100)],
        differences=[
            "The prompt names the other side and says how the match is won.",
            "The match lasts the ten turns that the prompt gives, not eleven.",
            "A proposal is refused unless it has exactly eight letters.",
        ],
    )
]
