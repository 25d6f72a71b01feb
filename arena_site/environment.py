"""Reading settings from the environment and the data folder, with errors that name the cause."""

import math
import os
import secrets
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

POOLED_CONNECTIONS = 20
STARTTLS_PORT, SMTPS_PORT = 587, 465


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def seconds(name: str, default: float, least: float, most: float) -> float:
    try:
        value = float(text(name) or default)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise ImproperlyConfigured(
            f"{name} must be a number of seconds from {least:g} to {most:g}, not {text(name)!r}."
        )
    return value


def count(name: str, default: int) -> int:
    if not text(name):
        return default
    if not (text(name).isdecimal() and len(text(name)) < 10):
        raise ImproperlyConfigured(f"{name} must be a whole number, not {text(name)!r}.")
    return int(text(name))


def switch(name: str, *, default: bool) -> bool:
    value = text(name).lower()
    if value not in ("", "1", "on", "true", "yes", "0", "off", "false", "no"):
        raise ImproperlyConfigured(f"{name} must be on or off (1 or 0), not {text(name)!r}.")
    return value in ("1", "on", "true", "yes") if value else default


def url(name: str, *schemes: str) -> str:
    """Return the URL in an environment variable, or "" if it is not set.

    The error for a bad one leaves the value out, since it may hold a password.
    """
    try:
        valid = not text(name) or urlsplit(text(name)).scheme in schemes
    except ValueError:
        valid = False
    if not valid:
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(f"{name} must be a URL that starts with {starts}")
    return text(name).rstrip("/")


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    tls: bool
    """Whether to use TLS from the first byte, as `smtps://` asks."""

    @property
    def starttls(self) -> bool:
        return not self.tls and (self.port == STARTTLS_PORT or bool(self.password))


def mail_server() -> MailServer | None:
    """Return the mail server that ARENA_SMTP_URL names, or None if it is not set.

    The password may hold any character, so the URL is split at its last @ before it is read.
    """
    if not text("ARENA_SMTP_URL"):
        return None
    scheme, _, rest = text("ARENA_SMTP_URL").partition("://")
    account, _, place = rest.rpartition("@")
    user, _, password = account.partition(":")
    try:
        parts = urlsplit(f"//{place}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if scheme.lower() not in ("smtp", "smtps") or not host:
        raise ImproperlyConfigured(
            "ARENA_SMTP_URL must look like smtp://user:password@host:587, or start with smtps://"
        )
    tls = scheme.lower() == "smtps"
    password = os.environ.get("ARENA_SMTP_PASSWORD") or unquote(password)
    port = port or (SMTPS_PORT if tls else STARTTLS_PORT)
    return MailServer(host, port, unquote(user), password, tls)


def data_dir(default: Path) -> Path:
    folder = Path(text("ARENA_DATA_DIR") or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"ARENA_DATA_DIR cannot be {folder}: {error.strerror}."
        ) from None
    return folder


def write_once(path: Path, content: bytes) -> None:
    """Create a private file atomically. Of several processes that try at once, the first wins."""
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return


def secret_key(folder: Path) -> str:
    if given := text("ARENA_SECRET_KEY"):
        return given
    path = folder / "secret-key"
    if not path.exists():
        write_once(path, secrets.token_urlsafe(50).encode())
    return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    if address := url("DATABASE_URL", "postgres", "postgresql"):
        return postgres(address)
    return {
        "ENGINE": "arena_lib.sqlite",
        "NAME": folder / "arena.sqlite3",
        "OPTIONS": {
            # Deferred transactions that read and then write fail at once under contention.
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL",
            "timeout": 30,
        },
    }


def postgres(address: str) -> dict[str, Any]:
    try:
        config: dict[str, Any] = dict(dj_database_url.parse(address, conn_health_checks=True))
    except ValueError:
        raise ImproperlyConfigured(
            "DATABASE_URL cannot be read. Percent-encode special characters in its password."
        ) from None
    pool = {"min_size": 1, "max_size": POOLED_CONNECTIONS, "timeout": 10, "reconnect_timeout": 3}
    # Idle threads keep their connections, so send keepalives to stop a firewall dropping them.
    ours = {"connect_timeout": 5, "keepalives_idle": 60, "pool": pool}
    config["OPTIONS"] = ours | config.get("OPTIONS", {})
    return config
