from datetime import datetime, timedelta
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from agents.models import Player
from competitions.config.definition import Definition, PhasePlan
from leaderboard.models import Ladder, Rating, Ratings
from matches.models import Match, Matches, Status, Visibility
from tournaments.models import Fixture


class RefusedError(Exception):
    """An action on a competition was refused. The message is shown to the user who asked."""


def ladder_slug(competition: str, phase_number: int | str) -> str:
    return f"{competition}-phase-{phase_number}"


class Competition(models.Model):
    slug = models.SlugField(unique=True, editable=False)
    defined = models.JSONField(editable=False)
    organisers = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")
    listed = models.BooleanField(default=True, help_text="Off leaves it out of /competitions/.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    released_at = models.DateTimeField(null=True, editable=False)
    upkeep_at = models.DateTimeField(default=timezone.now, editable=False)
    """When workers may next be asked to bring its phases and standings up to date."""

    def __str__(self) -> str:
        return self.definition.name

    def get_absolute_url(self) -> str:
        return reverse("competition", args=[self.slug])

    @cached_property
    def definition(self) -> Definition:
        return Definition.model_validate(self.defined)

    def is_run_by(self, user: object) -> bool:
        pk = getattr(user, "pk", None)
        is_admin = getattr(user, "is_superuser", False)
        return is_admin or (pk is not None and self.organisers.filter(pk=pk).exists())

    def team_of(self, user: object) -> "Team | None":
        if (pk := getattr(user, "pk", None)) is None:
            return None
        return self.teams.filter(members__user=pk, members__accepted=True).first()

    def current_phase(self) -> "Phase":
        """Return the last phase that has begun, or else the first phase."""
        phases = list(self.phases.all())
        begun = [phase for phase in phases if phase.state != PhaseState.PENDING]
        return begun[-1] if begun else phases[0]

    def next_phase(self) -> "Phase | None":
        """Return the first phase that has not begun, or None after the release."""
        return None if self.released_at else self.phases.filter(state=PhaseState.PENDING).first()

    def takes_entries(self) -> bool:
        """Return whether a new entry could still play: a ladder is open, or is yet to come."""
        unclosed = self.phases.filter(closed_at=None)
        return not self.released_at and any(not phase.plan.is_final for phase in unclosed)

    def has_a_final_to_come(self) -> bool:
        pending = self.phases.filter(state=PhaseState.PENDING)
        return not self.released_at and any(phase.plan.is_final for phase in pending)

    def record(self, by: str, what: str, reason: str = "") -> None:
        self.acts.create(by=by, what=what, reason=reason)


class PhaseState(models.TextChoices):
    PENDING = "pending", "not yet open"
    OPEN = "open", "open"
    CLOSING = "closing", "finishing its last matches"
    CLOSED = "closed", "closed"


class Phase(models.Model):
    """The stored state of one of the phases that a competition's definition plans."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="phases")
    index = models.PositiveSmallIntegerField()
    ladder = models.OneToOneField(Ladder, models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=PhaseState, default=PhaseState.PENDING)
    called = models.BooleanField(default=False, help_text="It opens now, whatever its date.")
    obstacle = models.TextField(blank=True, help_text="Why it could not open when it was due.")
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True, help_text="From when it started no match.")
    after_match = models.BigIntegerField(default=0, help_text="Its matches have higher ids.")
    revision = models.PositiveIntegerField(default=0, help_text="Raised by each recorded ruling.")
    window = models.DurationField(default=timedelta, help_text="For each round of a final.")
    checked_at = models.DateTimeField(null=True, help_text="When its deadlines were last checked.")
    seeding = models.JSONField(null=True, help_text="Each track's finalists, best first.")

    class Meta:
        ordering = ["index"]
        constraints = [models.UniqueConstraint(fields=["competition", "index"], name="one_phase")]

    def __str__(self) -> str:
        return self.plan.name

    @property
    def plan(self) -> PhasePlan:
        return self.competition.definition.phases[self.index]

    @property
    def window_minutes(self) -> float:
        return self.window.total_seconds() / 60

    @property
    def is_placed_by_points(self) -> bool:
        """Whether this is a final that places its entries by points.

        A final that release 0.2.0 drew up has no seeding, and keeps its places by rating.
        """
        return self.plan.is_final and (self.state == PhaseState.PENDING or bool(self.seeding))

    @property
    def starts_matches(self) -> bool:
        """Whether the phase may start a match now.

        This goes by the clock, so that a phase closes on time even while no worker runs.
        """
        closes = self.plan.closes
        return self.state == PhaseState.OPEN and not (closes and closes <= timezone.now())

    @property
    def hides_standings(self) -> bool:
        return self.plan.hide_standings and self.state != PhaseState.CLOSED

    @property
    def mirrored_games(self) -> list[str]:
        return [game for game in self.competition.definition.games if self.plan.mirrors(game)]

    @property
    def hides_deals(self) -> bool:
        return bool(self.mirrored_games) and self.state != PhaseState.CLOSED

    @property
    def visibility(self) -> Visibility:
        """The visibility of the phase's matches.

        They are embargoed while standings or deals are hidden too, which they would give away.
        """
        embargo = self.competition.definition.embargo and not self.competition.released_at
        withheld = embargo or self.hides_standings or self.hides_deals
        return Visibility.EMBARGOED if withheld else Visibility.PUBLIC

    def is_due(self, now: datetime) -> bool:
        """Return whether the phase should open. Only the first opens with no date and no call."""
        on_time = self.plan.opens <= now if self.plan.opens else self.index == 0
        return self.state == PhaseState.PENDING and not self.obstacle and (self.called or on_time)

    def matches(self) -> Matches:
        if self.state == PhaseState.PENDING:
            return Match.objects.none()
        return Match.objects.filter(ladder=self.ladder_id, pk__gt=self.after_match)

    def ratings(self) -> Ratings:
        games = self.competition.definition.games
        return Rating.objects.filter(ladder=self.ladder_id, game__in=games)


class TeamState(models.TextChoices):
    PENDING = "pending", "awaiting approval"
    APPROVED = "approved", "approved"
    DECLINED = "declined", "declined"
    DISQUALIFIED = "disqualified", "disqualified"


class Team(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=100)
    name_key = models.TextField()
    division = models.CharField(max_length=100, blank=True)
    state = models.CharField(max_length=12, choices=TeamState, default=TeamState.PENDING)
    key_hash = models.CharField(max_length=64, unique=True)
    nominees = models.JSONField(default=dict, help_text="Its player for the final, by track.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name_key"]
        constraints = [
            models.UniqueConstraint(fields=["competition", "name_key"], name="one_team_a_name")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.competition.slug, self.pk])


class ReplacedKey(models.Model):
    """The hash of a team's former key.

    It is kept so that an agent with an old key is refused, and does not play in public instead.
    """

    key_hash = models.CharField(max_length=64, primary_key=True)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"An old key of {self.team}"


class Member(models.Model):
    """A user's membership of a team, which is an invitation until it is accepted."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="members")
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    accepted = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["team", "user"], name="one_invitation"),
            models.UniqueConstraint(
                fields=["competition", "user"],
                condition=models.Q(accepted=True),
                name="one_team_a_person",
            ),
        ]

    def __str__(self) -> str:
        return self.user.get_username()


