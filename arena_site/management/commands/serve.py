import contextlib
import os
import resource
import signal
import ssl
import sys
import threading
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arena_games.referee.pool import referees
from arena_site import celery
from arena_site.operations.preparation import prepare_database
from arena_site.server import certificate

SWITCH_SECONDS = 0.0005
"""A move takes the GIL some twenty times, and waits this long each time that a page holds it."""


def port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a port from 0 (any free one) to 65535")
    return int(text)


class Command(BaseCommand):
    help = "Migrate the database and run the site."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--port", type=port, default=8000)
        parser.add_argument("--tls-port", type=port, default=8443)
        parser.add_argument("--demo", action="store_true", help="keep house bots playing")
        parser.add_argument("--tls-cert", type=Path, help="a PEM file (default: self-signed)")
        parser.add_argument("--tls-key", type=Path, help="its key, if in another file")

    def handle(self, *args: Any, host: str, port: int, tls_port: int, **options: Any) -> None:
        from arena_site.server import daphne_server

        cert = options["tls_cert"] or certificate.self_signed(settings.ARENA_DATA_DIR)
        key = options["tls_key"] or cert
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key)
        except OSError as error:
            raise CommandError(f"{cert} and {key} are no certificate and key: {error}") from None
        host = "127.0.0.1" if host == "localhost" else host
        if not settings.ARENA_PUBLIC_URL and host not in ("127.0.0.1", "::1"):
            settings.ALLOWED_HOSTS = ["*"]  # We cannot know what the network calls this machine.
        settings.ARENA_DEMO = options["demo"]
        _allow_many_sockets()
        referees.warm_up_in_background(settings.ARENA_PRELOAD_GAMES)
        prepare_database()

        worker = None if settings.REDIS_URL else celery.worker()

        def ready() -> None:
            (_, plain), (_, settings.ARENA_TLS_PORT) = daphne.listening_addresses
            if worker:
                threading.Thread(target=worker.start, daemon=True).start()
            self._greet(f"[{host}]" if ":" in host else host, plain)

        daphne = daphne_server.ArenaServer(
            daphne_server.endpoints(host, port, tls_port, cert, key), ready
        )
        # A shell starts background jobs deaf to SIGINT, and Twisted would leave them so.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.setswitchinterval(SWITCH_SECONDS)
        daphne.run()
        referees.close()
        if daphne.failure:
            raise CommandError(f"{daphne.failure} Choose others with --port and --tls-port.")
        sys.stdout.flush()
        os._exit(0)  # Python would wait for threads whose models are still thinking.

    def _greet(self, host: str, port: int) -> None:
        arena = "./arena" if Path("arena").is_file() else "arena"
        self.stdout.write(
            f"Arena is at http://{host}:{port}/ (and https://{host}:{settings.ARENA_TLS_PORT}/)\n"
            f"Its data is in {settings.ARENA_DATA_DIR}\n"
            f"To make an admin: {arena} createsuperuser\n"
            + (f"Bots and hosted models need: {arena} worker\n" if settings.REDIS_URL else "")
            + "Ctrl-C stops it."
        )
        self.stdout.flush()


def _allow_many_sockets() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
