import json
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from agents import api_keys
from arena_site.management.account_names import account_named
from arena_site.operations.preparation import prepare_database


class Command(BaseCommand):
    help = "Make an API key for an account, and print it. It cannot be shown again."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--name", default="", help="what it is for, as the account's page says")
        parser.add_argument("--json", action="store_true", help="print only JSON on stdout")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        prepare_database()
        advice = "Sign up on the site, or make an admin with `arena createsuperuser`."
        owner = account_named(username, advice)
        try:
            key = api_keys.make(owner, options["name"])
        except ValidationError as refusal:
            raise CommandError(refusal.message) from None
        made = {"key": key, "username": owner.username}
        self.stdout.write(json.dumps(made) if options["json"] else key)
