"""Erasing an account and what its players hold, while their rows stay for their matches."""

import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db.models import QuerySet

from agents.models import Call, Endpoint, Player

ERASED_URL = "https://deleted.invalid"

_DELETED_ACCOUNT = "Deleted account "
"""The start of a deleted account's username. No real username has spaces, so none can clash."""


class Renamed(NamedTuple):
    """A player's neutral name and slug."""

    name: str
    slug: str


Renamings = Mapping[str, Renamed]
"""Players' neutral names, keyed by their former slugs."""


def existing_accounts() -> QuerySet[User]:
    """Return the accounts that were not deleted."""
    return User.objects.exclude(username__startswith=_DELETED_ACCOUNT)


def neutral_name() -> str:
    return f"Deleted player {secrets.token_hex(4)}"


def erase_player(player: Player, name: str) -> Renamed:
    """Give a player this name, and erase all that its owner wrote but a published prompt."""
    player.name, player.slug, player.retired, player.deleted = name, "", True, True
    player.former_name = player.description = player.email = player.token_hash = ""
    player.address = player.paused_because = ""
    player.rename_unseen = False
    player.save()
    endpoint = Endpoint.objects.filter(pk=player.pk)
    endpoint.update(base_url=ERASED_URL, model=name, params={}, sealed_key="", sealed_headers="")
    if not player.prompt_is_public:
        endpoint.update(system_prompt="", template="")
    calls = Call.objects.filter(player=player)  # A provider's words may quote an address.
    calls.exclude(error="").update(error="Erased with its account.")
    calls.exclude(notice="").update(notice="")
    return Renamed(player.name, player.slug)


def erase_account(account: User) -> None:
    """Erase an account's personal data, and deactivate it.

    The row stays, because without it the account's models would count as the operator's.
    """
    EmailAddress.objects.filter(user=account).delete()
    account.api_keys.all().delete()
    account.groups.clear()
    account.user_permissions.clear()
    account.username = f"{_DELETED_ACCOUNT}{account.pk}"
    account.email = account.first_name = account.last_name = ""
    account.is_active = account.is_staff = account.is_superuser = False
    account.last_login = None
    account.set_unusable_password()
    account.save()


def with_neutral_names(stored: Any, renamings: Renamings) -> Any:
    """Return stored JSON in which each object that has one of these slugs has its new name."""
    if isinstance(stored, list):
        return [with_neutral_names(each, renamings) for each in stored]
    if not isinstance(stored, dict):
        return stored
    renamed = renamings.get(stored["slug"]) if isinstance(stored.get("slug"), str) else None
    within = {key: with_neutral_names(value, renamings) for key, value in stored.items()}
    return within | (renamed._asdict() if renamed else {})
