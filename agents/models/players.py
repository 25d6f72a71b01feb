"""A player: a person, a model or a bot."""

import secrets
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.text import slugify

from agents.names import HUMANITY, MAX_NAME_LENGTH, is_reserved, name_key, skeletons
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT

BANNED = "This player is banned."
KEPT_FAILING = "Its endpoint kept failing."
"""How `paused_because` begins when the site, and not a person, paused a model."""
UNCHECKED = "Its endpoint needs a check."
"""How `paused_because` begins when the site has no reason to think that the stored key works."""
PAUSED_BY_OWNER = "You paused it."
PAUSED_AT_RELEASE = (
    "Its competition has ended. Resume it if you want it to play on the open ladder."
)
NAME_FIELDS = ("name", "key", "skeleton", "lower_skeleton", "shares_skeleton")
"""The fields that must be saved together when a player is renamed."""


class Kind(models.TextChoices):
    HUMAN = "human", "person"
    REMOTE = "remote", "remote model"
    HOSTED = "hosted", "hosted model"
    BOT = "bot", "bot"
    VARIANT = "variant", "tournament variant"


class Players(models.QuerySet["Player"]):
    def listed(self) -> "Players":
        """Leave out runs' contestants, which belong to a run that may be private."""
        return self.exclude(kind=Kind.VARIANT)

    def active(self) -> "Players":
        allowed = self.filter(banned=False, retired=False, paused_because="")
        return allowed.exclude(owner__is_active=False)

    def versions_of(self, player: "Player") -> "Players":
        return self.filter(models.Q(pk=player.lineage) | models.Q(first_version=player.lineage))

    def named_like(self, name: str) -> "Players":
        as_written, in_lower_case = skeletons(name).hashed()
        alike = models.Q(skeleton=as_written) | models.Q(lower_skeleton=in_lower_case)
        return self.filter(alike | models.Q(key=name_key(name)))

    def with_other_versions(self) -> "Players":
        lineages = self.values(
            first=Coalesce("first_version", "pk", output_field=models.BigIntegerField())
        )
        return Player.objects.filter(
            models.Q(pk__in=lineages) | models.Q(first_version__in=lineages)
        )

    def vouched_for(self) -> "Players":
        """Keep the players that an admin has vouched for, and all others of the same owners."""
        owners = Player.objects.filter(vouched=True).values("owner")
        return self.filter(models.Q(vouched=True) | models.Q(owner__in=owners))


def _skeleton_field() -> "models.CharField[str, str]":
    return models.CharField(max_length=32, default="", db_default="", editable=False)


def _one_of_each(skeleton: str) -> models.UniqueConstraint:
    condition = ~models.Q(**{skeleton: ""}) & models.Q(shares_skeleton=False)
    return models.UniqueConstraint(
        fields=[skeleton], condition=condition, name=f"one_player_a_{skeleton}"
    )


