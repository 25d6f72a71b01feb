from dataclasses import replace
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from agents.models import Panel, Player
from arena_games import catalog
from arena_games.steps import JUDGE, Invalid, Setup
from leaderboard.models import Outcome, on_a_ladder

NO_OUTCOME = "none"
"""The outcome of each seat in a match that asked for only one move, and so was not played out."""


class Status(models.TextChoices):
    WAITING = "waiting"
    LIVE = "live"
    FINISHED = "finished"
    VOID = "void"


class Visibility(models.TextChoices):
    PUBLIC = "public"
    PRIVATE = "private"
    EMBARGOED = "embargoed"


class Left(models.TextChoices):
    """Why a seat stopped playing. The label completes "Player 1 ..."."""

    RESIGNED = "resigned", "resigned"
    TIMED_OUT = "timed_out", "ran out of time"
    FAILED = "failed", "got no reply from its endpoint"
    NO_SHOW = "no_show", "never connected"
    INVALID = "invalid", "made too many invalid moves"
    CUT_OFF = "cut_off", "lost its connection as it was paired"
    CRASHED = "crashed", "crashed"


class Matches(models.QuerySet["Match"]):
    def public(self) -> "Matches":
        return self.filter(visibility=Visibility.PUBLIC)

    def from_the_queue(self) -> "Matches":
        """Leave out the matches of runs, which have room of their own."""
        return self.filter(run_id=None)

    def visible_to(self, user: Any) -> "Matches":
        """Return the public matches, and those of runs in which the user's players took part.

        Of the latter it leaves out any whose deal its run has still to play, such as a void one.
        """
        if user.is_staff:
            return self.all()
        if user.pk is None:
            return self.public()
        seated = Seat.objects.filter(match=models.OuterRef("pk"), player__owner=user.pk)
        no_result = models.Q(fixture__run__fixtures__match__ended_at=None)
        no_result |= models.Q(fixture__run__fixtures__match__status=Status.VOID)
        to_come = Match.objects.filter(
            no_result,
            pk=models.OuterRef("pk"),
            fixture__run__status__in=("running", "incomplete"),
            fixture__run__fixtures__seed=models.F("seed"),
        )
        own = models.Q(models.Exists(seated), ~models.Exists(to_come), run_id__isnull=False)
        return self.filter(models.Q(visibility=Visibility.PUBLIC) | own)

    def open(self) -> "Matches":
        return self.filter(ended_at=None)

    def ended(self) -> "Matches":
        return self.filter(ended_at__isnull=False)


class Match(models.Model):
    """One playing of a game. The row holds all that a move needs, so a move reads no other."""

    ladder = on_a_ladder()
    game = models.CharField(max_length=100)
    rules_version = models.PositiveSmallIntegerField()
    seed = models.BigIntegerField()
    horizon = models.PositiveIntegerField(null=True)
    last_move = models.PositiveIntegerField(null=True, help_text="Set if it asks for one move.")
    status = models.CharField(max_length=10, choices=Status)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    rated = models.BooleanField()
    is_clean = models.BooleanField(default=True, help_text="No seat left or ran out of time.")
    reason = models.TextField(blank=True)
    turn_seconds = models.FloatField()
    run_id = models.BigIntegerField(null=True, help_text="The run whose workers take its turns.")
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    version = models.PositiveIntegerField(default=0, help_text="Raised by every change.")
    move_count = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=24, blank=True)
    to_move = models.PositiveSmallIntegerField(null=True, help_text="A secret in some phases.")
    turns = models.JSONField(help_text="How many moves each seat has made.")
    written = models.JSONField(
        default=list, db_default=[], help_text="Each seat's bytes of replies and of actions."
    )
    worker_seats = models.JSONField(help_text="The seats that workers play.")
    """This includes seats that left after being eliminated, which will have no more turns."""
    absent_seats = models.JSONField(default=list, help_text="Those whose player hung up.")
    followers = models.JSONField(null=True, help_text="The processes that hear of its changes.")
    paced = models.BooleanField(default=False, help_text="Its bots pause, for spectators.")
    turn_started_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True, help_text="To connect, and then to move.")
    task_due = models.DateTimeField(null=True, help_text="When to offer the turn to workers again.")
    lease = models.CharField(max_length=32, blank=True, help_text="Set while a model is asked.")

    objects = Matches.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        # No column that a move changes is indexed, so Postgres can update the row in place.
        indexes = [
            models.Index(fields=["id"], condition=models.Q(ended_at=None), name="open"),
            models.Index(fields=["game", "id"], name="matches_of_a_game"),
            models.Index(fields=["status", "id"], name="matches_by_status"),
            models.Index(fields=["ended_at"], name="matches_by_end"),
            models.Index(fields=["game", "ended_at"], name="matches_of_a_game_by_end"),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk} of {self.game}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def setup(self) -> Setup:
        limits = self.horizon, self.last_move
        return Setup(self.game, self.rules_version, self.seed, len(self.turns), *limits)

    @property
    def has_other_rules(self) -> bool:
        """Whether its game's rules have changed since it was played, or the game is gone."""
        game = catalog.games().get(self.game)
        return game is None or game.rules_version != self.rules_version

    @property
    def setup_today(self) -> Setup:
        """The match's setup under today's rules, in which its moves may play out differently."""
        return replace(self.setup, rules_version=catalog.games()[self.game].rules_version)

    @property
    def setup_of_a_fork(self) -> Setup:
        """The setup for a fork, which is played to the end even if this match was one move."""
        return replace(self.setup_today, last_move=None)

    @property
    def ended(self) -> bool:
        return self.ended_at is not None

    @property
    def awaits_worker(self) -> bool:
        return self.status == Status.LIVE and self.to_move in (JUDGE, *self.worker_seats)

    @property
    def can_be_parked(self) -> bool:
        """Whether the match is a run's and has no connected seat, so it can wait indefinitely."""
        return self.run_id is not None and len(self.worker_seats) == len(self.turns)

    @property
    def is_parked(self) -> bool:
        """Whether the match is paused, so that no worker takes its turn until its run says so."""
        return self.awaits_worker and self.task_due is None

    def seat_on_turn(self) -> "Seat":
        assert self.to_move is not None
        return self.seats.select_related("player", "stand_in").get(number=self.to_move)

    def awaits(self, seat: int) -> bool:
        return self.status == Status.LIVE and self.to_move == seat

    def next_turn(self, seat: int) -> int:
        """Return the number of the seat's next turn.

        Each seat numbers its own turns from 1, so the number reveals no other seat's moves.
        """
        return int(self.turns[seat]) + 1

    def seconds_left(self) -> float:
        return max(0.0, (self.deadline - timezone.now()).total_seconds()) if self.deadline else 0.0


