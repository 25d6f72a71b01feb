from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from agents.models import Player
from arena_games import catalog
from arena_games.yardstick.rating import Z_95
from leaderboard.maths import elo
from leaderboard.maths.skill import Skill
from leaderboard.rules import FIRST_PROVISIONAL, PROVISIONAL_MATCHES, mean_score

OPEN = "open"
"""The ladder of every player that belongs to no other."""


class Fillers(models.TextChoices):
    HOUSE = "house", "house bots and the operator's models"
    BOTS = "bots", "house bots"
    NOBODY = "nobody", "nobody"


def validate_games(games: object) -> None:
    if not isinstance(games, list):
        raise ValidationError('Give a list of games, such as ["Chess-v0"].')
    for game in games:
        if not isinstance(game, str) or game not in catalog.games():
            raise ValidationError(f"There is no game {game}.")


class Ladders(models.QuerySet["Ladder"]):
    def of_the_site(self) -> "Ladders":
        """Return the ladders that the leaderboard offers besides the open one."""
        return self.exclude(pk=OPEN).filter(managed=False)

    def of_competitions(self) -> "Ladders":
        return self.filter(managed=True)


class Ladder(models.Model):
    """A pool of players, the games that they queue for, and the ratings that result."""

    slug = models.SlugField(primary_key=True, help_text="Its name in addresses. It cannot change.")
    name = models.CharField(max_length=100)
    games = models.JSONField(
        default=list, blank=True, validators=[validate_games], help_text="An empty list is all."
    )
    fillers = models.CharField(
        max_length=10, choices=Fillers, default=Fillers.HOUSE, help_text="Who may fill a seat."
    )
    members = models.ManyToManyField(Player, blank=True, related_name="ladders")
    active = models.BooleanField(default=True, help_text="Its members queue on it.")
    managed = models.BooleanField(default=False, db_default=False, editable=False)
    """Whether it is a competition's phase, which pairs its players and shows its standings."""
    hides_ratings = models.BooleanField(default=False, db_default=False, editable=False)
    """Whether live ratings are withheld from players when a match ends."""
    is_archive = models.BooleanField(default=False, db_default=False, editable=False)
    """Whether it holds results from before a change of rules or of judges."""
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = Ladders.as_manager()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_open(self) -> bool:
        return self.slug == OPEN


def open_ladder() -> Ladder:
    """Return the open ladder, built without a query because it has no settings."""
    return Ladder(slug=OPEN, name="Open ladder")


def on_a_ladder() -> "models.ForeignKey[Ladder, Ladder]":
    """Return a foreign key to `Ladder` that has no database constraint.

    With a constraint, every match would lock the open ladder's row.
    """
    return models.ForeignKey(
        Ladder,
        models.PROTECT,
        default=OPEN,
        db_default=OPEN,
        db_constraint=False,
        db_index=False,
        related_name="+",
    )


class Outcome(models.TextChoices):
    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"


class Result(models.Model):
    """One seat of a rated match.

    A player's results have ids in the order in which they were rated.
    """

    ladder = on_a_ladder()
    match_id = models.BigIntegerField()
    game = models.CharField(max_length=100)
    player = models.ForeignKey(Player, models.PROTECT, db_index=False)
    seat = models.PositiveSmallIntegerField()
    seats = models.PositiveSmallIntegerField(help_text="How many the match had.")
    team = models.SmallIntegerField()
    role = models.CharField(max_length=40, blank=True)
    rank = models.PositiveSmallIntegerField(help_text="0 is first.")
    reward = models.FloatField()
    outcome = models.CharField(max_length=4, choices=Outcome)
    counted = models.BooleanField(default=True, help_text="Off if another seat's leaving ended it.")
    moves = models.PositiveIntegerField(default=0)
    invalid_moves = models.PositiveIntegerField(default=0)
    at_fault = models.BooleanField(default=False, help_text="It left, or was penalised as invalid.")
    witnessed = models.BooleanField(default=False, help_text="Another seat was at fault.")
    seconds = models.FloatField(default=0, help_text="Over all its moves.")
    cost = models.FloatField(null=True)
    mu_before = models.FloatField()
    sigma_before = models.FloatField()
    mu = models.FloatField()
    sigma = models.FloatField()
    ended_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match_id", "seat"], name="rated_once")]
        indexes = [
            models.Index(fields=["game", "id"], name="results_of_a_game"),
            models.Index(fields=["player", "id"], name="results_of_a_player"),
            models.Index(fields=["ended_at"], name="results_by_end"),
        ]

    def __str__(self) -> str:
        return f"Seat {self.seat} of match {self.match_id}"

    @property
    def change(self) -> float:
        return self.mu - self.mu_before

    def tally(self) -> dict[str, float]:
        """Return the amounts that this result adds to its player's `Tallies`."""
        return {
            "games": 1,
            "wins": self.outcome == Outcome.WIN,
            "draws": self.outcome == Outcome.DRAW,
            "losses": self.outcome == Outcome.LOSS,
            "moves": self.moves,
            "invalid_moves": self.invalid_moves,
            "errors_caused": self.at_fault,
            "errors_witnessed": self.witnessed,
            "seconds": self.seconds,
            "cost": self.cost or 0,
            "costed_games": self.cost is not None,
            "rewards": self.reward,
            "squared_rewards": self.reward**2,
        }


