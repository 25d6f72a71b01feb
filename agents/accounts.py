"""How django-allauth's accounts meet players: a username is a player's name."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest

from agents import people
from agents.account_mail import MailAdapter
from arena_lib import limits


class Adapter(MailAdapter):
    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = super().clean_username(username, shallow)
        return username if shallow else people.free_name(username)

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> Any:
        user = super().save_user(request, user, form)
        people.admit(request.session, user, limits.hashed_address(request))
        return user
