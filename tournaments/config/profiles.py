"""What a run is asked to do: its contestants, its games and its limits. It needs no Django."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from agents.names import name_key
from agents.providers import PROVIDERS
from agents.providers.settings import Checked, ModelSettings
from arena_games import bots, catalog
from arena_games.game import Game
from arena_games.yardstick import suites
from arena_lib import yaml_file
from arena_lib.mistakes import Fault, choice, did_you_mean, quoted, validated
from arena_lib.yaml_file import FileMistakeError as ProfileError
from tournaments.config.profile_fixes import explain, in_words

__all__ = ["SCENARIOS", "ContestantSettings", "Profile", "ProfileError", "example", "load"]

AGE_UP = "AgeUp-v0"
SCENARIOS = ("balanced", "food-poor", "wood-poor", "late-start")
MAX_CONTESTANTS = 32
MAX_NAME_LENGTH = 80
MAX_CONCURRENCY = 4096

HOUSE_FILLER = "house reference bot"

PromptVariant = Literal["bare", "strategy"]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
T = TypeVar("T")
M = TypeVar("M", bound=Checked)
_AGENT_NAME = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*:[^\W\d]\w*(\.[^\W\d]\w*)*")
_OF_A_SUITE = ("suite_kind", "deals_a_round", "top_levels", "known_games")
_AGENTS_ONLY = ("python", "max_turn_usd")
_KEYS_OF = {
    "remote": ("a remote model has its own settings", {"remote"}),
    "bot": ("a bot calls no model", {"bot"}),
    "agent": (
        "an agent calls its own models",
        {"agent", *_AGENTS_ONLY, "params", "prompt", "legal_moves", "template", "system_prompt"},
    ),
}


def new_seed() -> int:
    """Draw a seed that is too large to search for, and still exact in JavaScript."""
    return secrets.randbits(53)


def _game_ids(value: object) -> list[str]:
    """Resolve names of games and of sets to game ids.

    Ids are stored, so that a stored run means the same games when a set of them grows.
    """
    ids, unknown = list[str](), list[str]()
    for name in _listed(value):
        try:
            ids += [game.id for game in catalog.resolve([name])]
        except catalog.GameIsOffError as error:
            unknown.append(str(error))
        except catalog.UnknownGameError:
            fix = did_you_mean(name, catalog.games()) or "docs/games.md lists the games."
            unknown.append(f"unknown game {quoted(name)}. {fix}")
    if unknown:
        raise ValueError(" ".join(unknown[: yaml_file.MISTAKES_SHOWN]))
    if not ids:
        raise ValueError(f"name a game. A profile without this key plays {AGE_UP}.")
    return list(dict.fromkeys(ids))


Games = Annotated[tuple[str, ...], BeforeValidator(_game_ids)]
Lineup = Annotated[
    Literal["team", "mixed"], BeforeValidator(lambda value: choice(value, ("team", "mixed")))
]
Deals = Annotated[
    Literal["mirrored", "auto", "fresh"],
    BeforeValidator(lambda value: choice(value, ("mirrored", "auto", "fresh"))),
]
"""Whether a deal is played from every seat (`mirrored`) or only once (`fresh`).

