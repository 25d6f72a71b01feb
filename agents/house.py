"""The players that the site itself fields: its bots, and the operator's hosted models."""

from django.core.exceptions import ValidationError
from django.db import transaction

from agents import credentials
from agents.models import Endpoint, Kind, Player
from agents.names import clean_name, name_key
from games import catalog
from games.game import Game

FILLER_POLICY = "random"
"""The policy of the bots that fill matches and take over from seats that leave."""


def sync_bots() -> None:
    """A player takes one seat of a match, so there are fillers enough for the largest game."""
    games = catalog.games().values()
    fillers = max(game.seats for game in games)
    for policy in sorted({policy for game in games for policy in game.bots}):
        for copy in range(1, fillers + 1 if policy == FILLER_POLICY else 2):
            name = f"House {policy.title()} Bot" + (f" {copy}" if copy > 1 else "")
            Player.objects.get_or_create(
                key=name_key(name), defaults={"name": name, "kind": Kind.BOT, "policy": policy}
            )


def house_players() -> list[Player]:
    players = Player.objects.active().filter(kind__in=[Kind.BOT, Kind.HOSTED], owner=None)
    return list(players.select_related("endpoint").order_by("id"))


def can_play(player: Player, game: Game) -> bool:
    if player.kind == Kind.BOT:
        return player.policy in game.bots
    return not player.games or game.id in player.games


def stand_in_for(game_id: str) -> Player | None:
    game = catalog.games().get(game_id)
    if game is None or FILLER_POLICY not in game.bots:
        return None
    return Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).order_by("id").first()


@transaction.atomic
def add_model(name: str, base_url: str, model: str, key: str) -> Player:
    """Adding the same model again replaces its key and resumes it."""
    name, base_url, model = clean_name(name), base_url.strip().rstrip("/"), model.strip()
    player, created = Player.objects.get_or_create(
        key=name_key(name), defaults={"name": name, "kind": Kind.HOSTED}
    )
    same = Endpoint.objects.filter(
        player=player, player__owner=None, base_url=base_url, model=model
    )
    endpoint = same.first()
    if not (created or endpoint):
        raise ValidationError(f"Another player is called {player.name}. Choose a new name.")
    endpoint = endpoint or Endpoint(player=player, base_url=base_url, model=model)
    endpoint.sealed_key, endpoint.failed_turns = credentials.seal(key), 0
    Player.objects.filter(pk=player.pk).update(paused_because="")
    endpoint.full_clean()
    endpoint.save()
    return player
