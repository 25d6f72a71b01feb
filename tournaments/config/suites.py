"""A suite as `arena evaluate` is given it: a standard one by its name, or a user's file."""

from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from agents.providers.settings import Checked
from arena_games import bots, catalog, prompts
from arena_games.bots import ratings
from arena_games.yardstick import suites
from arena_games.yardstick.suites import DEFAULT, STANDARD
from arena_lib.mistakes import choice, did_you_mean, quoted
from tournaments.config.profile_fixes import in_words
from tournaments.config.profiles import (
    AGE_UP,
    MAX_CONTESTANTS,
    ContestantSettings,
    Games,
    Lineup,
    Profile,
    ProfileError,
    Seed,
    lacking_bots,
    missing_engines,
    read,
)

__all__ = ["DEFAULT", "NAMES", "Suite", "built_in", "find"]

NAMES = tuple(STANDARD)
Kind = Annotated[suites.Kind, BeforeValidator(lambda value: choice(value, get_args(suites.Kind)))]


def _as_contestants(policies: Any) -> tuple[ContestantSettings, ...]:
    return tuple(
        ContestantSettings(name=policy if policy in bots.LEVELS else f"{policy} bot", bot=policy)
        for policy in policies
    )


class Suite(Checked):
    name: str = Field(default="", max_length=50, pattern=r"^[^\x00-\x1f]*$")
    games: Games
    kind: Kind = "in-turn"
    size: int = Field(default=12, ge=1, le=10_000)
    """The number of rounds. With a precision, it is the most that are played."""
    deals_a_round: dict[str, Annotated[int, Field(ge=1, le=100)]] = {}
    known_games: tuple[str, ...] = ()
    """The games that are left out of the score, and are rated beside it."""
    opponents: tuple[ContestantSettings, ...] = Field(
        default=_as_contestants(suites.SIX_LEVELS), min_length=1, max_length=MAX_CONTESTANTS - 1
    )
    """The contestant's opponents. Only an `in-turn` suite may choose its own."""
    judges: tuple[ContestantSettings, ...] = ()
    lineup: Lineup = "team"
    precision: float | None = Field(default=None, ge=1, le=1000)
    prompt: prompts.Format = "compact"
    seed: Seed | None = None
    """The seed of the deals. Without one, each run draws its own."""
    turn_seconds: int = Field(default=180, ge=1, le=86_400)

    @property
    def is_rated(self) -> bool:
        """Whether every opponent has a measured rating in every game, and they differ."""
        policies = {each.bot for each in self.opponents}
        measured = all(policies <= ratings.of_levels(game).keys() for game in self.games)
        return measured and len(policies) > 1 and self.lineup == "team" and self.kind != "positions"

    def profile(self, contestant: dict[str, Any], concurrency: int) -> Profile:
        self._check()
        installed = suites.Suite(games=self.games, kind=self.kind).as_installed()
        if not installed.games:
            raise ProfileError(f"No position can be graded.{missing_engines(self.games)}")
        opponents = {"in-turn": self.opponents, "positions": ()}.get(self.kind)
        if opponents is None:
            top = max(map(bots.LEVELS.index, installed.top_levels.values()))
            opponents = _as_contestants(bots.LEVELS[: top + 1])
        terms = {"judges", "lineup", "precision", "seed", "turn_seconds"}
        deals = {catalog.find(game).id: count for game, count in self.deals_a_round.items()}
        return Profile.model_validate(
            self.model_dump(include=terms, exclude_none=True)
            | {"games": installed.games, "scenarios": ["balanced"] * (AGE_UP in self.games)}
            | {"suite_kind": self.kind, "rounds": self.size, "concurrency": concurrency}
            | {"deals_a_round": deals, "top_levels": installed.top_levels}
            | {"known_games": [game.id for game in catalog.resolve(self.known_games)]}
            | {"profiles": [contestant, *(each.model_dump() for each in opponents)]}
        )

    def _check(self) -> None:
        """Raise `ProfileError` if the suite cannot be played.

        The messages speak of the games, since whoever chose them never named the opponents.
        """
        games = catalog.resolve(self.games)
        known = {name for game in games for name in (game.id, game.family)}
        for key in ("deals_a_round", "known_games"):
            if unknown := [name for name in getattr(self, key) if name not in known]:
                raise ProfileError(f"{key}: {in_words(unknown)} must be among the games.")
        if self.known_games and not self.is_rated:
            raise ProfileError("known_games: only a suite whose score is a rating takes them.")
        if self.kind != "in-turn" and self.opponents != _as_contestants(suites.SIX_LEVELS):
            raise ProfileError(f"A suite of the kind {self.kind} takes no opponents. Remove them.")
        if self.kind == "positions":
            lacking = [game.id for game in games if not suites.has_positions(game)]
            _refuse(lacking, "graded positions")
        else:
            policies = [each.bot for each in self.opponents if each.bot]
            lacking = [*lacking_bots(games, policies)]
            lacking += [game.id for game in games if game.seats == 1 and not bots.levels(game)]
            what = f"the bots that the suite {self.name} plays against"
            _refuse(list(dict.fromkeys(lacking)), what)
        if self.kind == "every-level":
            unrated = [game.id for game in games if not ratings.of_levels(game.id)]
            _refuse(unrated, f"the rated levels that the suite {self.name} plays against")
        if (self.precision or self.kind == "every-level") and not self.is_rated:
            raise ProfileError(
                "Choosing opponents by the results needs the bots' levels, in the games' main "
                "variants and as whole teams. Only those have measured ratings."
            )


def _refuse(game_ids: list[str], what: str) -> None:
    if game_ids:
        raise ProfileError(
            f"{in_words(game_ids)} {'lacks' if len(game_ids) == 1 else 'lack'} {what}, so choose "
            f"other games.{missing_engines(game_ids)}"
        )


def built_in(name: str) -> Suite:
    """Return a standard suite. This reads no file, so the name may be untrusted input."""
    if (standard := STANDARD.get(name.casefold())) is None:
        fix = did_you_mean(name, NAMES) or f"Choose from {', '.join(NAMES)}."
        raise ProfileError(f"The suite {quoted(name)} is unknown. {fix}")
    kept = ("games", "kind", "size", "deals_a_round", "known_games", "precision", "prompt")
    terms = {key: getattr(standard, key) for key in kept} | {"name": name.casefold()}
    return Suite.model_validate(terms | {"opponents": _as_contestants(standard.opponents)})


def find(name: str) -> Suite:
    """Return a standard suite by its name, or the user's own from a file."""
    if name.casefold() in NAMES:
        return built_in(name)
    path = Path(name)
    if not path.suffix and path.name == name:
        fix = did_you_mean(name, NAMES) or f"Choose from {', '.join(NAMES)}, or name a YAML file."
        raise ProfileError(f"The suite {quoted(name)} is unknown. {fix}")
    suite = read(Suite, path, "with the games under games", "opponents")
    own_name = suite.name or path.stem[:50]
    return suite.model_copy(update={"name": f"own {own_name}" if own_name in NAMES else own_name})
