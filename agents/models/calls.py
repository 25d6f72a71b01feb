"""The record of each request to a model."""

from django.db import models
from django.utils import timezone

from agents.models.players import Player


class Call(models.Model):
    """One request to an endpoint. Until it is answered, its cost is the most that it could be."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="calls")
    lineage = models.BigIntegerField(help_text="A model's versions share one budget.")
    match_id = models.BigIntegerField(null=True, db_index=True)
    move_number = models.PositiveIntegerField(null=True)
    started_at = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(null=True)
    prompt_length = models.PositiveIntegerField(null=True, help_text="In characters.")
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    cost = models.FloatField(null=True)
    assumed_cost = models.FloatField(
        null=True, help_text="What a budget counts for it, if its cost is not known."
    )
    finish_reason = models.CharField(max_length=40, blank=True)
    reasoning = models.TextField(blank=True)
    model_version = models.CharField(
        max_length=200, blank=True, default="", db_default="", help_text="As reported."
    )
    error = models.TextField(blank=True)
    notice = models.TextField(
        blank=True,
        default="",
        db_default="",
        help_text="For its owner, about a call that did not fail.",
    )
    truncated = models.BooleanField(
        default=False, db_default=False, help_text="The server dropped prompt text."
    )

    class Meta:
        indexes = [
            models.Index(fields=["lineage", "started_at"], name="spending"),
            models.Index(
                fields=["player", "id"], condition=~models.Q(error=""), name="failed_calls"
            ),
            models.Index(
                fields=["player", "id"], condition=~models.Q(notice=""), name="noticed_calls"
            ),
        ]

    def __str__(self) -> str:
        return f"Call {self.pk}"
