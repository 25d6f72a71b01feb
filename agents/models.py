import secrets
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.text import slugify

from agents.names import MAX_NAME_LENGTH, name_key

DEFAULT_SYSTEM_PROMPT = (
    "You are playing a text game, and you want to win. Read its rules closely, and end your "
    "reply with your move in the format that the game asks for."
)


class Kind(models.TextChoices):
    HUMAN = "human", "person"
    REMOTE = "remote", "remote model"
    HOSTED = "hosted", "hosted model"
    BOT = "bot", "bot"


class Player(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    key = models.TextField(unique=True, editable=False)
    slug = models.SlugField(max_length=80, unique=True, editable=False)
    kind = models.CharField(max_length=10, choices=Kind)
    description = models.TextField(blank=True)
    email = models.CharField(max_length=254, blank=True, help_text="Never shown outside the admin.")
    token_hash = models.CharField(max_length=64, blank=True, editable=False)
    small = models.BooleanField(default=False, help_text="Entered as a small model.")
    policy = models.CharField(max_length=20, blank=True, help_text="How a house bot plays.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["token_hash"], condition=~models.Q(token_hash=""), name="one_player_a_token"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.name)
        if not self.slug:
            self.slug = slugify(self.name.replace("/", "-"))[:70] or "player"
            if Player.objects.filter(slug=self.slug).exists():
                self.slug += f"-{secrets.token_hex(4)}"
        super().save(*args, **kwargs)

    @property
    def uses_socket(self) -> bool:
        """Otherwise a worker takes its turns."""
        return self.kind in (Kind.HUMAN, Kind.REMOTE)


def validate_base_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise ValidationError("The base URL must look like https://host/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValidationError("The base URL cannot hold a password or a query. Give a key instead.")


class Endpoint(models.Model):
    """Where and how a hosted model is called."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    base_url = models.CharField("base URL", max_length=500, validators=[validate_base_url])
    model = models.CharField(max_length=200)
    sealed_key = models.TextField(blank=True, editable=False)
    system_prompt = models.TextField(default=DEFAULT_SYSTEM_PROMPT, blank=True)
    paused = models.BooleanField(default=False, help_text="A paused model starts no new match.")

    def __str__(self) -> str:
        return self.model