class Player(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    key = models.TextField(unique=True, editable=False)
    skeleton = _skeleton_field()
    lower_skeleton = _skeleton_field()
    """The name's two `Skeletons`, hashed. They are empty for the names that the site gives out."""
    shares_skeleton = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="Its name looks like another's, and is from before that was refused.",
    )
    former_name = models.CharField(
        max_length=MAX_NAME_LENGTH,
        default="",
        db_default="",
        editable=False,
        help_text="What it was called until the operator took that name.",
    )
    rename_unseen = models.BooleanField(default=False, db_default=False, editable=False)
    slug = models.SlugField(max_length=80, unique=True, editable=False)
    kind = models.CharField(max_length=10, choices=Kind)
    description = models.TextField(blank=True)
    email = models.CharField(max_length=254, blank=True, help_text="Never shown outside the admin.")
    token_hash = models.CharField(max_length=64, blank=True, editable=False)
    small = models.BooleanField(default=False, help_text="Entered as a small model.")
    tools = models.BooleanField(
        default=False,
        db_default=False,
        help_text="It has said that it plays with tools. Only an admin can clear this.",
    )
    policy = models.CharField(max_length=20, blank=True, help_text="How a house bot plays.")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="players"
    )
    games = models.JSONField(default=list, blank=True, help_text="What its owner entered it for.")
    version = models.PositiveSmallIntegerField(default=1)
    first_version = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+"
    )
    standard = models.BooleanField(default=False, help_text="One of the operator's yardsticks.")
    vouched = models.BooleanField(
        db_default=False,
        default=False,
        help_text="Matches against it, or against any player of its owner, count as verified.",
    )
    address = models.CharField(
        max_length=32,
        blank=True,
        db_default="",
        default="",
        editable=False,
        help_text="A keyed hash of the network address that it was made from.",
    )
    paused_because = models.CharField(
        max_length=600, blank=True, help_text="While this is set, it starts no new match."
    )
    entered = models.BooleanField(
        db_default=False,
        default=False,
        editable=False,
        help_text="It is in a competition, and plays nowhere else until that is released.",
    )
    prompt_is_public = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="Anybody may read its system prompt and template in its ended matches.",
    )
    retired = models.BooleanField(default=False)
    banned = models.BooleanField(default=False)
    banned_with_account = models.BooleanField(
        db_default=False,
        default=False,
        editable=False,
        help_text="Restoring its owner's account lifts the ban.",
    )
    deleted = models.BooleanField(
        db_default=False,
        default=False,
        editable=False,
        help_text="Its account was deleted. Only its matches and ratings are left.",
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = Players.as_manager()

    class Meta:
        indexes = [models.Index(fields=["address"], name="players_of_an_address")]
        constraints = [
            models.UniqueConstraint(
                fields=["owner"], condition=models.Q(kind=Kind.HUMAN), name="one_person_an_account"
            ),
            models.UniqueConstraint(
                fields=["token_hash"], condition=~models.Q(token_hash=""), name="one_player_a_token"
            ),
            _one_of_each("skeleton"),
            _one_of_each("lower_skeleton"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        old_key, self.key = self.key, name_key(self.name)
        hashes = ("", "") if is_reserved(self.name) else skeletons(self.name).hashed()
        # A row that an earlier release wrote during an upgrade has no skeletons, and may collide.
        if self._state.adding or self.skeleton or self.key != old_key:
            self.shares_skeleton &= hashes == (self.skeleton, self.lower_skeleton)
            self.skeleton, self.lower_skeleton = hashes
        if not self.slug:
            self.choose_slug(lambda slug: Player.objects.filter(slug=slug).exists())
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return f"/players/{self.slug}/"

    def choose_slug(self, is_taken: Callable[[str], bool]) -> None:
        self.slug = slugify(self.name.replace("/", "-"))[:70] or "player"
        if is_taken(self.slug):
            self.slug += f"-{secrets.token_hex(4)}"

    def answers_to(self, name: str) -> bool:
        """Return whether a program that gives this name with the player's token means it."""
        given = name_key(" ".join(name.split()))
        return bool(given) and given in (self.key, name_key(self.former_name))

    @property
    def shown_name(self) -> str:
        """The name to show on a page, without the "Run #3" that makes a contestant's unique."""
        return self.name.split(" ", 2)[-1] if self.kind == Kind.VARIANT else self.name

    @property
    def rename_notice(self) -> str:
        if not self.former_name:
            return ""
        still = {
            Kind.REMOTE.value: " Its token works with either name.",
            Kind.HUMAN.value: " You sign in as before.",
        }
        return (
            f"{self.former_name} is now called {self.name}, because the site's operator needed "
            f"that name for a model. Its matches and ratings stay.{still.get(self.kind, '')}"
        )

    @property
    def owners_page(self) -> str:
        return reverse("model", args=[self.pk])

    @property
    def lineage(self) -> int:
        """The id that all versions of a model share, which is that of the first version."""
        return self.first_version_id or self.pk

    @property
    def has_standard_prompt(self) -> bool | None:
        """Whether it has our system prompt and no template, or None if it is not hosted."""
        if self.kind != Kind.HOSTED:
            return None
        return self.endpoint.system_prompt == DEFAULT_SYSTEM_PROMPT and not self.endpoint.template

    @property
    def is_humanity(self) -> bool:
        return self.name == HUMANITY

    @property
    def is_operators(self) -> bool:
        return self.owner_id is None and not self.uses_socket

    @property
    def is_stopped(self) -> bool:
        """Whether the player is banned, or its owner's account was deactivated without a ban."""
        return self.banned or (self.owner is not None and not self.owner.is_active)

    @property
    def paused_by_failures(self) -> bool:
        """Whether the site paused it, and a check of its endpoint can resume it."""
        return self.paused_because.startswith((KEPT_FAILING, UNCHECKED))

    @property
    def paused_by_admin(self) -> bool:
        """Whether the reason for its pause is in an admin's words. Only an admin can resume it."""
        is_owners = self.paused_because in ("", PAUSED_BY_OWNER, PAUSED_AT_RELEASE)
        return not (is_owners or self.paused_by_failures)

    @property
    def why_idle(self) -> str:
        """The reason why the player may start no match, or "" if it may."""
        if self.banned:
            return BANNED
        if self.deleted:
            return "Its account was deleted."
        if self.retired:
            return "This model is retired."
        return "This model is paused." if self.paused_because else ""

    @property
    def uses_socket(self) -> bool:
        """Whether the player sends its moves over a WebSocket. If not, a worker takes its turns."""
        return self.kind in (Kind.HUMAN, Kind.REMOTE)
