"""Tokens are stored as hashes, and endpoint keys encrypted under the site's secret key."""

import base64
import hashlib
import secrets

from cryptography.fernet import Fernet
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def seal(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise ValidationError("The key holds characters that cannot go in an HTTP header.")
    return _fernet().encrypt(key.encode()).decode() if key else ""


def unseal(sealed: str) -> str:
    return _fernet().decrypt(sealed).decode() if sealed else ""


def _fernet() -> Fernet:
    material = salted_hmac("arena.endpoint-keys", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(material))
