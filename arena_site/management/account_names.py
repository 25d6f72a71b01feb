"""Finding the account that a command's argument names."""

from django.contrib.auth.models import User
from django.core.management import CommandError

from agents import erasing
from arena_lib.mistakes import quoted


def account_named(username: str, advice: str) -> User:
    """Return the account, or raise `CommandError` with this advice."""
    accounts = erasing.existing_accounts() if username.isprintable() else User.objects.none()
    found = (
        accounts.filter(username=username).first()
        or accounts.filter(username__iexact=username).first()
    )
    if found is None:
        raise CommandError(f"No account has the username {quoted(username)}. {advice}")
    return found
