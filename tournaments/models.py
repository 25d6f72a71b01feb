import json
from datetime import timedelta
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from agents.models import Call, Player
from matches.models import Match, Status
from tournaments.config.profiles import ContestantSettings, Profile

COMMAND_IS_GONE = timedelta(seconds=6)
"""A command that has not been seen for this long has been killed."""
MOST_REPLAYS = 5
"""How often a fixture whose match was void is played again."""
_FIRST_LINEAGE = -(10**12)


class RunKind(models.TextChoices):
    SMOKE = "smoke"
    RACE = "race"
    RANK = "rank"
    EVALUATE = "evaluate"
    LEAGUE = "league"
    FORK = "fork"
    FINAL = "final"


class RunStatus(models.TextChoices):
    RUNNING = "running"
    FINISHED = "finished"
    INCOMPLETE = "incomplete"
    """Some match that the run should have played has no result. The run can be resumed."""


class RunsWithoutFinals(models.Manager["Run"]):
    """Leaves out finals, which only their competitions may show or change.

    A final's seeds and matches may be under an embargo. Its phase holds its state, and no
    worker advances it.
    """

    def get_queryset(self) -> "models.QuerySet[Run]":
        return super().get_queryset().exclude(kind=RunKind.FINAL)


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
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        related_name="runs",
        help_text="Empty for a run that a command made.",
    )
    suite = models.CharField(
        max_length=50,
        default="",
        db_default="",
        help_text="The standard suite, if it plays all of that on deals that nobody knew.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    host = models.CharField(
        max_length=32,
        default="",
        db_default="",
        help_text="The command whose own worker plays it. Empty if the site's workers do.",
    )
    seen_at = models.DateTimeField(default=timezone.now, help_text="When that command last was.")
    due_at = models.DateTimeField(
        null=True, help_text="When to advance it. Empty if it is at rest."
    )
    leased_until = models.DateTimeField(null=True, help_text="Set while a worker advances it.")
    report_due = models.DateTimeField(null=True, help_text="When to work its report out again.")
    problems = models.JSONField(
        default=dict, db_default={}, help_text="What has gone wrong since it was last started."
    )

    objects = RunsWithoutFinals()

    class Meta:
        indexes = [
            models.Index(
                fields=["due_at"], condition=models.Q(due_at__isnull=False), name="runs_due"
            )
        ]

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

    def under_way(self) -> "models.QuerySet[Fixture]":
        """Return the fixtures whose matches have begun, and whose results have no event yet."""
        return self.fixtures.filter(logged_moves__isnull=False).select_related("match")

    @property
    def variants(self) -> list[dict[str, Any]]:
        """The contestants' settings, unvalidated so that they load even if a game was removed."""
        return list(self.profile.get("profiles", ()))

    @property
    def terms(self) -> Profile:
        """The validated profile. This raises `ValidationError` if one of its games was removed."""
        return _checked(json.dumps(self.profile))

    @property
    def grows(self) -> bool:
        """Whether the run may add fixtures as it goes."""
        is_fixed = self.setting.get("deals_of") or self.setting.get("out_of_money")
        return self.kind == RunKind.EVALUATE and self.terms.suite.grows and not is_fixed

    @property
    def lineage(self) -> int:
        """The lineage that the run's calls are recorded under, so that they use only its budget."""
        return _FIRST_LINEAGE - self.pk

    @property
    def calls(self) -> models.QuerySet[Call]:
        return Call.objects.filter(lineage=self.lineage)

    @property
    def is_abandoned(self) -> bool:
        """Whether the command that was playing the run was killed."""
        return bool(self.host) and timezone.now() - self.seen_at > COMMAND_IS_GONE

    @property
    def is_live(self) -> bool:
        return self.status == RunStatus.RUNNING and not self.is_abandoned

    @property
    def is_at_rest(self) -> bool:
        """Whether nothing more will happen in the run. A stopped one awaits its last calls."""
        return not self.is_live and (self.due_at is None or self.is_abandoned)

    def lock(self) -> None:
        """Reload the run, which nobody else can then change until the transaction ends."""
        self.refresh_from_db(from_queryset=Run.objects.select_for_update(no_key=True))


@lru_cache(maxsize=256)
def _checked(profile: str) -> Profile:
    return Profile.model_validate(json.loads(profile))


class Contestant(models.Model):
    """One of those who take part in a run, as a player, a filler or a judge."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="contestants")
    name = models.CharField(max_length=100, help_text="As in the run's profile.")
    player = models.ForeignKey(
        Player,
        models.PROTECT,
        related_name="+",
        help_text="Who takes its seats: a remote model itself, or else a player of this run alone.",
    )
    model = models.ForeignKey(
        Player,
        models.PROTECT,
        null=True,
        related_name="contestants",
        help_text="The stored model that it is, and whose key it uses.",
    )
    token_limit = models.PositiveIntegerField(null=True, help_text="Where its settings give none.")
    needs_trial = models.BooleanField(default=False)
    failed_turns = models.PositiveIntegerField(default=0, help_text="In a row.")
    unanswered = models.PositiveIntegerField(
        null=True, default=0, help_text="Its prompts so far. Empty once one has had an answer."
    )
    given_up = models.BooleanField(default=False, help_text="It plays no more until a resumption.")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["run", "name"], name="one_contestant_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def settings(self) -> ContestantSettings:
        return self.run.terms.named(self.name)


class Fixture(models.Model):
    """One match of a run's schedule."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="fixtures")
    unit = models.CharField(max_length=200, help_text="Fixtures that are resampled together.")
    round = models.PositiveIntegerField()
    game = models.CharField(max_length=100)
    seed = models.BigIntegerField()
    lineup = models.JSONField(
        help_text="Each seat's contestant by name, or null for a house bot. A final has player ids."
    )
    opening_moves = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="The random bot makes these first, from the seed."
    )
    position = models.JSONField(
        null=True, help_text="If it asks for only one move, the actions that come before that."
    )
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="fixture")
    logged_moves = models.PositiveIntegerField(
        null=True, help_text="Those that have their events. Empty unless its match is under way."
    )
    failures = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="How often its match was parked because a turn failed."
    )
    replays = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="How often its match was void."
    )
    assessment = models.JSONField(null=True, help_text="In a suite, what its ended match showed.")
    assessed_until = models.DateTimeField(null=True, help_text="Set while a worker assesses it.")

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["run"], condition=models.Q(logged_moves__isnull=False), name="under_way"
            )
        ]

    def __str__(self) -> str:
        return f"{self.game}, round {self.round}"

    @property
    def begun_match(self) -> Match:
        assert self.match is not None
        return self.match

    @property
    def has_result(self) -> bool:
        return self.match is not None and self.match.status == Status.FINISHED


class Event(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField(help_text="From 1, with no gaps, committed in order.")
    agent_id = models.CharField(max_length=100, blank=True, help_text="The contestant's name.")
    t = models.PositiveIntegerField(default=0, help_text="The contestant's turn in its match.")
    kind = models.CharField(max_length=20)
    payload = models.JSONField()
    ts = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["seq"]
        constraints = [models.UniqueConstraint(fields=["run", "seq"], name="one_event_a_number")]

    def __str__(self) -> str:
        return f"{self.seq} {self.kind}"


class Worker(models.Model):
    """An `arena worker` process. Runs are given room in proportion to how many there are."""

    id = models.UUIDField(primary_key=True)
    machine = models.CharField(max_length=255, help_text="Its host name.")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"A worker on {self.machine}"
