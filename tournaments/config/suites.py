"""What `arena evaluate` plays: the games, the opponents and how many deals. It needs no Django.

Scores are comparable only under one name, so any change to a suite here needs a new name.
"""

from pathlib import Path
from typing import Any

from pydantic import Field

from agents.providers.settings import Checked
from arena_games import catalog, prompts
from arena_games.bots import ratings
from arena_lib.mistakes import did_you_mean, quoted
from tournaments.config.profile_fixes import in_words
from tournaments.config.profiles import (
    MAX_CONTESTANTS,
    ContestantSettings,
    Games,
    Lineup,
    Profile,
    ProfileError,
    Seed,
    lacking_bots,
    read,
)

DEFAULT = "arena-eval-2"
_LEVELS = tuple(ContestantSettings(name=f"level-{n}", bot=f"level-{n}") for n in (3, 1, 5, 0, 4, 2))
"""From the middle outwards, so that a short suite meets the most useful ones."""


class Suite(Checked):
    name: str = Field(default="", max_length=50, pattern=r"^[^\x00-\x1f]*$")
    games: Games
    size: int = Field(default=12, ge=1, le=10_000)
    """Deals of each game. With a precision, the most that are played."""
    opponents: tuple[ContestantSettings, ...] = Field(
        default=_LEVELS, min_length=1, max_length=MAX_CONTESTANTS - 1
    )
    judges: tuple[ContestantSettings, ...] = ()
    lineup: Lineup = "team"
    precision: float | None = Field(default=None, ge=1, le=1000)
    prompt: prompts.Format = "compact"
    seed: Seed | None = None
    """Without one, each run draws its own."""
    turn_seconds: int = Field(default=180, ge=1, le=86_400)

    @property
    def is_rated(self) -> bool:
        """Whether every opponent has a measured rating in every game, and they differ."""
        policies = {each.bot for each in self.opponents}
        measured = all(policies <= ratings.of_levels(game).keys() for game in self.games)
        return measured and len(policies) > 1 and self.lineup == "team"

    def profile(self, contestant: dict[str, Any], concurrency: int) -> Profile:
        self._check_games()
        if self.precision and not self.is_rated:
            raise ProfileError(
                "A precision needs a suite whose opponents are the bots' levels, in core games "
                "and as whole teams. Only those have measured ratings."
            )
        shared = {"games", "judges", "lineup", "precision", "seed", "turn_seconds"}
        terms = self.model_dump(include=shared, exclude_none=True)
        players = [contestant, *(each.model_dump() for each in self.opponents)]
        more = {"rounds": self.size, "concurrency": concurrency, "profiles": players}
        return Profile.model_validate(terms | more)

    def _check_games(self) -> None:
        """Refuse in terms of the games, since whoever chose them never named the opponents."""
        games = catalog.resolve(self.games)
        if solo := [game.id for game in games if game.seats == 1]:
            raise ProfileError(
                f"{in_words(solo)} {'is' if len(solo) == 1 else 'are'} played alone, and a suite "
                "needs an opponent, so rank models there in place of evaluating one."
            )
        policies = [each.bot for each in self.opponents if each.bot]
        if lacking := lacking_bots(games, policies):
            raise ProfileError(
                f"{in_words(lacking)} {'lacks' if len(lacking) == 1 else 'lack'} the bots that "
                f"the suite {self.name} plays against, so choose other games."
            )


_CLASSIC = (
    "TicTacToe",
    "ConnectFour",
    "Nim",
    "PigDice",
    "KuhnPoker",
    "LiarsDice",
    "Othello",
    "Chess",
)
_FIRST = {
    "games": _CLASSIC,
    "size": 10,
    "opponents": [{"name": "reference bot", "bot": "reference"}],
}
_BUILT_IN: dict[str, dict[str, Any]] = {
    "arena-eval-1": _FIRST | {"prompt": "log"},
    "arena-eval-2": _FIRST,
    "quick": {"games": ["TicTacToe", "ConnectFour", "Nim", "KuhnPoker"], "size": 6},
    "board": {"games": ["TicTacToe", "ConnectFour", "Nim", "SimpleTak", "Othello", "Chess"]},
    "social": {
        "games": ["LiarsDice", "SimpleNegotiation", "ThreePlayerIPD", "Codenames", "SecretMafia"]
    },
    "adaptive": {"games": _CLASSIC, "size": 50, "precision": 60},
}
NAMES = tuple(_BUILT_IN)


def built_in(name: str) -> Suite:
    """Return a standard suite. It reads no file, so the name may be anybody's."""
    if (terms := _BUILT_IN.get(name.casefold())) is None:
        fix = did_you_mean(name, NAMES) or f"Choose from {', '.join(NAMES)}."
        raise ProfileError(f"The suite {quoted(name)} is unknown. {fix}")
    return Suite.model_validate(terms | {"name": name.casefold()})


def find(name: str) -> Suite:
    """A built-in one by its name, or the user's own from a file."""
    if name.casefold() in NAMES:
        return built_in(name)
    path = Path(name)
    if not path.suffix and path.name == name:
        fix = did_you_mean(name, NAMES) or f"Choose from {', '.join(NAMES)}, or name a YAML file."
        raise ProfileError(f"The suite {quoted(name)} is unknown. {fix}")
    suite = read(Suite, path, "with the games under games", "opponents")
    own_name = suite.name or path.stem[:50]
    return suite.model_copy(update={"name": f"own {own_name}" if own_name in NAMES else own_name})
