"""Hashing tokens, and encrypting endpoints' keys and headers under the site's secret key."""

import base64
import hashlib
import json
import secrets
from collections.abc import Mapping

from cryptography.fernet import Fernet, InvalidToken
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac


def new_token(entropy: bytes | None = None) -> str:
    """Return a token made from these secret bytes, or else from random ones."""
    return base64.urlsafe_b64encode(entropy or secrets.token_bytes(32)).decode().rstrip("=")


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def fits_a_header(key: str) -> bool:
    return key.isascii() and key.isprintable()


def seal(key: str) -> str:
    if not fits_a_header(key):
        raise ValidationError("The key holds characters that cannot go in an HTTP header.")
    return _fernet().encrypt(key.encode()).decode() if key else ""


def unseal(sealed: str) -> str:
    return _fernet().decrypt(sealed).decode() if sealed else ""


def seal_headers(headers: Mapping[str, str]) -> str:
    return seal(json.dumps(dict(headers))) if headers else ""


def unseal_headers(sealed: str) -> dict[str, str]:
    return dict(json.loads(unseal(sealed) or "{}"))


def wrap(secret: str, purpose: str) -> str:
    """Encrypt a secret for a browser to hand back. It decrypts only for the same purpose."""
    return _fernet(purpose).encrypt(secret.encode()).decode()


def unwrap(wrapped: str, purpose: str, seconds: int) -> str:
    """Decrypt a wrapped secret. Return "" if it is older than `seconds` or for another purpose."""
    try:
        return _fernet(purpose).decrypt(wrapped.encode(errors="replace"), seconds).decode()
    except InvalidToken:
        return ""


def _fernet(purpose: str = "") -> Fernet:
    material = salted_hmac("arena.endpoint-keys", purpose, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(material))
