from arena_games.game import LISTED_MOVES_BOT, Game, weigh

_MAIN = Game(
    id="IteratedUltimatumGame-v0",
    number=4040,
    family="IteratedUltimatumGame",
    rules=f"{__name__}.rules:Ultimatum",
    description="One player offers a share of $50. If the other refuses, neither gets any.",
    move_format="Say what you like, with [Offer: $20], [Accept] or [Reject].",
    skills=weigh(persuasion=2, mind=2, planning=1),
    talk=True,
    chance=False,
    turn_cap=50,
    bots=LISTED_MOVES_BOT,
    differences=["The prompt says how the match is won."],
)

GAMES = _MAIN.with_variants({"alternate": 4041})
