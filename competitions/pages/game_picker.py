"""The list in which an organiser ticks a track's games."""

from collections.abc import Mapping
from typing import Any

from django import forms

from arena_games import catalog
from matches.matchmaking import queue


class GamePicker(forms.CheckboxSelectMultiple):
    """Offers the games that a track can have. Its value is their ids, with commas between."""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> str:
        return str(data.get(name, ""))

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        """List the ticked games first and in their order, so that saving does not change it."""
        ticked = [game.strip() for game in (value or "").split(",") if game.strip()]
        playable = map(catalog.games().__getitem__, queue.playable_games())
        offered = [game.id for game in playable if game.ranked and game.seats > 1]
        offered.sort(key=lambda game: catalog.game_title(game).casefold())
        self.choices = [(game, _label(game)) for game in dict.fromkeys([*ticked, *offered])]
        return super().get_context(name, ticked, attrs)


def _label(game_id: str) -> str:
    game, title = catalog.games().get(game_id), catalog.game_title(game_id)
    return f"{title}, for {game.seats}" if game and game.seats > 2 else title