With `auto`, a deal is played twice only if nothing can be learnt from meeting it once.
"""


def mirrors(deals: str, game: Game | None) -> bool:
    """Return whether each deal of a game, which may have been removed, is played from each seat."""
    is_safe = game is not None and not (game.hidden or game.chance)
    return is_safe if deals == "auto" else deals == "mirrored"


class ContestantSettings(ModelSettings):
    """One contestant: a model with its settings, a Python agent or a house bot."""

    name: str
    prompt_variant: PromptVariant = "bare"
    bot: str | None = None
    agent: str | None = Field(default=None, max_length=200)
    python: str | None = Field(default=None, max_length=1000, pattern=r"^[^\x00]+$")
    """The interpreter that runs the agent, if not our own."""
    max_turn_usd: float | None = Field(default=None, ge=0, le=10**6)
    """The most that one of the agent's turns costs, unless it reserves more."""
    remote: bool = False
    """Whether the contestant is a stored model that connects to the site. No file can set this."""

    @property
    def needs_environment(self) -> bool:
        """Whether it can play only in the command that was given its code or its secrets."""
        return bool(self.agent or self.key_variable or self.headers_env)

    @property
    def fingerprint(self) -> str:
        """A hash that is equal for contestants that play alike, whatever their names or prices."""
        play = [self.bot, self.prompt_variant, *self.play, *filter(None, [self.agent])]
        return hashlib.sha256(json.dumps(play, sort_keys=True).encode()).hexdigest()

    @field_validator("name")
    @classmethod
    def _short_line(cls, name: str) -> str:
        if not name.isprintable():
            raise ValueError("must be one line of printable characters.")
        if not 1 <= len(name.strip()) <= MAX_NAME_LENGTH:
            raise ValueError(f"must have 1 to {MAX_NAME_LENGTH} characters.")
        return name.strip()

    @field_validator("bot", mode="before")
    @classmethod
    def _known_bot(cls, value: object) -> str | None:
        return None if value is None else choice(value, bots.POLICIES)

    @field_validator("agent")
    @classmethod
    def _module_and_name(cls, name: str | None) -> str | None:
        if name is not None and (not _AGENT_NAME.fullmatch(name) or ".py:" in name):
            raise ValueError("must be module:name, as in my_agents:Planner for my_agents.py.")
        return name

    @field_validator("prompt_variant", mode="before")
    @classmethod
    def _known_prompt(cls, value: object) -> str:
        return choice(value, get_args(PromptVariant))

    @model_validator(mode="wrap")
    @classmethod
    def _bot_or_model(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        return _with_faults(data, validate, _contestant_faults)


class Profile(Checked):
    turns: int = Field(default=60, ge=1, le=1000)
    rounds: int = Field(default=5, ge=1, le=10_000)
    scenarios: tuple[str, ...] = ()
    """The scenarios of AgeUp to play. Empty means all."""
    games: Games = (AGE_UP,)
    bootstrap_samples: int = Field(default=1000, ge=1, le=100_000)
    bootstrap_seed: Seed = 42
    seed: Seed = Field(default_factory=new_seed)
    """The seed that decides the deals. It is not shown until the run has finished."""
    budget_usd: float | None = Field(default=None, ge=0)
    concurrency: int = Field(default=8, ge=1, le=MAX_CONCURRENCY)
    turn_seconds: int = Field(default=180, ge=1, le=86_400)
    early_stopping: bool = False
    openings: bool = True
    """Whether `rank` starts board games that have no chance from seeded positions."""
    deals: Deals = "mirrored"
    """Whether the matches of a unit share their deal. See `Deals`."""
    lineup: Lineup = "team"
    """Whether a contestant is a whole team, or takes one seat among the fillers."""
    precision: float | None = Field(default=None, ge=1, le=1000)
    """For an adaptive suite: the half-width of the rating's interval at which it stops."""
    suite_kind: suites.Kind = "in-turn"
    deals_a_round: dict[str, Annotated[int, Field(ge=1, le=100)]] = {}
    top_levels: dict[str, str] = {}
    known_games: tuple[str, ...] = ()
    """This field and the three above are a suite's, and no profile file can set them.

    See `suites.Suite`.
    """
    profiles: tuple[ContestantSettings, ...]
    fillers: tuple[ContestantSettings, ...] = Field(default=(), max_length=MAX_CONTESTANTS)
    """The players that take the seats that no contestant does. They are not ranked."""
    judges: tuple[ContestantSettings, ...] = Field(default=(), max_length=9)
    """The models that judge the games which need that. With none, the site's panel does."""

    @property
    def names(self) -> list[str]:
        return [contestant.name for contestant in self.profiles]

    @property
    def suite(self) -> suites.Suite:
        """The suite that an evaluation plays. An opponent that is no bot goes by its name."""
        return suites.Suite(
            games=self.game_ids,
            size=self.rounds,
            kind=self.suite_kind,
            opponents=[each.bot or each.name for each in self.profiles[1:]],
            precision=self.precision,
            deals_a_round=self.deals_a_round,
            top_levels=self.top_levels,
            known_games=self.known_games,
        )

    @cached_property
    def cast(self) -> tuple[ContestantSettings, ...]:
        """Everybody who may take a seat, but for the house's random bots."""
        games = (catalog.games().get(game) for game in self.games)
        house = next(filter(None, (self.fillers_of(game) for game in games if game)), ())
        return (*self.profiles, *(self.fillers or house), *self.judges)

    def named(self, name: str) -> ContestantSettings:
        return next(each for each in self.cast if each.name == name)

    def needed_by(self, game: str, lineup: Iterable[str | None]) -> list[str | None]:
        """Return the names of those that a match needs: its line-up, and any judges."""
        is_judged = getattr(catalog.games().get(game), "judged", False)
        return [*lineup, *(judge.name for judge in self.judges if is_judged)]

    def fillers_of(self, game: Game) -> tuple[ContestantSettings, ...]:
        """Return the players that fill a game's spare seats.

        If the profile names none, the reference bot fills a social game, in which the random bot is
        mute.
        """
        is_social = game.seats > 2 and (game.talk or game.teams) and "reference" in game.bots
        if self.fillers or not is_social:
            return self.fillers
        return (ContestantSettings(name=HOUSE_FILLER, bot="reference"),)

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

    @field_validator("profiles")
    @classmethod
    def _not_too_many(
        cls, contestants: tuple[ContestantSettings, ...]
    ) -> tuple[ContestantSettings, ...]:
        if not 1 <= len(contestants) <= MAX_CONTESTANTS:
            raise ValueError(f"must list 1 to {MAX_CONTESTANTS} contestants.")
        return contestants

    @model_validator(mode="wrap")
    @classmethod
    def _playable(cls, data: Any, validate: Callable[[Any], Self], info: ValidationInfo) -> Self:
        return _with_faults(data, validate, lambda data: _profile_faults(data, info.context))


def _with_faults(
    data: Any, validate: Callable[[Any], T], faults: Callable[[dict[str, Any]], Iterable[Fault]]
) -> T:
    """Report faults between keys beside those of single keys, which pydantic would stop at."""
    errors: list[Any] = [
        {"type": "value_error", "loc": place, "input": None, "ctx": {"error": problem}}
        for place, problem in (faults(data) if isinstance(data, dict) else ())
    ]
    try:
        valid = validate(data)
    except ValidationError as invalid:
        errors = [*invalid.errors(), *errors]
    if errors:
        raise ValidationError.from_exception_data("profile", errors, hide_input=True)
    return valid


def _contestant_faults(data: dict[str, Any]) -> Iterator[Fault]:
    fields = ContestantSettings.model_fields
    given = [key for key in fields if data.get(key) not in (None, fields[key].default)]
    if kind := next((kind for kind in _KEYS_OF if kind in given), None):
        why, allowed = _KEYS_OF[kind]
        if others := [key for key in given if key not in {"name", "prompt_variant", *allowed}]:
            yield (), f"{why}. Remove {kind}, or {', '.join(others)}."
        elif kind == "bot" and str(data.get("prompt_variant", "bare")).casefold() != "bare":
            yield (), f"{why}. Remove bot, or prompt_variant."
    elif misplaced := [key for key in _AGENTS_ONLY if key in given]:
        yield (misplaced[0],), "only an agent has one. Remove it, or add agent."
    elif not str(data.get("model") or "").strip():
        yield (), "needs a model, an agent (module:name), or a bot (random or reference)."
    elif not (data.get("base_url") or data.get("provider")):
        yield (), f"needs a base_url, or a provider ({', '.join(PROVIDERS)})."


def _profile_faults(data: dict[str, Any], context: Any) -> Iterator[Fault]:
    games = []
    for name in _listed(data.get("games", AGE_UP)):
        with suppress(catalog.UnknownGameError):
            games += catalog.resolve([name])
    if data.get("scenarios") and games and AGE_UP not in [game.id for game in games]:
        yield ("scenarios",), f"only {AGE_UP} has them. Remove them, or add it to games."
    names: dict[str, str] = {}
    policies: list[str] = []
    everybody = [
        ((key, number), written)
        for key in ("profiles", "fillers", "judges")
        for number, written in enumerate(_listed(data.get(key))[:MAX_CONTESTANTS])
    ]
    for place, written in everybody:
        keys = written.model_dump() if isinstance(written, ContestantSettings) else written
        name = str(keys.get("name") or "").strip() if isinstance(keys, dict) else ""
        if name and (twin := names.get(name_key(name))):
            both = quoted(name) if twin == name else f"{quoted(twin)} and {quoted(name)}"
            why = "" if twin == name else " Names must differ in more than letter case."
            yield (*place, "name"), f"two contestants are named {both}. Rename one.{why}"
        if name_key(name) == HOUSE_FILLER:
            yield (
                (*place, "name"),
                "that name is kept for the bot that fills seats. Choose another.",
            )
        names[name_key(name)] = name
        with suppress(ValidationError):
            contestant = ContestantSettings.model_validate(written, context=context)
            if place[0] == "judges" and not contestant.model:
                yield place, "a judge must be a model."
            if contestant.bot:
                policies.append(contestant.bot)
            if context and contestant.remote:
                yield (*place, "remote"), "unknown key. Evaluate a remote model on its page."
            if context and data.get("budget_usd") is not None and (why := lacks_prices(contestant)):
                yield ("budget_usd",), why
    for key in _OF_A_SUITE if context else ():
        if key in data:
            yield (key,), "only the suites of `arena evaluate` have it. Remove it."
    # In a suite of every level, each game is played against those that it has.
    if not data.get("top_levels") and (lacking := lacking_bots(games, policies)):
        missing = dict.fromkeys(policy for each in lacking.values() for policy in each)
        has, them = ("has", "it") if len(lacking) == 1 else ("have", "them")
        yield (
            ("games",),
            f"{in_words(lacking)} {has} no {in_words(missing, 'or')} bot. "
            f"Remove {them}, or choose another bot.{missing_engines(lacking)}",
        )


def lacking_bots(games: Iterable[Game], policies: Sequence[str]) -> dict[str, list[str]]:
    """Return the ids of the games that lack any of these bots, each with the bots that it lacks."""
    lacked = {game.id: [p for p in policies if p not in bots.policies(game)] for game in games}
    return {game: missing for game, missing in lacked.items() if missing}


def missing_engines(game_ids: Iterable[str]) -> str:
    """Return a sentence, after a space, for each of these games whose engine is not installed."""
    said = (bots.why_levels_are_off(catalog.games()[game]) for game in game_ids)
    return "".join(f" {each}" for each in said if each)


def lacks_prices(contestant: ContestantSettings) -> str:
    """Say why a cap cannot be kept for this contestant, or return nothing."""
    if not contestant.model or contestant.prices:
        return ""
    return (
        f"a cap needs prices. Give {quoted(contestant.name)} an input_price and an "
        "output_price, in USD a million tokens (0 if it is free)."
    )


def load(path: str | Path) -> Profile:
    return read(Profile, Path(path), "with the contestants under profiles", "profiles")


def read(model: type[M], path: Path, expected: str, under: str) -> M:
    """Read a profile or a suite, which lists its contestants `under` a key.

    It raises one `ProfileError`, with a line for each mistake.
    """
    keys = model.model_fields, ContestantSettings.model_fields
    check = partial(validated, model, lambda error: explain(error, *keys, under))
    return yaml_file.read(path, expected).checked(lambda data: check(data, {"folder": path.parent}))


def example(kind: str) -> Path:
    return Path(__file__).parent / "examples" / f"{choice(kind, ('race', 'rank'))}.yaml"


def _listed(value: object) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]
