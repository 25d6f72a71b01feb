import asyncio
import os
import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arena_games.referee.pool import referees
from arena_lib import resources
from arena_site import celery
from arena_site.operations.preparation import prepare_database
from arena_site.server import garbage

DATABASE_CONNECTIONS = 8
NICENESS = 10
"""How far the worker lowers its CPU priority.

A run can keep every core busy, and the web processes' moves must not wait for one.
"""


class Command(BaseCommand):
    help = "Take the turns of house bots and hosted models, on ladders and in runs."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("A worker needs REDIS_URL. Without it, `arena serve` has its own.")
        database = settings.DATABASES["default"]["OPTIONS"]
        if "pool" in database:
            database["pool"]["max_size"] = DATABASE_CONNECTIONS
            database.setdefault("application_name", "arena worker")
        resources.keep_large_blocks_apart()
        prepare_database()
        os.nice(NICENESS)  # Not sooner, as a web process may be waiting for the migration's lock.
        referees.warm_up(settings.ARENA_PRELOAD_GAMES)
        for stop in (signal.SIGINT, signal.SIGTERM):
            # Turns in flight go to another worker when their leases end; referees follow us out.
            signal.signal(stop, lambda *_: os._exit(0))
        worker = celery.worker(is_shared=True)
        threading.Thread(target=asyncio.run, args=[garbage.keep_collecting()], daemon=True).start()
        self.stdout.write("The worker is ready. Ctrl-C stops it.")
        self.stdout.flush()
        worker.start()
        raise CommandError("The worker stopped. The log has the cause.")
