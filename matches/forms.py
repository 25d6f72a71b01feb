from typing import Any

from django import forms

from agents.house import can_play, house_players
from agents.models import Kind, Player
from games import catalog
from games.game import Game
from matches.wishes import Wish


class PlayForm(forms.Form):
    game = forms.ChoiceField(choices=lambda: [(game, game) for game in catalog.games()])

    def __init__(self, *args: Any, game: Game | None = None) -> None:
        """With a game, only the opponents that can play it are offered."""
        super().__init__(*args)
        # Bots of one policy play alike, so only the first is offered.
        offered: dict[object, Player] = {}
        for player in house_players():
            if game is None or can_play(player, game):
                offered.setdefault(player.policy if player.kind == Kind.BOT else player.pk, player)
        self._house = {player.slug: player for player in offered.values()}
        self.fields["opponent"] = forms.ChoiceField(
            required=False,
            choices=[("", "Anyone")]
            + [(p.slug, f"{p.name} ({p.get_kind_display()})") for p in self._house.values()],
        )

    def clean(self) -> None:
        if self.errors:
            return
        game = catalog.games()[self.cleaned_data["game"]]
        opponent = self._house.get(self.cleaned_data["opponent"])
        if opponent and game.seats > 1 and not can_play(opponent, game):
            raise forms.ValidationError(f"{opponent} does not play {game.id}.")
        self.wish = Wish(game, opponent.pk if opponent and game.seats > 1 else None)