class Seat(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="seats", db_index=False)
    team = models.SmallIntegerField()
    role = models.CharField(max_length=40, blank=True)
    joined = models.BooleanField(default=False)
    node = models.UUIDField(null=True, help_text="The process that holds its socket.")
    socket = models.CharField(max_length=32, blank=True)
    left = models.CharField(max_length=10, choices=Left, blank=True)
    stand_in = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", db_index=False
    )
    rated_as = models.ForeignKey(
        Player,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        help_text="The guest who began the match, if its result is not for the player's rating.",
    )
    reward = models.FloatField(null=True)
    outcome = models.CharField(
        max_length=4, choices=[*Outcome.choices, (NO_OUTCOME, "None")], blank=True
    )
    # Copied from the match when it ends, so that an index lists a player's matches in that order.
    game = models.CharField(max_length=100, blank=True, default="", db_default="", editable=False)
    ended_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="one_player_a_seat"),
            models.UniqueConstraint(fields=["player", "match"], name="one_seat_a_player"),
        ]
        indexes = [
            models.Index(fields=["player"], condition=models.Q(left=Left.NO_SHOW), name="no_shows"),
            models.Index(fields=["player"], condition=models.Q(left=Left.CUT_OFF), name="cut_offs"),
            models.Index(fields=["player", "ended_at", "match"], name="seats_by_end"),
            models.Index(
                fields=["player", "game", "ended_at", "match"],
                condition=models.Q(ended_at__isnull=False),
                name="seats_of_a_game_by_end",
            ),
            models.Index(
                fields=["player", "outcome", "ended_at", "match"],
                condition=models.Q(ended_at__isnull=False),
                name="seats_of_an_outcome_by_end",
            ),
        ]

    def __str__(self) -> str:
        return f"Player {self.number}"

    @property
    def rated_player_id(self) -> int:
        return self.rated_as_id or self.player_id


