from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from arena_site.accounts import deleting
from arena_site.management.account_names import account_named
from arena_site.operations.preparation import prepare_database


class Command(BaseCommand):
    help = "Delete an account, as its own page does. Its matches stay under a neutral name."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--yes", action="store_true", help="confirm it; it cannot be undone")

    def handle(self, *args: Any, username: str, yes: bool, **options: Any) -> None:
        prepare_database()
        account = account_named(username, "The admin lists them under Users.")
        name = account.username
        if not yes:
            raise CommandError(
                f"This would erase {name}'s email, keys, tokens and private prompts for good. "
                "Add --yes to do that."
            )
        deleting.delete(account)
        self.stdout.write(f"Deleted {name}. Its matches stay under a neutral name.")
