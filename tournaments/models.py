from typing import Any

from django.db import models
from django.utils import timezone

from matches.models import Match, Status


class RunKind(models.TextChoices):
    SMOKE = "smoke"
    RACE = "race"
    RANK = "rank"
    EVALUATE = "evaluate"
    LEAGUE = "league"
    FORK = "fork"


class RunStatus(models.TextChoices):
    RUNNING = "running"
    FINISHED = "finished"
    INCOMPLETE = "incomplete"
    """Some match that it should have played has no result. It can be resumed."""


class Run(models.Model):
    kind = models.CharField(max_length=10, choices=RunKind)
    label = models.CharField(max_length=100)
    profile = models.JSONField(help_text="As checked. It names keys' variables, never keys.")
    status = models.CharField(max_length=10, choices=RunStatus, default=RunStatus.RUNNING)
    published = models.BooleanField(default=False)
    report = models.JSONField(default=dict, help_text="The standings so far.")
    setting = models.JSONField(
        default=dict,
        db_default={},
        help_text="What its profile does not say, such as a fork's parent.",
    )
    cost = models.FloatField(null=True, help_text="USD. Empty where prices are unknown.")
    created_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now, help_text="Every 2 s while it runs.")

    def __str__(self) -> str:
        return f"Run {self.pk}: {self.label}"

    def get_absolute_url(self) -> str:
        return f"/tournaments/{self.pk}/"

    def schedule(self, fixtures: "list[Fixture]") -> None:
        for fixture in fixtures:
            fixture.run = self
        Fixture.objects.bulk_create(fixtures, batch_size=500)

    def played(self) -> "models.QuerySet[Fixture]":
        """Return the fixtures that have a result. A void match gives none."""
        return self.fixtures.filter(match__status=Status.FINISHED)

    def unplayed(self) -> "models.QuerySet[Fixture]":
        return self.fixtures.exclude(match__status=Status.FINISHED)

    @property
    def variants(self) -> list[dict[str, Any]]:
        """As stored, so that a run can be read even if one of its games has been removed."""
        return list(self.profile.get("profiles", ()))

    @property
    def is_live(self) -> bool:
        """A run that was killed still says that it is running, but is no longer seen."""
        return (
            self.status == RunStatus.RUNNING
            and (timezone.now() - self.seen_at).total_seconds() < 15
        )


class Fixture(models.Model):
    """One match of a run's schedule."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="fixtures")
    unit = models.CharField(max_length=200, help_text="Fixtures that are resampled together.")
    round = models.PositiveIntegerField()
    game = models.CharField(max_length=100)
    seed = models.BigIntegerField()
    lineup = models.JSONField(
        help_text="Each seat's variant or filler by name, or null for a house bot."
    )
    opening_moves = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="The random bot makes these first, from the seed."
    )
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="fixture")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.game}, round {self.round}"

    @property
    def has_result(self) -> bool:
        return self.match is not None and self.match.status == Status.FINISHED


class Event(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField(help_text="From 1, with no gaps, committed in order.")
    agent_id = models.CharField(max_length=100, blank=True, help_text="The variant's name.")
    t = models.PositiveIntegerField(default=0, help_text="The variant's turn in its match.")
    kind = models.CharField(max_length=20)
    payload = models.JSONField()
    ts = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["seq"]
        constraints = [models.UniqueConstraint(fields=["run", "seq"], name="one_event_a_number")]

    def __str__(self) -> str:
        return f"{self.seq} {self.kind}"
