from arena_games.game import Game, weigh

GAMES = [
    Game(
        id="WordChains-v0",
        number=2200,
        family="WordChains",
        rules=f"{__name__}.rules:WordChains",
        description="Each word starts with the last one's final letter, and is one letter longer.",
        move_format="Give one word, as in [apple].",
        skills=weigh(memory=3, patterns=2, planning=1),
        rules_version=2,
        scored_alike_since=1,
        bots={"random": f"{__name__}.bots:any_word"},
        differences=[
            "It uses Arena's dictionary, and starts from an everyday noun.",
            "The prompt says that a word must be exactly one letter longer.",
            "A word that no word can follow wins at once.",
        ],
    )
]
