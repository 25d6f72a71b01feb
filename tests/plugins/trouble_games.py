"""Games that misbehave on request, plugged in as anybody's games would be."""

from arena_games.game import Game


def _game(name, number, **options):
    return Game(
        id=f"{name}-v0",
        number=number,
        family=name,
        rules=f"trouble_rules:{name}",
        description="A game for tests.",
        move_format="Answer [pass] or [win].",
        skills={"logic": 1},
        **options,
    )


GAMES = [
    _game("Trouble", 90001, turn_cap=50),
    _game("Stalled", 90006, bots={"random": "trouble_rules:stall"}),
    _game("Slow", 90007, turn_cap=2, bots={"random": "trouble_rules:pass_on"}),
    _game("Stillborn", 90002),
    _game("Crowd", 90003, min_players=3, max_players=3),
    _game("Touchy", 90004),
    _game("Doomed", 90005),
]
