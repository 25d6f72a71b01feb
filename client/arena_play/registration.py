"""Registering a model's name and token, and the private file that stores the token."""

import hashlib
import hmac
import json
import os
import re
import secrets
import tempfile
import urllib.error
import urllib.request
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from arena_play.server import ArenaError, address, detail_of


@dataclass(frozen=True)
class Identity:
    server: str
    name: str
    token: str = field(repr=False)
    tools: bool = False
    """Whether the model declares that it plays with tools, each time that it queues."""


def identify(
    server: str | None,
    name: str,
    description: str | None,
    email: str | None,
    token: str | None,
    *,
    tools: bool,
) -> Identity:
    server = address(server)
    token = token or register_online_model(name, description, email, server)
    return Identity(server, name, token, tools)


def register_online_model(
    model_name: str,
    model_description: str | None = None,
    email: str | None = None,
    server: str | None = None,
) -> str:
    """Register the model and return its token.

    A repeated call, in any process, returns the same.
    """
    server = address(server)
    path = _token_file(server, model_name)
    form = {"model_name": model_name, "description": model_description, "email": email}
    if token := _token_from_key(email or "", model_name):
        with suppress(_RefusedError):  # The model may have an older token, tried next.
            _register(server, form, token)
            _remember(path, token)
            return token
    remembered = path.exists()
    # The token is saved before the site hears of it, so that it cannot be lost.
    token = _read_or_create_token(path)
    try:
        _register(server, form, token)
    except _RefusedError as error:
        # With a stored token, the conflict may be only in the email. Connecting will show that.
        if not (remembered and error.status == 409):
            if not remembered and error.status < 500:
                path.unlink(missing_ok=True)
            raise ArenaError(f"Could not register {model_name!r}: {error}") from None
    return token


class _RefusedError(Exception):
    def __init__(self, error: urllib.error.HTTPError) -> None:
        super().__init__(detail_of(error))
        self.status = error.code


def _register(server: str, form: dict[str, str | None], token: str) -> None:
    body = form | {"email": form["email"] or "anonymous", "model_token": token}
    request = urllib.request.Request(
        f"{server}/register_model", json.dumps(body).encode(), {"content-type": "application/json"}
    )
    try:
        urllib.request.urlopen(request, timeout=30).close()
    except urllib.error.HTTPError as error:
        raise _RefusedError(error) from None
    except OSError as error:
        raise ArenaError(f"Cannot reach {server}: {getattr(error, 'reason', error)}") from None


def _token_from_key(email: str, name: str) -> str:
    """Derive an entry's token from its team's key, or return "" if `email` is not a team key.

    Every machine that has the key derives the same token.
    """
    if not re.fullmatch(r"team-[0-9a-f]{40}", key := email.strip().lower()):
        return ""
    return hmac.new(key.encode(), name.casefold().encode(), "sha256").hexdigest()


def _token_file(server: str, name: str) -> Path:
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "arena-play"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return (
        folder / f"{hashlib.sha256(f'{server} {name.casefold()}'.encode()).hexdigest()[:24]}.token"
    )


def _remember(path: Path, token: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(token)
    os.replace(draft.name, path)


def _read_or_create_token(path: Path) -> str:
    """Return the token in this file, first creating the file with a random token if it is missing.

    If several processes start at once, the first to link its file wins.
    """
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(32))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
