"""The players that the site itself fields: its bots, and the operator's hosted models."""

from django.db import transaction

from agents import credentials, judges, ownership, renaming
from agents.models import NAME_FIELDS, Endpoint, Kind, Player
from agents.names import clean_name, name_key
from arena_games import bots, catalog
from arena_games.game import Game

FILLER_POLICY = "random"
"""The policy of the bots that fill matches and take over from seats that leave."""


def sync_bots() -> None:
    """Make the missing bots. Their names are reserved, so no look-alike hashes are stored."""
    made = set(Player.objects.filter(kind=Kind.BOT).values_list("key", flat=True))
    missing = [
        Player(name=name, key=name_key(name), kind=Kind.BOT, policy=policy)
        for name, policy in _policies_by_name().items()
        if name_key(name) not in made
    ]
    slugs = set(Player.objects.values_list("slug", flat=True) if missing else ())
    for bot in missing:
        bot.choose_slug(slugs.__contains__)
    Player.objects.bulk_create(missing, ignore_conflicts=True)


def _policies_by_name() -> dict[str, str]:
    """Return each house bot's name and its policy.

    A player takes one seat of a match, so some bots have copies. There are fillers enough for the
    largest game, and enough of each level to oppose one player.
    """
    games = catalog.games().values()
    copies = dict.fromkeys(sorted({policy for game in games for policy in game.bots}), 1)
    copies[FILLER_POLICY] = max(game.seats for game in games)
    for game in games:
        for level in bots.levels(game)[1:]:
            copies[level] = max(copies.get(level, 0), game.seats - 1)
    policies = {}
    for policy, count in copies.items():
        name = f"House {policy.replace('level-', 'level ').title()} Bot"
        for copy in range(1, count + 1):
            policies[f"{name} {copy}" if copy > 1 else name] = policy
    return policies


def house_players() -> list[Player]:
    players = Player.objects.active().filter(kind__in=[Kind.BOT, Kind.HOSTED], owner=None)
    return list(players.select_related("endpoint").order_by("id"))


def is_level(player: Player) -> bool:
    return player.kind == Kind.BOT and player.policy in bots.LEVELS


def can_play(player: Player, game: Game) -> bool:
    if is_level(player):
        return player.policy in bots.policies(game)
    if player.kind == Kind.BOT:
        return player.policy in game.bots
    return (not player.games or game.id in player.games) and not judges.is_barred(player, game)


def stand_in_for(game_id: str) -> Player | None:
    game = catalog.games().get(game_id)
    if game is None or FILLER_POLICY not in game.bots:
        return None
    return Player.objects.filter(kind=Kind.BOT, policy=FILLER_POLICY).order_by("id").first()


def add_model(name: str, base_url: str, model: str, key: str) -> Player:
    """Add an operator's model. Adding the same model again replaces its key and resumes it."""
    endpoint = endpoint_called(name)
    endpoint.base_url, endpoint.model = base_url.strip().rstrip("/"), model.strip()
    endpoint.sealed_key = credentials.seal(key)
    return save_model(endpoint)


def endpoint_called(name: str) -> Endpoint:
    """Return the endpoint of the latest version of an operator's model, or a new, unsaved one."""
    own = Player.objects.filter(kind=Kind.HOSTED, owner=None)
    if (player := own.filter(key=name_key(" ".join(name.split()))).first()) is None:
        return Endpoint(player=Player(name=clean_name(name), kind=Kind.HOSTED))
    return ownership.latest_version(player).endpoint


@transaction.atomic
def save_model(endpoint: Endpoint) -> Player:
    """Store an operator's model and resume it. One that now plays differently is a new version."""
    player = endpoint.player
    endpoint.full_clean(exclude=["player"])
    renaming.make_way_for(player)
    if player.pk is None:
        player.save()
        endpoint.player = player
        endpoint.save()
        return player
    player.paused_because, endpoint.failed_turns = "", 0
    player.save(update_fields=[*NAME_FIELDS, "paused_because"])
    saved = ownership.revise(endpoint)
    judges.apply_default_budget()  # It may be a judge that cost nothing until now.
    return saved