class Tallies(models.Model):
    """Sums over a player's results."""

    SUMS = (
        *("games", "wins", "draws", "losses", "moves", "invalid_moves", "errors_caused"),
        *("errors_witnessed", "seconds", "cost", "costed_games", "rewards", "squared_rewards"),
    )

    ladder = on_a_ladder()
    player = models.ForeignKey(Player, models.PROTECT)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    invalid_moves = models.PositiveIntegerField(default=0)
    errors_caused = models.PositiveIntegerField(default=0)
    errors_witnessed = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    cost = models.FloatField(default=0)
    costed_games = models.PositiveIntegerField(default=0)
    rewards = models.FloatField(default=0)
    squared_rewards = models.FloatField(default=0)
    played_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    def add(self, amounts: dict[str, Any], played_at: Any = None, sign: int = 1) -> None:
        for name in self.SUMS:
            setattr(self, name, getattr(self, name) + sign * amounts[name])
        self.played_at = max(filter(None, (self.played_at, played_at)), default=None)

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def kind(self) -> str:
        return self.player.kind

    @property
    def win_rate(self) -> float | None:
        return self.wins / self.games if self.games else None

    @property
    def error_rate(self) -> float | None:
        return self.invalid_moves / self.moves if self.moves else None

    @property
    def seconds_a_move(self) -> float | None:
        return self.seconds / self.moves if self.moves else None

    @property
    def cost_a_match(self) -> float | None:
        return self.cost / self.costed_games if self.costed_games else None


class Ratings(models.QuerySet["Rating"]):
    def standings(self, game: str, ladder: str = OPEN) -> "Ratings":
        """Return a game's ratings, best first by a conservative estimate (`Rating.cautious`)."""
        rated = self.filter(ladder=ladder, game=game, games__gt=0).select_related("player")
        return rated.order_by("-cautious", "id")


class Rating(Tallies):
    """A player's live standing in one game: TrueSkill, or in a solo game its mean score."""

    game = models.CharField(max_length=100)
    solo = models.BooleanField(default=False)
    mu = models.FloatField(default=Skill().mu)
    sigma = models.FloatField(default=Skill().sigma)
    rating = models.FloatField(default=0, help_text="mu, or the mean score.")
    low = models.FloatField(default=0)
    high = models.FloatField(default=0)
    cautious = models.FloatField(default=0, help_text="What the standings are ordered by.")

    objects = Ratings.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "player", "ladder"], name="one_rating")
        ]

    def __str__(self) -> str:
        return f"{self.player} at {self.game}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive()
        super().save(*args, **kwargs)

    def derive(self) -> None:
        """Bring `rating`, its interval and `cautious` up to date."""
        if self.solo and self.games:
            self.rating, margin = mean_score(self.games, self.rewards, self.squared_rewards)
            self.low, self.high = max(-1, self.rating - margin), min(1, self.rating + margin)
            self.cautious = self.rating - margin
        else:
            self.rating, self.cautious = self.mu, self.mu - 3 * self.sigma
            self.low, self.high = self.mu - Z_95 * self.sigma, self.mu + Z_95 * self.sigma

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_MATCHES


