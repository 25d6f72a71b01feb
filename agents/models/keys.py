"""An account's keys for the API."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class ApiKey(models.Model):
    """A key that a program sends to act as an account in the API. Only its hash is stored."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_keys")
    name = models.CharField(max_length=60, blank=True)
    key_hash = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4, help_text="Its last characters, to know it by.")
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True, help_text="To within a few minutes.")
    revoked_at = models.DateTimeField(null=True)
    """A revoked key keeps its row, so that sending its form again cannot bring it back."""

    def __str__(self) -> str:
        return self.name or f"Key ending in {self.ending}"
