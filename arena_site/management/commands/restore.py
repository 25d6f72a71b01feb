from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from agents import credentials
from agents.models import Endpoint, Player
from arena_site.operations import backups
from arena_site.operations.preparation import prepare_database
from matches.models import Match


class Command(BaseCommand):
    help = "Fill a new site from a backup, or from another site's arena.sqlite3."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        prepare_database()
        try:
            backups.restore(file, settings.ARENA_DATA_DIR)
        except backups.BackupError as error:
            raise CommandError(error) from None
        except (DatabaseError, OSError) as error:
            raise CommandError(f"Nothing was restored: {error}") from None
        self.stdout.write(
            f"Restored {Match.objects.count():,} matches and {Player.objects.count():,} players."
        )
        try:
            for sealed in Endpoint.objects.values_list("sealed_key", "sealed_headers"):
                credentials.unseal(sealed[0] or sealed[1])
        except InvalidToken:
            self.stderr.write(
                "Hosted models' keys were encrypted under another secret key. Before serving, set "
                "ARENA_SECRET_KEY to the old site's, or copy its secret-key file."
            )