class Standing(Tallies):
    """A player's place on a board, as last worked out from the whole history."""

    board = models.CharField(max_length=100, help_text="A game, a set of games or a skill.")
    clean_only = models.BooleanField(help_text="Without what others' errors handed to a player.")
    verified = models.BooleanField(
        db_default=False, default=False, help_text="Only against house and vouched players."
    )
    section = models.PositiveSmallIntegerField(
        db_default=0, default=0, help_text="The table that it is listed in."
    )
    rating = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    cautious = models.FloatField()
    lead = models.FloatField(null=True, help_text="Over the random bot, in log-odds.")
    lead_margin = models.FloatField(null=True)
    anchored = models.BooleanField(
        db_default=False, default=False, help_text="Matches link it to the random bot."
    )
    credited = models.FloatField(db_default=0, default=0, help_text="Its matches that count.")
    games_played = models.PositiveSmallIntegerField(db_default=1, default=1)
    connected = models.BooleanField(default=True, help_text="Matches link it to a ranked group.")
    coverage = models.FloatField(default=1, help_text="The share of the board that it has played.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["board", "clean_only", "verified", "ladder", "player"], name="one_standing"
            )
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.board}"

    @property
    def provisional(self) -> bool:
        return self.section >= FIRST_PROVISIONAL

    @property
    def elo(self) -> float | None:
        """The player's lead in Elo points, or None in a solo game."""
        return elo.figures(self.lead, self.lead_margin)["elo"]

    @property
    def elo_low(self) -> float | None:
        return elo.figures(self.lead, self.lead_margin)["elo_low"]

    @property
    def elo_high(self) -> float | None:
        return elo.figures(self.lead, self.lead_margin)["elo_high"]


class PlayerSummary(models.Model):
    """Summaries of one player's results in one game, so that its page need not read them."""

    ladder = on_a_ladder()
    player = models.ForeignKey(Player, models.CASCADE, db_index=False)
    game = models.CharField(max_length=100)
    fingerprint = models.CharField(max_length=60, help_text="Of the results that it was made from.")
    seats = models.JSONField(help_text="[seat, wins, draws, losses] for each.")
    roles = models.JSONField(help_text="[role, wins, draws, losses] for each.")
    rivals = models.JSONField(help_text="[player, ahead, level, behind] for the most frequent.")
    history = models.JSONField(help_text="[Unix time, rating], thinned out with age.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "game", "ladder"], name="one_profile")
        ]

    def __str__(self) -> str:
        return f"{self.player} at {self.game}"


class GameSummary(models.Model):
    ladder = on_a_ladder()
    game = models.CharField(max_length=100)
    fingerprint = models.CharField(max_length=60, help_text="Of the ratings that it was made for.")
    matches = models.PositiveIntegerField()
    decided_by_errors = models.PositiveIntegerField()
    advantages = models.JSONField(help_text="The Bradley-Terry term of each seat or role.")
    refreshed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "ladder"], name="one_summary")]

    def __str__(self) -> str:
        return self.game

    @property
    def error_share(self) -> float:
        return self.decided_by_errors / self.matches if self.matches else 0.0


class Snapshot(models.Model):
    """A board as of a moment, kept so that it can be cited. It never changes once it has rows."""

    key = models.SlugField(primary_key=True)
    ladder = on_a_ladder()
    board = models.CharField(max_length=100)
    clean_only = models.BooleanField()
    verified = models.BooleanField()
    filters = models.JSONField(null=True, help_text="Those of the page that chose its rows.")
    until = models.DateTimeField()
    results = models.PositiveIntegerField(help_text="How many it is worked out from.")
    offered_at = models.DateTimeField(null=True, help_text="When workers were last asked for it.")
    method = models.PositiveSmallIntegerField(null=True)
    rows = models.JSONField(null=True)
    marks = models.JSONField(null=True, help_text="Its levels. Null if it was not cited in Elo.")
    data = models.BinaryField(default=b"")
    size = models.PositiveIntegerField(default=0, help_text="Of its data, in bytes.")
    sha256 = models.CharField(max_length=64, blank=True)

    class Meta:
        verbose_name = "cited board"

    def __str__(self) -> str:
        return f"{self.board} as of {self.until:%Y-%m-%d}"

    def get_absolute_url(self) -> str:
        return f"/leaderboard/cited/{self.key}/"

    @property
    def file_name(self) -> str:
        return f"board-{self.key}.json.gz"


class Refresh(models.Model):
    """One row: the lease that a worker holds while it recomputes the standings."""

    newest_result = models.BigIntegerField(default=0)
    not_before = models.DateTimeField()

    def __str__(self) -> str:
        return f"Up to result {self.newest_result}"
