"""The standard suites, and which deals a suite plays next.

Scores are comparable only under one name, so any change to a suite here needs a new name.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from arena_games import bots, catalog, engines, prompts, seeds
from arena_games.bots import ratings
from arena_games.game import LISTED_MOVES_BOT, Game
from arena_games.steps import SEED_BITS
from arena_games.yardstick import rating
from arena_games.yardstick.rating import Evidence

DEFAULT = "arena-eval-3"
SIX_LEVELS = tuple(f"level-{number}" for number in (3, 1, 5, 0, 4, 2))
"""The mixed levels from the middle outwards, so that a short suite meets the most useful ones."""
_COST_MARGIN = 1.5
"""Under a spending cap, a deal is begun only if this many times its expected cost is left."""

Kind = Literal["in-turn", "every-level", "positions"]


class Deal(NamedTuple):
    game: str
    number: int
    """The deal's number among the suite's deals of this game, from 1."""
    opponent: str
    """The opposing bot, or "" in a solo game and for a position."""


@dataclass(frozen=True, kw_only=True)
class Suite:
    games: Sequence[str]
    size: int = 12
    """The number of rounds, or with a `precision` the most rounds that are played."""
    kind: Kind = "in-turn"
    opponents: Sequence[str] = SIX_LEVELS
    """The bots of an `in-turn` suite."""
    precision: float | None = None
    """The wanted half-width of the score's interval, in Elo points.

    With one, opponents are chosen by the results so far, until the interval is this narrow.
    """
    deals_a_round: Mapping[str, int] = field(default_factory=dict)
    """The deals in each round, for games that have more than one.

    A short game gives more information for each model call.
    """
    top_levels: Mapping[str, str] = field(default_factory=dict)
    """In an `every-level` suite, each game's strongest level that is installed."""
    known_games: Sequence[str] = ()
    """The suite's games that are left out of the score, and are rated beside it."""
    prompt: prompts.Format = "compact"

    @property
    def scored_games(self) -> Sequence[str]:
        return [game for game in self.games if game not in self.known_games] or self.games

    @property
    def grows(self) -> bool:
        """Whether the suite's deals are chosen as it goes, and not all at the start."""
        return self.kind != "in-turn" or self.precision is not None

    def deals_of(self, game: str) -> int:
        return self.size * self.deals_a_round.get(game, 1)

    def levels_of(self, game: str) -> dict[str, float]:
        """Return the known ratings of the suite's opponents in a game."""
        rated, names = ratings.of_levels(game), self.opponents
        if self.kind == "every-level":
            names = bots.LEVELS[: bots.LEVELS.index(self.top_levels.get(game, "level-5")) + 1]
        return {name: rated[name] for name in names if name in rated}

    def is_precise(self, seen: Mapping[str, Evidence]) -> bool:
        """Return whether the suite asks for a precision, and the score has reached it."""
        scored = {game: each for game, each in seen.items() if game in self.scored_games}
        return bool(self.precision and rating.is_precise(scored, self.precision))

    def as_installed(self) -> "Suite":
        """Return the suite without the levels and the positions whose engines are not installed."""
        games = [catalog.games()[game] for game in self.games]
        if self.kind == "positions":
            graded = ((game.id, engines.grader_of(game)) for game in games if has_positions(game))
            return replace(self, games=[id_ for id_, by in graded if by and by.is_installed()])
        if self.kind == "in-turn":
            return self
        playable = {g.id: {*bots.policies(g)} & ratings.of_levels(g.id).keys() for g in games}
        tops = {id_: [name for name in bots.LEVELS if name in own] for id_, own in playable.items()}
        return replace(self, top_levels={id_: own[-1] for id_, own in tops.items() if own})

    def next_deals(
        self,
        played: Mapping[str, int],
        seen: Mapping[str, Evidence],
        costs: Mapping[str, float] | None = None,
        money: float = 0,
    ) -> list[Deal]:
        """Return the deals that can be played now, or none if the suite is over.

        With each game's `costs` for a deal, it returns only as many as the `money` safely buys.
        """
        if self.is_precise(seen):
            return []
        is_adaptive = self.grows and self.kind != "positions"
        wanted = [
            (game, number)
            for game in sorted(self.games)
            for number in range(played.get(game, 0) + 1, self.deals_of(game) + 1)[
                : self.deals_a_round.get(game, 1) if is_adaptive else None
            ]
        ]
        wanted.sort(key=self._rounds_before)
        if costs is not None:
            wanted = self._affordable(wanted, costs, money)
        return [Deal(game, n, self._opponent(game, n, seen.get(game))) for game, n in wanted]

    def _rounds_before(self, deal: tuple[str, int]) -> float:
        """Return how many rounds' worth of its game's deals come before this one."""
        game, number = deal
        return (number - 1) / self.deals_a_round.get(game, 1)

    def _affordable(
        self, wanted: list[tuple[str, int]], costs: Mapping[str, float], money: float
    ) -> list[tuple[str, int]]:
        """Return the wanted deals that the money buys.

        Games that have had the least of their share come first, and then the cheapest.
        """
        bought = set()
        for deal in sorted(wanted, key=lambda deal: (self._rounds_before(deal), costs[deal[0]])):
            if (cost := _COST_MARGIN * costs[deal[0]]) <= money:
                money -= cost
                bought.add(deal)
        return [deal for deal in wanted if deal in bought]

    def _opponent(self, game: str, number: int, seen: Evidence | None) -> str:
        if self.kind == "positions" or catalog.games()[game].seats == 1:
            return ""
        if not self.grows:
            return self.opponents[(number - 1) % len(self.opponents)]
        levels = self.levels_of(game)
        return (seen or Evidence(max(levels.values()))).most_telling(levels)


