"""Where and how a hosted model is called, and the panel of those that judge."""

from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from agents import base_urls
from agents.models.players import Player
from agents.providers.outcomes import Usage
from agents.providers.settings import ModelSettings
from arena_games.prompts import DEFAULT_SYSTEM_PROMPT, FORMATS
from arena_lib import mistakes

DEFAULT_DAILY_BUDGET = 2.0
"""The daily budget, in USD, of a model that may cost money and was given none."""
DEFAULT_TOKEN_LIMIT = 4096
"""The token limit of a model that has a budget and no limit. A call's cost needs a ceiling."""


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
    _settings: ModelSettings | None = None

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
    """The prompt format. Models that 0.1.0 stored get `db_default`, and so keep their prompt."""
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
        """The columns as `ModelSettings`, unvalidated so that an earlier release's rows load."""
        values = self._values()
        if self._settings is None or vars(self._settings) | values != vars(self._settings):
            self._settings = ModelSettings.model_construct(**values)  # A turn reads them often.
        return self._settings

    def differs_from_stored(self) -> bool:
        """Return whether these settings or secrets would make another call than the stored ones."""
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
        """Return the cost that the provider reported, or else the cost by the prices, or None."""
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
        """The id under which the panel's calls are recorded, so that only its budget pays."""
        return -self.pk
