"""Remote models: registering one, and knowing it again by its token."""

from django.conf import settings
from django.db import IntegrityError, transaction

from agents import queries
from agents.credentials import hash_token, new_token
from agents.models import Kind, Player
from agents.names import name_key


class ClosedError(Exception):
    pass


class ClashError(Exception):
    pass


def register(
    name: str, description: str, email: str, token: str | None, small: bool, address: str = ""
) -> str:
    """Register a remote model and return its token.

    Registering the same name, email and token again succeeds.
    """
    token = token or new_token()
    if not settings.ARENA_API_REGISTRATION and authenticate(token) is None:
        raise ClosedError("This site takes new models only through its form, at /models/new/.")
    try:
        with transaction.atomic():
            Player.objects.create(
                name=name,
                kind=Kind.REMOTE,
                description=description,
                email=email,
                token_hash=hash_token(token),
                small=small,
                address=address,
            )
    except IntegrityError:
        holder = Player.objects.filter(key=name_key(name)).first()
        if holder is None and Player.objects.named_like(name).exists():
            raise ClashError(f"The name {name} looks too like another player's.") from None
        if holder is None:
            raise ClashError("Another model has that token. Leave it out to get one.") from None
        # One answer for both, so that a stranger cannot test guesses at the email.
        if holder.token_hash != hash_token(token) or holder.email.casefold() != email.casefold():
            raise ClashError(
                f"The name {name} is registered with another email or a different token."
            ) from None
    return token


def declare_tools(token: str) -> None:
    """Mark this token's model as using tools. The mark lasts, as the rating they earned does."""
    Player.objects.filter(token_hash=hash_token(token), tools=False).update(tools=True)


def authenticate(token: str) -> Player | None:
    return queries.player_with_token_hash(hash_token(token))