def has_positions(game: Game) -> bool:
    """Return whether the game's moves are listed and graded, and it has levels to play them."""
    lists_moves = game.bots.get("random") == LISTED_MOVES_BOT["random"] and not game.talk
    return bool(lists_moves and engines.grader_of(game) and bots.levels(game))


def seed_of(run_seed: int, number: int, game: str) -> int:
    """Return one deal's seed.

    It is a hash, so it reveals neither the run's seed nor the next one.
    """
    digest = hashlib.sha256(f"{run_seed} {number} {game}".encode()).digest()
    seed = int.from_bytes(digest[:8]) >> 64 - SEED_BITS
    return seed if seed in seeds.EVALUATION else seed + seeds.EVALUATION.start


def _ids(families: str) -> tuple[str, ...]:
    return tuple(f"{family}-v0" for family in families.split())


_CLASSIC = _ids("TicTacToe ConnectFour Nim PigDice KuhnPoker LiarsDice Othello Chess")
_FIRST = Suite(games=_CLASSIC, size=10, opponents=["reference"])
_THIRD = {
    "TicTacToe-v0": 3,
    "ConnectFour-v0": 2,
    "Nim-v0": 4,
    "Chess-v0": 1,
    "PigDice-v0": 1,
    "LiarsDice-v0": 2,
    "SimpleNegotiation-v0": 2,
    "Mastermind-v0": 3,
    "Countdown-v0": 4,
}
_INVENTED = {"Invented-v0-small": 4, "Invented-v0": 3, "Invented-v0-large": 2}
_KNOWN = {"TicTacToe-v0": 2, "Nim-v0": 2, "ConnectFour-v0": 2}

STANDARD: Mapping[str, Suite] = {
    "arena-eval-3": Suite(games=tuple(_THIRD), size=6, kind="every-level", deals_a_round=_THIRD),
    "positions": Suite(
        games=_ids(
            "TicTacToe ConnectFour Nim Othello Chess Chopsticks LiarsDice Mastermind LightsOut "
            "Countdown"
        ),
        size=30,
        kind="positions",
    ),
    "unseen": Suite(
        games=(*_INVENTED, *_KNOWN),
        size=6,
        kind="every-level",
        deals_a_round=_INVENTED | _KNOWN,
        known_games=tuple(_KNOWN),
    ),
    "quick": Suite(games=_ids("TicTacToe ConnectFour Nim KuhnPoker"), size=6),
    "board": Suite(games=_ids("TicTacToe ConnectFour Nim SimpleTak Othello Chess")),
    "social": Suite(games=_ids("LiarsDice SimpleNegotiation ThreePlayerIPD Codenames SecretMafia")),
    "adaptive": Suite(games=_CLASSIC, size=50, precision=60),
    "arena-eval-2": _FIRST,
    "arena-eval-1": replace(_FIRST, prompt="log"),
}
