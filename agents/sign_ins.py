"""Ending an account's sign-ins for good."""

from collections.abc import Iterable

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from arena_lib.slices import in_slices

_DELETED_AT_ONCE = 500


def end_all(accounts: Iterable[User]) -> None:
    """Delete the accounts' sessions, which Django only ignores while an account is inactive.

    A session's row does not say whose it is, so every session is read.
    """
    if not (ids := {str(account.pk) for account in accounts}):
        return
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) in ids
    ]
    for keys in in_slices(theirs, _DELETED_AT_ONCE):
        Session.objects.filter(pk__in=keys).delete()
