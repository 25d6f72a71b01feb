"""What an owner can do with a model."""

import copy

from django.core.exceptions import ValidationError
from django.db import transaction

from agents import credentials, registration
from agents.models import DEFAULT_TOKEN_LIMIT, PAUSED_BY_OWNER, Endpoint, Kind, Player
from agents.names import MAX_NAME_LENGTH

BANNED_PERSON = "An admin has banned you, so you cannot add, claim or change a model."
FROZEN = (
    "It is in a competition's final, so the settings that decide how it plays are frozen. "
    "You can still change its key, prices, budget and number of matches at once."
)


def lock(player: Player) -> Player:
    """Lock the player's row until the transaction ends, and return the player freshly loaded."""
    return Player.objects.select_for_update(no_key=True).get(pk=player.pk)


def replace_token(player: Player, token: str) -> None:
    """Store the token's hash. The old token stops working."""
    player.token_hash = credentials.hash_token(token)
    player.save(update_fields=["token_hash"])


def is_banned_person(owner_id: int | None) -> bool:
    return Player.objects.filter(owner=owner_id or 0, kind=Kind.HUMAN, banned=True).exists()


def claim(owner_id: int, token: str) -> Player:
    if is_banned_person(owner_id):
        raise ValidationError(BANNED_PERSON)
    player = registration.authenticate(token)
    if player is None:
        raise ValidationError("No model has that token.")
    unowned = Player.objects.filter(pk=player.pk, owner=None)
    if player.owner_id != owner_id and not unowned.update(owner=owner_id):
        raise ValidationError("Another account owns that model.")
    return player


def pause(player: Player) -> None:
    """Pause a model. One that is paused already keeps its reason, and what Resume then needs."""
    Player.objects.filter(pk=player.pk, paused_because="").update(paused_because=PAUSED_BY_OWNER)


def resume(player: Player) -> None:
    Player.objects.filter(pk=player.pk).update(paused_because="")
    Endpoint.objects.filter(pk=player.pk).update(failed_turns=0)
    player.paused_because = ""


def retire(player: Player) -> None:
    """Retire a model. Its matches and ratings stay, and matches in progress are played out."""
    Player.objects.filter(pk=player.pk).update(retired=True)


@transaction.atomic
def revise(endpoint: Endpoint) -> Player:
    """Save new settings. A model that would now play differently becomes a new version."""
    player = endpoint.player
    lock(player)
    stored = Endpoint.objects.select_for_update().get(pk=endpoint.pk)
    # A check of the endpoint can take minutes, in which the player may be banned or retired.
    player.refresh_from_db(
        fields=["banned", "banned_with_account", "paused_because", "retired", "entered"]
    )
    plays_differently = _plays_differently(stored, endpoint)
    endpoint.frozen = stored.frozen
    if plays_differently and stored.frozen:
        raise ValidationError(FROZEN)
    if plays_differently and player.retired:
        return player  # Its settings stay those that earned its rating.
    if plays_differently and (has_played(player) or _is_measured(player)):
        retire(player)
        endpoint.player = player = _next_version(player)
        endpoint.failed_turns = 0
    else:
        player.save(update_fields=["description", "games"])
    endpoint.save()
    if (stored.system_prompt, stored.template) != (endpoint.system_prompt, endpoint.template):
        set_prompt_public(player, public=False)  # Its owner published another text.
    return player


def set_prompt_public(player: Player, *, public: bool) -> None:
    player.prompt_is_public = public
    player.save(update_fields=["prompt_is_public"])


def _plays_differently(stored: Endpoint, new: Endpoint) -> bool:
    """Return whether new settings change how a model plays.

    The token limit that comes with a first budget does not count as a change.
    """
    before = copy.copy(stored)
    gains_a_budget = stored.daily_budget is None and new.daily_budget is not None
    if gains_a_budget and stored.token_limit is None and new.token_limit == DEFAULT_TOKEN_LIMIT:
        before.token_limit = DEFAULT_TOKEN_LIMIT
    return before.settings.play != new.settings.play


def latest_version(player: Player) -> Player:
    return Player.objects.versions_of(player).latest("version")


def has_played(player: Player) -> bool:
    """Return whether the model's endpoint has ever answered in a match."""
    not_failed = player.calls.filter(error="").exclude(match_id=None)
    return not_failed.exclude(seconds=None, prompt_length__isnull=False).exists()  # Unanswered.


def _is_measured(player: Player) -> bool:
    """Return whether the model is in an evaluation or a comparison, which must keep its settings.

    One that has no move yet counts too, since it may be running or be resumed.
    """
    return player.contestants.filter(run__kind__in=("evaluate", "rank")).exists()


def _next_version(player: Player) -> Player:
    successor = copy.copy(player)
    successor.first_version_id, successor.slug = player.lineage, ""
    successor.former_name, successor.rename_unseen = "", False
    successor.pk, successor._state.adding = None, True
    stem = Player.objects.get(pk=player.lineage).name[: MAX_NAME_LENGTH - 7]
    while Player.objects.named_like(successor.name).exists():
        successor.version += 1
        successor.name = f"{stem} v{successor.version}"
    successor.save()
    return successor
