"""Makes a secret that is the same for both requests of a double click.

The site stores only a secret's hash, and a browser drops the first answer to a double click. So
the secret is derived from a random value in the form. The second request then arrives at the same
secret, sees that the work is done, and shows it.
"""

import secrets

from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from django.utils.safestring import SafeString

_FIELD = "nonce"


def hidden_field() -> SafeString:
    """Return the input that a form which makes a secret must hold."""
    return format_html('<input type="hidden" name="{}" value="{}">', _FIELD, secrets.token_hex())


def secret_for(request: HttpRequest, name: str) -> bytes:
    """Return 32 bytes, which are the same each time that this user sends this copy of the form."""
    if not (nonce := request.POST.get(_FIELD)):
        return secrets.token_bytes(32)
    source = repr([request.user.pk, request.path, name, nonce])
    return salted_hmac(__name__, source, algorithm="sha256").digest()
