from django.db import models

from agents.models import Player
from leaderboard.skill import Skill

PROVISIONAL_MATCHES = 10


class Outcome(models.TextChoices):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


class Ratings(models.QuerySet["Rating"]):
    def standings(self, game: str) -> "Ratings":
        """Best first, by the skill that a player almost surely has."""
        cautious = models.F("mu") - 3 * models.F("sigma")
        rated = self.filter(game=game, games__gt=0).select_related("player")
        return rated.order_by(cautious.desc(), "id")


class Rating(models.Model):
    player = models.ForeignKey(Player, models.PROTECT)
    game = models.CharField(max_length=100)
    mu = models.FloatField(default=Skill().mu)
    sigma = models.FloatField(default=Skill().sigma)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)

    objects = Ratings.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "player"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.player} at {self.game}"

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def kind(self) -> str:
        return self.player.kind

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return 1.96 * self.sigma

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_MATCHES


class Result(models.Model):
    """One seat of a rated match. For each player, ids run in the order of rating."""

    match_id = models.BigIntegerField()
    game = models.CharField(max_length=100)
    player = models.ForeignKey(Player, models.PROTECT)
    seat = models.PositiveSmallIntegerField()
    seats = models.PositiveSmallIntegerField(help_text="How many the match had.")
    team = models.SmallIntegerField()
    role = models.CharField(max_length=40, blank=True)
    rank = models.PositiveSmallIntegerField(help_text="0 is first.")
    reward = models.FloatField()
    outcome = models.CharField(max_length=4, choices=Outcome)
    counted = models.BooleanField(default=True, help_text="Off if another seat's leaving ended it.")
    mu_before = models.FloatField()
    sigma_before = models.FloatField()
    mu = models.FloatField()
    sigma = models.FloatField()
    ended_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match_id", "seat"], name="rated_once")]
        indexes = [models.Index(fields=["game", "id"], name="results_of_a_game")]

    def __str__(self) -> str:
        return f"Seat {self.seat} of match {self.match_id}"
