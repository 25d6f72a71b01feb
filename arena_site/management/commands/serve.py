import os
import signal
import socket
import ssl
import sys
import threading
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arena_games.referee.pool import referees
from arena_lib import site_address
from arena_site import celery
from arena_site.operations.preparation import prepare_database
from arena_site.server import certificate

SWITCH_SECONDS = 0.002
"""The interpreter's thread switch interval.

A batch of moves takes the GIL a dozen times, and waits this long whenever a page holds it.
"""
MOST_PROCESSES = 64
BACKLOG = 4096


def port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a port from 0 (any free one) to 65535")
    return int(text)


def processes(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST_PROCESSES):
        raise ArgumentTypeError(f"{text!r} is not a number from 1 to {MOST_PROCESSES}")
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
        parser.add_argument(
            "--processes", type=processes, default=1, help="web processes (more need REDIS_URL)"
        )
        parser.add_argument("--behind", type=int, help=SUPPRESS)  # The front process's socket.

    def handle(self, *args: Any, host: str, **options: Any) -> None:
        host = "127.0.0.1" if host == "localhost" else host
        if not settings.ARENA_PUBLIC_URL and host not in ("127.0.0.1", "::1"):
            settings.ALLOWED_HOSTS = ["*"]  # We cannot know what the network calls this machine.
        settings.ARENA_DEMO = options["demo"]
        if options["behind"] is not None:
            _serve_behind_front(options["behind"], options["tls_port"])
        if options["processes"] > 1 and not settings.REDIS_URL:
            raise CommandError(
                "--processes needs REDIS_URL: the processes tell each other of changes through it."
            )
        cert = options["tls_cert"] or certificate.self_signed(settings.ARENA_DATA_DIR)
        key, tls = options["tls_key"] or cert, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            tls.load_cert_chain(cert, key)
        except OSError as error:
            raise CommandError(f"{cert} and {key} are no certificate and key: {error}") from None
        if options["processes"] == 1:
            referees.warm_up_in_background(settings.ARENA_PRELOAD_GAMES)
        prepare_database()
        plain, secure = (_listen(host, options[name]) for name in ("port", "tls_port"))
        settings.ARENA_TLS_PORT = secure.getsockname()[1]
        site_address.remember(host, plain.getsockname()[1])
        greet = partial(self._greet, host, plain.getsockname()[1])
        if options["processes"] == 1:
            _serve_alone(plain, secure, cert, key, greet)
        from arena_site.server import front, web_processes

        try:
            front.serve(options["processes"], host, plain, secure, tls, greet)
        except* web_processes.StartFailedError as failures:
            raise CommandError(str(failures.exceptions[0])) from None

    def _greet(self, host: str, port: int) -> None:
        host = f"[{host}]" if ":" in host else host
        arena = "./arena" if Path("arena").is_file() else "arena"
        self.stdout.write(
            f"Arena is at http://{host}:{port}/ (and https://{host}:{settings.ARENA_TLS_PORT}/)\n"
            f"Its data is in {settings.ARENA_DATA_DIR}\n"
            f"To make an admin: {arena} createsuperuser\n"
            + (f"Bots and hosted models need: {arena} worker\n" if settings.REDIS_URL else "")
            + "Ctrl-C stops it."
        )
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise CommandError(f"{error.strerror}. Choose others with --port and --tls-port.") from None


def _serve_alone(
    plain: socket.socket, secure: socket.socket, cert: Path, key: Path, greet: Callable[[], None]
) -> NoReturn:
    from arena_site.server.accepting import Port, TlsPort

    worker = None if settings.REDIS_URL else celery.worker()

    def ready() -> None:
        if worker:
            threading.Thread(target=worker.start, daemon=True).start()
        greet()

    _run_daphne([Port(plain), TlsPort(secure, cert, key)], ready)


def _serve_behind_front(channel: int, tls_port: int) -> NoReturn:
    from arena_site.server.accepting import FrontChannel

    settings.ARENA_TLS_PORT = tls_port
    referees.warm_up_in_background(settings.ARENA_PRELOAD_GAMES)
    _run_daphne([FrontChannel(socket.socket(fileno=channel))], lambda: None)


def _run_daphne(ports: Sequence[Any], on_ready: Callable[[], None]) -> NoReturn:
    from arena_site.server.daphne_server import ArenaServer

    # A shell starts background jobs deaf to SIGINT, and Twisted would leave them so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.setswitchinterval(SWITCH_SECONDS)
    ArenaServer(ports, on_ready).run()
    referees.close()
    sys.stdout.flush()
    os._exit(0)  # Python would wait for threads whose models are still thinking.
