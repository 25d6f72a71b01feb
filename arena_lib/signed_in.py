"""The account behind a request."""

from django.contrib.auth.models import User
from django.http import HttpRequest


def account(request: HttpRequest) -> User:
    """Return the account, in a view that requires signing in."""
    assert isinstance(request.user, User)
    return request.user
