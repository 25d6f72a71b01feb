"""The house players that a competition lets fill a seat."""

from agents.house import can_play, house_players
from agents.models import Player
from agents.names import name_key
from arena_games import catalog
from competitions.config.definition import Definition


def named_in(definition: Definition) -> list[Player]:
    """Return the house players that the definition names as fillers, with models first.

    Naming a bot names its copies too, since a player takes only one seat of a match.
    """
    if not definition.fillers:
        return []
    house, keys = house_players(), {name_key(name) for name in definition.fillers}
    policies = {player.policy for player in house if player.key in keys} - {""}
    named = [player for player in house if player.key in keys or player.policy in policies]
    return sorted(named, key=lambda player: bool(player.policy))


def for_game(fillers: list[Player], game: str) -> list[Player]:
    """Return the fillers that can play the game, in the order given: models before bots."""
    return [player for player in fillers if can_play(player, catalog.games()[game])]
