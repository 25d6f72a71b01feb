"""What a run is asked to do: its variants, its games and its limits. It needs no Django."""

import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from agents import base_urls
from agents.providers import PROVIDERS, Provider
from games import catalog
from tournaments import profile_file
from tournaments.profile_file import ProfileError, looks_secret, quoted
from tournaments.profile_fixes import choice, did_you_mean, explain

__all__ = ["SCENARIOS", "Profile", "ProfileError", "Variant", "example", "load"]

AGE_UP = "AgeUp-v0"
SCENARIOS = ("balanced", "food-poor", "wood-poor", "late-start")
MAX_VARIANTS = 32
MAX_NAME_LENGTH = 80

Bot = Literal["random", "reference"]
PromptVariant = Literal["bare", "strategy"]
Price = Annotated[float, Field(ge=0, le=10**6)]
Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Checked(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True
    )


class Variant(Checked):
    """One contestant: a model with its prompt and settings, or a house bot."""

    name: str
    model: str = Field(default="", max_length=200)
    base_url: str | None = Field(default=None, max_length=500)
    provider: str | None = None
    api_key_env: str | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1, le=10**6)
    prompt_variant: PromptVariant = "bare"
    system_prompt: str | None = Field(default=None, max_length=50_000)
    input_price: Price | None = None
    """USD a million tokens, as is `output_price`."""
    output_price: Price | None = None
    bot: Bot | None = None

    @property
    def url(self) -> str:
        """Empty for a bot."""
        return (self.base_url or self._defaults.url).rstrip("/")

    @property
    def key_variable(self) -> str | None:
        """Never guessed from the URL: a wrong guess would hand a key to a stranger."""
        return self.api_key_env or self._defaults.key_variable

    @property
    def token_parameter(self) -> str:
        return self._defaults.token_parameter

    @property
    def fingerprint(self) -> str:
        """Equal for variants that play alike, whatever they are called or cost."""
        play = [self.bot, self.url, self.model, self.temperature, self.max_tokens]
        play += [self.prompt_variant, self.system_prompt]
        return hashlib.sha256(json.dumps(play).encode()).hexdigest()

    @property
    def _defaults(self) -> Provider:
        return PROVIDERS[self.provider] if self.provider else Provider("", "")

    @field_validator("name", "model")
    @classmethod
    def _one_line(cls, text: str) -> str:
        if not text.isprintable():
            raise ValueError("must be one line of printable characters.")
        return text.strip()

    @field_validator("name")
    @classmethod
    def _short(cls, name: str) -> str:
        if not 1 <= len(name) <= MAX_NAME_LENGTH:
            raise ValueError(f"must have 1 to {MAX_NAME_LENGTH} characters.")
        return name

    @field_validator("provider", mode="before")
    @classmethod
    def _known_provider(cls, value: object) -> str | None:
        return None if value is None else choice(value, PROVIDERS)

    @field_validator("bot", mode="before")
    @classmethod
    def _known_bot(cls, value: object) -> str | None:
        return None if value is None else choice(value, get_args(Bot))

    @field_validator("prompt_variant", mode="before")
    @classmethod
    def _known_prompt(cls, value: object) -> str:
        return choice(value, get_args(PromptVariant))

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and (
            not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", name) or looks_secret(name)
        ):
            raise ValueError(
                "must be the name of an environment variable, such as MY_API_KEY, "
                "with no $. The key itself never goes in this file."
            )
        return name

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if fault := base_urls.fault_in(url, "Use api_key_env for a key."):
            raise ValueError(fault)
        if urlsplit(url).path.rstrip("/").endswith("/chat/completions"):
            raise ValueError("must stop before /chat/completions, as in https://host/v1.")
        return url

    @model_validator(mode="after")
    def _bot_or_model(self) -> Self:
        if self.bot:
            given = self.model_dump(exclude_defaults=True, exclude={"name", "bot"})
            if given:
                raise ValueError(f"a bot calls no model. Remove bot, or {', '.join(given)}.")
        elif not self.model:
            raise ValueError("needs a model, or a bot (random or reference).")
        elif not self.url:
            raise ValueError(f"needs a base_url, or a provider ({', '.join(PROVIDERS)}).")
        return self


