import secrets
from typing import Any

import pydantic
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify

from agents import base_urls
from agents.names import HUMANITY, MAX_NAME_LENGTH, is_reserved, name_key, skeletons
from agents.providers.outcomes import Usage
from agents.providers.settings import ModelSettings
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT, FORMATS
from arena_lib import mistakes

BANNED = "This player is banned."
KEPT_FAILING = "Its endpoint kept failing."
"""How `paused_because` begins when the site, and not a person, paused a model."""
UNCHECKED = "Its endpoint needs a check."
"""How it begins when the site has no reason to think that the stored key works."""
PAUSED_BY_OWNER = "You paused it."
PAUSED_AT_RELEASE = (
    "Its competition has ended. Resume it if you want it to play on the open ladder."
)
NAME_FIELDS = ("name", "key", "skeleton", "lower_skeleton", "shares_skeleton")
"""What must be saved together when a player is renamed."""
DEFAULT_DAILY_BUDGET = 2.0
"""USD, for a model that may cost money and was given no budget."""
DEFAULT_TOKEN_LIMIT = 4096
"""For a model that has a budget and was given no limit. A call's cost needs a ceiling."""


class Kind(models.TextChoices):
    HUMAN = "human", "person"
    REMOTE = "remote", "remote model"
    HOSTED = "hosted", "hosted model"
    BOT = "bot", "bot"
    VARIANT = "variant", "tournament variant"


class Players(models.QuerySet["Player"]):
    def listed(self) -> "Players":
        """A tournament's variants belong to its run, which may be private."""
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
        """An admin who vouches for a player vouches for its owner."""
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
            self.slug = slugify(self.name.replace("/", "-"))[:70] or "player"
            if Player.objects.filter(slug=self.slug).exists():
                self.slug += f"-{secrets.token_hex(4)}"
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return f"/players/{self.slug}/"

    def answers_to(self, name: str) -> bool:
        """Return whether a program that gives this name with the player's token means it."""
        given = name_key(" ".join(name.split()))
        return bool(given) and given in (self.key, name_key(self.former_name))

    @property
    def shown_name(self) -> str:
        """Its name on a page. A run's contestant is stored as "Run #3 name", to be unique."""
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
        """The same for every version of a model."""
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
        """Banned, or its owner's account was deactivated in some way that did not ban it."""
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
        """Why it may start no match, or nothing if it may."""
        if self.banned:
            return BANNED
        if self.deleted:
            return "Its account was deleted."
        if self.retired:
            return "This model is retired."
        return "This model is paused." if self.paused_because else ""

    @property
    def uses_socket(self) -> bool:
        """Otherwise a worker takes its turns."""
        return self.kind in (Kind.HUMAN, Kind.REMOTE)


def validate_base_url(url: str) -> None:
    if fault := base_urls.fault_in(url, "Give a key instead."):
        raise ValidationError(f"The base URL {fault}")


class TokenParameter(models.TextChoices):
    MAX_TOKENS = "max_tokens", "max_tokens"
    MAX_COMPLETION_TOKENS = "max_completion_tokens", "max_completion_tokens"


class Api(models.TextChoices):
    OPENAI = "openai", "Chat completions"
    RESPONSES = "responses", "OpenAI Responses"
    ANTHROPIC = "anthropic", "Anthropic Messages"
    GEMINI = "gemini", "Gemini"


class AnswerFormat(models.TextChoices):
    TEXT = "text", "Text"
    TOOL = "tool", "A tool call"
    JSON = "json", "JSON, by a schema"


