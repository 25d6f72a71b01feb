"""The games that the admins have switched off."""

from arena_games import catalog
from matches import queries
from matches.models import GameSwitch


def sync_games() -> None:
    known = set(GameSwitch.objects.values_list("game", flat=True))
    GameSwitch.objects.bulk_create(
        GameSwitch(game=game) for game in catalog.games() if game not in known
    )


def switched_off() -> set[str]:
    """Return the games that are off, with all the variants of those that are a main game."""
    if not (named := queries.games_switched_off()):
        return named
    families = {game.family for game in catalog.families() if game.id in named}
    return named | {game.id for game in catalog.games().values() if game.family in families}