class UnseenLoss(models.Model):
    """A loss on time that a person has not been shown yet, as no page was open on the seat."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"The loss of seat {self.pk}"


class Move(models.Model):
    """A reply, its action and what the game showed next.

    Move 0 has no seat: it is the game's opening. Nor has a verdict, whose action is its answers.
    """

    match = models.ForeignKey(Match, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField(null=True)
    by_stand_in = models.BooleanField(default=False)
    reply = models.TextField(blank=True)
    action = models.TextField(blank=True)
    public = models.BooleanField(default=False, help_text="Every seat was shown the action.")
    invalid = models.CharField(
        max_length=10,
        blank=True,
        choices=[(kind.value, kind.replace("_", " ")) for kind in Invalid],
    )
    why_invalid = models.TextField(blank=True)
    fatal = models.BooleanField(default=False, help_text="Invalid, and past the allowance.")
    attempts_left = models.PositiveSmallIntegerField(null=True, help_text="After an invalid move.")
    messages = models.JSONField()
    views = models.JSONField()
    seconds = models.FloatField(default=0)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="one_move_a_number")
        ]

    def __str__(self) -> str:
        return f"Move {self.number}"


class SentPrompt(models.Model):
    """The messages that a model was sent for one move, as JSON.

    A seat's prompts mostly repeat each other, so a row holds only what differs from the last.
    """

    match = models.ForeignKey(Match, models.CASCADE, related_name="prompts", db_index=False)
    move_number = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField()
    shared = models.PositiveIntegerField(help_text="Characters kept from the seat's last prompt.")
    rest = models.TextField()

    class Meta:
        ordering = ["move_number"]
        constraints = [
            models.UniqueConstraint(fields=["match", "move_number"], name="one_prompt_a_move")
        ]

    def __str__(self) -> str:
        return f"The prompt for move {self.move_number}"

    def after(self, previous: str) -> str:
        return previous[: self.shared] + self.rest


class Vote(models.Model):
    """One judge's answer to one ballot. The game is told only the answers, in one move."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="votes")
    move_number = models.PositiveIntegerField()
    panel = models.ForeignKey(Panel, models.PROTECT, null=True, help_text="Empty in a run.")
    judge = models.CharField(max_length=200)
    order = models.JSONField(help_text="The seats, as the judge was shown them.")
    answer = models.CharField(max_length=20, blank=True, help_text="A seat's number, or a word.")
    reason = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField()
    fault = models.CharField(max_length=300, blank=True, help_text="Why its own was not usable.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.judge}: {self.answer or 'no answer'}"


class Fork(models.Model):
    """A match that began as a copy of another's first moves. Those are marked as a stand-in's."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="fork")
    parent = models.ForeignKey(Match, models.PROTECT, related_name="forks")
    after = models.PositiveIntegerField(help_text="The last move that was copied.")
    request_key = models.CharField(
        max_length=64, blank=True, db_default="", default="", help_text="A double click repeats it."
    )

    def __str__(self) -> str:
        return f"Match {self.parent_id} after move {self.after}"


class Review(models.Model):
    """How good each move of an ended match was. Without `done_at`, it has only been asked for."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="review")
    method = models.CharField(max_length=300, blank=True, help_text="Empty if it failed.")
    moves = models.JSONField(default=list)
    done_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["match"], condition=models.Q(done_at=None), name="reviews_asked")
        ]

    def __str__(self) -> str:
        return f"The review of match {self.pk}"


class SeatReview(models.Model):
    """A seat's totals in a review. Forced moves and a stand-in's are not counted."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="review")
    moves = models.PositiveIntegerField()
    blunders = models.PositiveIntegerField()
    regret = models.FloatField(null=True, help_text="The expected score that they gave away.")

    def __str__(self) -> str:
        return f"{self.blunders} blunders in {self.moves} moves"


class Ticket(models.Model):
    """A place in the queue. It lapses unless the process that holds its socket renews it."""

    ladder = on_a_ladder()
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    games = models.JSONField()
    opponent = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    house_at = models.DateTimeField(null=True, help_text="When house players may fill its match.")
    party = models.CharField(max_length=40, blank=True, help_text="It meets only its own party.")
    rated = models.BooleanField(default=True)
    just_met = models.JSONField(default=list, help_text="Last opponents, and how often.")
    expires_at = models.DateTimeField()
    node = models.UUIDField(null=True, help_text="The process that holds its socket.")
    match = models.ForeignKey(Match, models.CASCADE, null=True, related_name="+")
    cut = models.BooleanField(
        default=False, db_default=False, help_text="Its socket dropped as it was given its match."
    )

    def __str__(self) -> str:
        return f"Ticket {self.pk}"


class Party(models.Model):
    """The match that an invitation or a rematch led to. `key` is its tickets' `party`."""

    key = models.CharField(max_length=40, primary_key=True)
    match = models.ForeignKey(Match, models.CASCADE, null=True, related_name="parties")

    class Meta:
        verbose_name_plural = "parties"

    def __str__(self) -> str:
        return self.key


class GameSwitch(models.Model):
    game = models.CharField(max_length=100, unique=True)
    enabled = models.BooleanField(default=True, help_text="Off starts no new match of it.")

    class Meta:
        verbose_name = "game"

    def __str__(self) -> str:
        return self.game


class Node(models.Model):
    """A web process. If its heartbeat stops, its lost sockets are not the players' fault."""

    id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField()
    replaced = models.BooleanField(
        default=False, db_default=False, help_text="Another has started since it stopped."
    )

    def __str__(self) -> str:
        return str(self.pk)


class Pulse(models.Model):
    """The single row that records when the site was last known to be up, and who leads."""

    seen_at = models.DateTimeField()
    reached_at = models.DateTimeField(null=True, help_text="When the proxy was last known to be.")
    leader = models.UUIDField(null=True, help_text="The process that pairs and sweeps.")

    def __str__(self) -> str:
        return str(self.seen_at)


class Report(models.Model):
    """Something about a match that the admins should look at."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="reports")
    summary = models.CharField(max_length=200)
    detail = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    handled = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.summary

    @staticmethod
    def summary_by(name: str) -> str:
        """Return the summary of a player's report, which is also how its author is found again."""
        return f"Reported by {name}"