def _between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Endpoint(models.Model):
    """A hosted model's `ModelSettings` as columns, with its key and its budget."""

    COLUMNS = {
        name: "token_limit" if name == "max_tokens" else name
        for name in ModelSettings.model_fields
        # These only say where to find a URL and the secrets.
        if name not in ("provider", "api_key_env", "headers_env")
    }
    """The column of each setting."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    base_url = models.CharField("base URL", max_length=500, validators=[validate_base_url])
    model = models.CharField(max_length=200, help_text="What the endpoint calls it.")
    sealed_key = models.TextField(blank=True, editable=False)
    sealed_headers = models.TextField(blank=True, editable=False, default="", db_default="")
    api = models.CharField(
        "API", max_length=20, choices=Api, default=Api.OPENAI, db_default="openai"
    )
    params = models.JSONField(
        default=dict,
        db_default={},
        blank=True,
        help_text='JSON to merge into each request, such as {"reasoning_effort": "low"}.',
    )
    stream = models.BooleanField(default=False, db_default=False)
    system_prompt = models.TextField(default=DEFAULT_SYSTEM_PROMPT, blank=True, max_length=50_000)
    prompt = models.CharField(
        max_length=20,
        choices=[(name, name) for name in FORMATS],
        default="compact",
        db_default="log",
    )
    """Models that 0.1.0 stored get the database's default, and keep the prompt that they had."""
    legal_moves = models.BooleanField(default=True, db_default=True)
    template = models.TextField(blank=True, default="", db_default="")
    answer_format = models.CharField(
        max_length=20, choices=AnswerFormat, default=AnswerFormat.TEXT, db_default="text"
    )
    temperature = models.FloatField(
        null=True, blank=True, validators=_between(0, 2), help_text="Empty sends none."
    )
    token_limit = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=_between(1, 10**6),
        help_text="For a reply and its reasoning.",
    )
    token_parameter = models.CharField(
        "sent as", max_length=30, choices=TokenParameter, default=TokenParameter.MAX_TOKENS
    )
    input_price = models.FloatField(
        null=True, blank=True, validators=_between(0, 10**6), help_text="USD a million tokens."
    )
    output_price = models.FloatField(
        null=True, blank=True, validators=_between(0, 10**6), help_text="USD a million tokens."
    )
    daily_budget = models.FloatField(
        null=True,
        blank=True,
        validators=_between(0, 10**6),
        help_text="USD a UTC day. Empty gives the default, if it has a key or prices.",
    )
    default_budget = models.FloatField(
        null=True,
        editable=False,
        help_text="What the site gave it. While its budget equals this, nobody has chosen one.",
    )
    unlimited = models.BooleanField(
        "unlimited spending", default=False, db_default=False, help_text="It has no daily budget."
    )
    matches_before_budget = models.JSONField(
        null=True,
        editable=False,
        help_text="Those in progress when an upgrade gave it a budget. They are played out.",
    )
    matches_at_once = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=_between(1, 128)
    )
    queues = models.BooleanField(
        default=False,
        db_default=False,
        help_text="An operator's model looks for matches, even with no budget.",
    )
    frozen = models.BooleanField(
        default=False,
        db_default=False,
        editable=False,
        help_text="It is in a final, so the settings that decide its play cannot change.",
    )
    failed_turns = models.PositiveSmallIntegerField(
        default=0, editable=False, help_text="In a row."
    )

    def __str__(self) -> str:
        return self.model

    def clean(self) -> None:
        self.params = self.params or {}  # An empty form field is None.
        try:
            self.clean_fields(exclude=["player"])
        except ValidationError:
            return  # Those faults are reported already.
        try:
            chosen = ModelSettings.model_validate(self._values())
        except pydantic.ValidationError as invalid:
            faults = {str(error["loc"][0]): mistakes.describe(error) for error in invalid.errors()}
            raise ValidationError(
                {self.COLUMNS[name]: fault[0].upper() + fault[1:] for name, fault in faults.items()}
            ) from None
        if self.has_chosen_budget and self.unlimited:
            raise ValidationError("Give it a daily budget or unlimited spending, but not both.")
        if self.has_chosen_budget and not chosen.prices:
            raise ValidationError(
                "A budget can be kept only with both prices and a token limit. "
                "No prices are known for this model, so give them too."
            )
        self.apply_default_limits()
        if self.daily_budget is not None and chosen.drops_token_limit:
            raise ValidationError({"params": "Under a budget, they cannot drop the token limit."})

    def apply_default_limits(self) -> None:
        """Give a model that may cost money a budget and a token limit, unless it is unlimited."""
        if not self.has_chosen_budget:
            is_needed = self.may_cost_money and not self.unlimited
            self.daily_budget = self.default_budget = DEFAULT_DAILY_BUDGET if is_needed else None
        if self.daily_budget is not None and self.settings.token_limit is None:
            self.token_limit = DEFAULT_TOKEN_LIMIT

    @property
    def may_cost_money(self) -> bool:
        prices = self.settings.prices
        return bool(self.sealed_key or self.sealed_headers or (prices and not prices.free))

    @property
    def has_chosen_budget(self) -> bool:
        """Whether somebody set its budget. Only then may the site spend it with nobody waiting."""
        return self.daily_budget is not None and self.daily_budget != self.default_budget

    @property
    def settings(self) -> ModelSettings:
        """Not checked again, so that what an earlier release stored always loads."""
        return ModelSettings.model_construct(**self._values())

    def differs_from_stored(self) -> bool:
        """Whether a call made with these settings and this key would differ from a stored one."""
        stored = Endpoint.objects.filter(pk=self.pk).first()
        return stored is not None and stored._what_is_sent() != self._what_is_sent()

    def _what_is_sent(self) -> list[object]:
        sealed = [self.sealed_key, self.sealed_headers]
        return [*self.settings.play, self.token_parameter, self.stream, *sealed]

    def take(self, chosen: ModelSettings) -> None:
        worked_out = {
            "base_url": chosen.url,
            "system_prompt": chosen.style.system_prompt,
            "template": chosen.template or "",
        }
        for name, column in self.COLUMNS.items():
            setattr(self, column, worked_out.get(name, getattr(chosen, name)))

    def _values(self) -> dict[str, Any]:
        return {name: getattr(self, column) for name, column in self.COLUMNS.items()}

    def cost(self, prompt_tokens: int, completion_tokens: int) -> float | None:
        return self.cost_of(Usage(prompt_tokens, completion_tokens))

    def cost_of(self, usage: Usage) -> float | None:
        """What the provider says that it charged, or else what the prices make it."""
        if usage.cost is not None or None in (usage.prompt_tokens, usage.completion_tokens):
            return usage.cost
        prices = self.settings.prices
        return prices.cost(usage) if prices else None


class Panel(models.Model):
    """The operator's models that judge and host games. The newest one is the site's."""

    judges = models.ManyToManyField(Player, related_name="panels")
    daily_budget = models.FloatField(null=True, help_text="USD. Empty if the judges cost nothing.")
    unlimited = models.BooleanField(
        default=False, db_default=False, help_text="The operator asked for no budget."
    )
    active = models.BooleanField(default=True, help_text="Off starts no judged match.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Panel {self.pk}"

    @property
    def lineage(self) -> int:
        """What its calls are recorded under, so that they come out of its budget alone."""
        return -self.pk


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


class ApiKey(models.Model):
    """What a program sends to act as an account in the API."""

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
