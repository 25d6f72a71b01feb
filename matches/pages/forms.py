from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone

from agents.house import can_play, house_players, is_level
from agents.models import Kind, Player
from arena_games import bots, catalog
from arena_games.game import Game
from matches.matchmaking import queue
from matches.matchmaking.play_requests import PlayRequest
from matches.pages import level_choices

FRIENDS = "friends!"
"""The form's value for playing friends by a link. No player's slug looks like this."""
MODELS_OFFERED = 200
LATELY = timedelta(minutes=10)


def _game_choices() -> list[tuple[str, str]]:
    return [(game, game) for game in catalog.games()]


class PlayForm(forms.Form):
    game = forms.ChoiceField(required=False, choices=_game_choices)
    games = forms.MultipleChoiceField(required=False, choices=_game_choices)

    def __init__(self, *args: Any, game: Game | None = None) -> None:
        """Build the choice of opponents. With a game, only those that can play it are offered."""
        super().__init__(*args)
        self.house = house_players()
        # Bots of one policy play alike, so only the first is offered.
        offered: dict[object, Player] = {}
        for player in (*self.house, *active_models()):
            if game is None or can_play(player, game):
                offered.setdefault(player.policy if player.kind == Kind.BOT else player.pk, player)
        self._opponents = {player.slug: player for player in offered.values()}
        choices: list[tuple[str, Any]] = [("", "Anyone"), (FRIENDS, "Friends, by a link (unrated)")]
        choices += [
            (player.slug, f"{player.name} ({player.get_kind_display()})")
            for player in offered.values()
            if not is_level(player)
        ]
        if graded := [level for level in bots.LEVELS if level in offered]:
            labels = [(offered[level].slug, level_choices.label(level, game)) for level in graded]
            choices.append(("A bot at a level, in Elo points above random play", labels))
        self.fields["opponent"] = forms.ChoiceField(
            required=False,
            choices=choices,
            widget=forms.Select(attrs={} if game else {"form": "choice"}),
            error_messages={"invalid_choice": "That opponent is not available any more."},
        )

    def clean(self) -> None:
        if self.errors:
            return
        chosen = self.cleaned_data
        games = catalog.resolve([chosen["game"]] if chosen["game"] else chosen["games"])
        if not games:
            raise forms.ValidationError("Choose a game.")
        if not queue.playable_games().intersection(game.id for game in games):
            raise forms.ValidationError(queue.why_closed(games[0].id))
        opposed = [game for game in games if game.seats > 1]
        if opposed and chosen["opponent"] == FRIENDS:
            self.play_request = PlayRequest.among_friends([game.id for game in opposed])
        elif opposed and (opponent := self._opponents.get(chosen["opponent"])):
            if not (shared := [game.id for game in opposed if can_play(opponent, game)]):
                if is_level(opponent):
                    raise forms.ValidationError(
                        level_choices.why_missing(opponent.policy, opposed[0])
                    )
                raise forms.ValidationError(f"{opponent} does not play {opposed[0].title}.")
            self.play_request = PlayRequest.against(shared, opponent)
        else:
            self.play_request = PlayRequest([game.id for game in games])


def active_models() -> list[Player]:
    """Return the models to offer as opponents: hosted ones, and remote ones that played lately.

    Listing those now in the queue would reveal a person's next opponent.
    """
    hosted = Q(kind=Kind.HOSTED, owner__isnull=False)
    recent = Q(kind=Kind.REMOTE, rating__played_at__gt=timezone.now() - LATELY)
    free = Player.objects.active().filter(hosted | recent, entered=False)
    return list(free.distinct().order_by("key")[:MODELS_OFFERED])
