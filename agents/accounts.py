"""The django-allauth adapter, which makes an account's username its player's name."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest

from agents import people
from agents.account_mail import MailAdapter
from agents.models import Kind
from agents.names import look_alike
from arena_lib import limits


class Adapter(MailAdapter):
    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = str(super().clean_username(username, shallow))
        if shallow:
            return username
        # An admin who has never played has no player to hold the name.
        playerless = User.objects.exclude(players__kind=Kind.HUMAN)
        if any(look_alike(username, account.username) for account in playerless):
            raise ValidationError(people.NAME_TAKEN)
        return people.free_name(username)

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> Any:
        user = super().save_user(request, user, form)
        people.admit(request.session, user, limits.hashed_address(request))
        return user
