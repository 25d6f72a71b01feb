"""What a player may be called."""

import unicodedata

from django.core.exceptions import ValidationError

MAX_NAME_LENGTH = 100
HUMANITY = "Humanity"
"""All people together, as the standings show them."""
RESERVED_PREFIXES = ("house ", "guest ", "run #")
"""So that nobody can pose as a house bot or take a name that the site will hand out."""


def name_key(name: str) -> str:
    """Names that differ only in case or Unicode form are one name."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValidationError(f"A name must have 1 to {MAX_NAME_LENGTH} characters.")
    if not name.isprintable():
        raise ValidationError("A name cannot hold control or invisible characters.")
    if name_key(name).startswith(RESERVED_PREFIXES):
        raise ValidationError(
            'Names that begin with "House ", "Guest " or "Run #" are kept for the site.'
        )
    if name_key(name) == name_key(HUMANITY):
        raise ValidationError(f"The name {HUMANITY} is kept for the site.")
    return name
