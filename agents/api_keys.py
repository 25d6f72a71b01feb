"""Making, revoking and recognising accounts' API keys. Only a key's hash is stored."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents import credentials
from agents.models import ApiKey

PREFIX = "arena_"
"""The prefix that tells an API key from a team's key and a model's token."""
MOST_KEYS = 20
KEYS_A_DAY = 200
LONGEST_NAME = 60
_DOUBLE_CLICK = timedelta(minutes=1)
_USE_IS_NOTED_EVERY = timedelta(minutes=5)


def in_force(owner: User) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(owner=owner, revoked_at=None).order_by("id")


@transaction.atomic
def make(owner: User, name: str = "", entropy: bytes | None = None) -> str:
    """Store a new key and return it. For a minute, the same `entropy` returns that key again."""
    key, name, now = PREFIX + credentials.new_token(entropy), " ".join(name.split()), timezone.now()
    if not User.objects.select_for_update(no_key=True).get(pk=owner.pk).is_active:
        raise ValidationError("This account is stopped, so it can have no key.")
    if made := ApiKey.objects.filter(key_hash=credentials.hash_token(key)).first():
        if made.revoked_at or now - made.created_at > _DOUBLE_CLICK:
            raise ValidationError("That form has already made its key, which is shown only once.")
        return key
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise ValidationError(f"A key's name is at most {LONGEST_NAME} printable characters.")
    if in_force(owner).count() >= MOST_KEYS:
        raise ValidationError(f"An account may have {MOST_KEYS} keys. Revoke one first.")
    if owner.api_keys.filter(created_at__gt=now - timedelta(days=1)).count() >= KEYS_A_DAY:
        raise ValidationError(f"An account may make {KEYS_A_DAY} keys in 24 hours.")
    owner.api_keys.create(name=name, key_hash=credentials.hash_token(key), ending=key[-4:])
    return key


def revoke(keys: QuerySet[ApiKey]) -> int:
    """Revoke these keys for good, and return how many were in force."""
    return keys.filter(revoked_at=None).update(revoked_at=timezone.now())


def holder_of(key: str) -> User | None:
    """Return the account that this key acts for, unless it is revoked or the account stopped."""
    usable = ApiKey.objects.filter(revoked_at=None, owner__is_active=True).select_related("owner")
    if (found := usable.filter(key_hash=credentials.hash_token(key)).first()) is None:
        return None
    if found.used_at is None or timezone.now() - found.used_at > _USE_IS_NOTED_EVERY:
        ApiKey.objects.filter(pk=found.pk).update(used_at=timezone.now())
    return found.owner
