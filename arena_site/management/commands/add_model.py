import os
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from agents.house import add_model
from arena_site.preparation import prepare_database


class Command(BaseCommand):
    help = "Add a model that this site plays itself, or give one a new key."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="its name on the leaderboard")
        parser.add_argument("--base-url", required=True, help="as in https://host/v1")
        parser.add_argument("--model", required=True, help="what the endpoint calls it")
        parser.add_argument(
            "--api-key-env", metavar="VAR", help="the variable that holds the key, read once, now"
        )

    def handle(self, *args: Any, name: str, base_url: str, model: str, **options: Any) -> None:
        variable = options["api_key_env"]
        key = os.environ.get(variable, "").strip() if variable else ""
        if variable and not key:
            # Not named in the message: people pass the key itself here by mistake.
            raise CommandError("--api-key-env must name an environment variable that is set.")
        prepare_database()
        try:
            player = add_model(name, base_url, model, key)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        self.stdout.write(
            f"{player.name} is ready. It can be chosen at /play/ and fills the queue."
        )