class Profile(Checked):
    turns: int = Field(default=60, ge=1, le=1000)
    rounds: int = Field(default=5, ge=1, le=10_000)
    scenarios: tuple[str, ...] = ()
    """AgeUp's. Empty means all."""
    games: tuple[str, ...] = (AGE_UP,)
    bootstrap_samples: int = Field(default=1000, ge=1, le=100_000)
    bootstrap_seed: Seed = 42
    seed: Seed = 0
    """Decides the deals."""
    budget_usd: float | None = Field(default=None, ge=0)
    concurrency: int = Field(default=8, ge=1, le=256)
    turn_seconds: int = Field(default=180, ge=1, le=86_400)
    early_stopping: bool = False
    profiles: tuple[Variant, ...]

    @property
    def game_ids(self) -> list[str]:
        scenarios = [name for name in SCENARIOS if name in (self.scenarios or SCENARIOS)]
        age_up = [AGE_UP if name == "balanced" else f"{AGE_UP}-{name}" for name in scenarios]
        ids: list[str] = []
        for game in catalog.resolve(self.games):
            ids += age_up if game.id == AGE_UP else [game.id]
        return list(dict.fromkeys(ids))

    @field_validator("scenarios", mode="before")
    @classmethod
    def _known_scenarios(cls, value: object) -> list[str]:
        return [choice(name, SCENARIOS) for name in _listed(value)]

    @field_validator("games", mode="before")
    @classmethod
    def _known_games(cls, value: object) -> list[str]:
        """Kept as ids, so that a stored run means the same games when a set of them grows."""
        ids: list[str] = []
        for name in _listed(value):
            try:
                ids += [game.id for game in catalog.resolve([name])]
            except catalog.UnknownGameError:
                fix = did_you_mean(name, catalog.games()) or "docs/games.md lists the games."
                raise ValueError(f"unknown game {quoted(name)}. {fix}") from None
        if not ids:
            raise ValueError(f"name a game, or remove this key to play {AGE_UP}.")
        return list(dict.fromkeys(ids))

    @field_validator("profiles")
    @classmethod
    def _told_apart(cls, variants: tuple[Variant, ...]) -> tuple[Variant, ...]:
        if not 1 <= len(variants) <= MAX_VARIANTS:
            raise ValueError(f"must list 1 to {MAX_VARIANTS} variants.")
        names = [variant.name for variant in variants]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"two variants are named {quoted(name)}. Rename one.")
        return variants

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.scenarios and AGE_UP not in self.games:
            raise ValueError(f"scenarios: only {AGE_UP} has them. Remove them, or add it to games.")
        for variant in self.profiles:
            name = quoted(variant.name)
            if variant.bot:
                games = catalog.resolve(self.game_ids)
                if unable := [game.id for game in games if variant.bot not in game.bots]:
                    raise ValueError(
                        f"games: {unable[0]} has no {variant.bot} bot. Remove it, or {name}."
                    )
            elif self.budget_usd is not None and (
                variant.input_price is None or variant.output_price is None
            ):
                raise ValueError(
                    f"budget_usd: a cap needs prices. Give {name} an input_price and an "
                    "output_price, in USD a million tokens (0 if it is free)."
                )
        return self


def load(path: str | Path) -> Profile:
    document = profile_file.read(Path(path))
    try:
        return Profile.model_validate(document.data)
    except ValidationError as invalid:
        # A misspelt key is also a missing one, and the spelling is the thing to fix.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        problem = explain(error, Profile.model_fields, Variant.model_fields)
        raise document.error(error["loc"], problem) from None


def example(kind: str) -> Path:
    return Path(__file__).parent / "examples" / f"{choice(kind, ('race', 'rank'))}.yaml"


def _listed(value: object) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]