class Entries(models.QuerySet["Entry"]):
    def of(self, competition: Competition) -> "Entries":
        return self.filter(team__competition=competition)

    def running(self) -> "Entries":
        """Return the entries of unreleased competitions. A player has at most one."""
        return self.filter(team__competition__released_at=None)


class Entry(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="entries")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    games = models.JSONField(default=list, help_text="What it last queued for.")
    withdrawn_at = models.DateTimeField(null=True)
    disqualified = models.BooleanField(default=False)
    plays_on = models.BooleanField(
        db_default=False,
        default=False,
        help_text="Its owner lets a hosted entry play past a ladder's minimum.",
    )
    key_spelling = models.CharField(
        max_length=64,
        blank=True,
        db_default="",
        default="",
        help_text="A hash of the team's key as the entry typed it, if that was not exactly.",
    )

    objects = Entries.as_manager()

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["team", "player"], name="entered_once")]

    def __str__(self) -> str:
        return self.player.name

    @property
    def is_ruled_out(self) -> bool:
        return self.disqualified or self.team.state != TeamState.APPROVED

    @property
    def may_return(self) -> bool:
        """Whether it was withdrawn, and its model could be entered again."""
        is_gone = self.is_ruled_out or self.player.retired or self.player.banned
        return self.withdrawn_at is not None and not is_gone

    @property
    def why_out(self) -> str:
        """The reason that the entry can no longer play, or "" if it can."""
        if self.team.state != TeamState.APPROVED:
            return f"The team {self.team} is {self.team.get_state_display()}."
        if self.disqualified:
            return "This entry is disqualified."
        return "This entry was withdrawn." if self.withdrawn_at else ""


class Appointments(models.QuerySet["Appointment"]):
    def unplayed(self) -> "Appointments":
        return self.filter(cancelled="", fixture__match=None)

    def unfinished(self) -> "Appointments":
        return self.filter(cancelled="").exclude(fixture__match__status=Status.FINISHED)

    def fixtures(self) -> models.QuerySet[Fixture]:
        return Fixture.objects.filter(appointment__in=self).order_by("round", "appointment__id")


class Appointment(models.Model):
    """What a final adds to one of its fixtures: whose it is, and when they are called to play it.

    Its id is the number by which the schedule and the public record name the fixture.
    """

    fixture = models.OneToOneField(Fixture, models.PROTECT, related_name="appointment")
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="appointments")
    track = models.CharField(max_length=100)
    division = models.CharField(max_length=100, blank=True)
    entries = models.ManyToManyField(Entry, related_name="appointments")
    due_at = models.DateTimeField(help_text="An entry that is away at this time misses a call.")
    missed = models.JSONField(default=list, help_text="The players that have missed a call.")
    cancelled = models.CharField(max_length=200, blank=True, help_text="Why it is not played.")

    objects = Appointments.as_manager()

    class Meta:
        ordering = ["fixture__round", "id"]

    def __str__(self) -> str:
        return f"Fixture {self.pk}"


class Standings(models.Model):
    """One track's standings in one phase, and the `Contest` that they were worked out from."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="standings")
    track = models.CharField(max_length=100)
    fingerprint = models.CharField(max_length=100)
    rows = models.JSONField()
    data = models.BinaryField()

    class Meta:
        verbose_name_plural = "standings"
        constraints = [models.UniqueConstraint(fields=["phase", "track"], name="one_table")]

    def __str__(self) -> str:
        return f"{self.track} in {self.phase}"


class Act(models.Model):
    """A line of the public record. It is never changed or deleted."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="acts")
    at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=150)
    what = models.TextField()
    reason = models.TextField(blank=True)
    is_notice = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.what
