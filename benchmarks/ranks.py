"""Whether Overall measures skill, in simulated leagues where the truth is known."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leaderboard import rules
from leaderboard.maths import seats
from leaderboard.maths.comparisons import Bools, Floats
from leaderboard.maths.likelihood import chance
from leaderboard.maths.ranking import Entrant, Game, Ranking, Row

PLAYERS, GAMES, MATCHES = 30, 18, 20
DEVIATION, FIRST_MOVE, RANDOM_BOT = 0.5, 0.2, -2.0
WEIGHTS = {str(game): 1.0 for game in range(GAMES)}


@dataclass
class League:
    """A simulated league with known strengths. If `with_bot`, the random bot comes last."""

    rng: np.random.Generator
    strength: Floats
    entered: Bools
    with_bot: bool

    @classmethod
    def drawn(cls, seed: int, *, with_bot: bool = False, deviation: float = DEVIATION) -> "League":
        rng = np.random.default_rng(seed)
        general, counts = rng.normal(size=PLAYERS), rng.integers(3, GAMES + 1, size=PLAYERS)
        if with_bot:
            general, counts = np.append(general, RANDOM_BOT), np.append(counts, GAMES)
        strength = general[:, None] + deviation * rng.normal(size=(len(general), GAMES))
        entered = np.array([rng.permutation(GAMES) < count for count in counts])
        return cls(rng, strength, entered, with_bot)

    @property
    def truth(self) -> Floats:
        return np.asarray(self.strength.mean(axis=1))

    def overall(self, popular: int = 1) -> list[Row]:
        """Play the league, and return the Overall board in the order of the players.

        The first game is played `popular` times as often as the others.
        """
        entrants = dict.fromkeys(range(PLAYERS), Entrant())
        entrants[PLAYERS] = Entrant(policy="random", house=True)
        tables = {str(g): self._play(g, MATCHES * (1 if g else popular)) for g in range(GAMES)}
        games = {name: Game(table, entrants, seats.View()) for name, table in tables.items()}
        return sorted(Ranking(games, entrants).board(WEIGHTS), key=lambda row: row.player)

    def _play(self, game: int, matches_each: int) -> seats.Seats:
        players = np.flatnonzero(self.entered[:, game])
        count = len(players) * matches_each // 2
        first = self.rng.integers(len(players), size=count)
        second = (first + self.rng.integers(1, len(players), size=count)) % len(players)
        pair = players[np.c_[first, second]]
        lead = self.strength[pair, game] @ [1, -1] + FIRST_MOVE
        won = self.rng.random(count) < chance(lead)
        table = np.zeros(2 * count, list(seats.COLUMNS.items()))
        table["match_id"] = np.arange(count).repeat(2) * GAMES + game
        table["player"], table["counted"] = pair.ravel(), True
        table["seat"] = table["team"] = np.tile([0, 1], count)
        table["rank"] = np.c_[~won, won].ravel()
        return table


def column(rows: list[Row], name: str) -> Floats:
    return np.array([row.figures[name] for row in rows])


def accuracy(league: League, popular: int) -> Iterator[float]:
    rows, truth = league.overall(popular), league.truth
    lead = column(rows, "lead")
    yield np.corrcoef(lead[:PLAYERS].argsort().argsort(), truth[:PLAYERS].argsort().argsort())[0, 1]
    high = column(rows, "high") / 100
    margin = np.log(high / (1 - high)) - lead
    error = lead - truth
    yield np.mean(np.abs(error - error.mean())[:PLAYERS] <= margin[:PLAYERS])
    yield margin[:PLAYERS].mean()
    if league.with_bot:
        yield np.mean((np.abs(error + truth[-1]) <= column(rows, "lead_margin"))[:PLAYERS])


def picking(seed: int, games: int) -> tuple[float, float, bool]:
    """Return what a player gains by entering only its best games, and whether it is ranked.

    The gain is given in log-odds and in places.
    """
    league = League.drawn(seed)
    league.entered[0] = (-league.strength[0]).argsort().argsort() < games
    rows, truth = league.overall(), league.truth
    lead = column(rows, "lead")
    error = lead - truth
    gained = (truth > truth[0]).sum() - (lead > lead[0]).sum()
    return (
        error[0] - error[1:].mean(),
        gained,
        rows[0].figures["section"] < rules.FIRST_PROVISIONAL,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=200)
    seeds = range(parser.parse_args().leagues)
    print("league | rank correlation | coverage | margin | coverage of the lead over the bot")
    for title, with_bot, popular, deviation in (
        ("even", False, 1, DEVIATION),
        ("one game 100 times as often", False, 100, DEVIATION),
        ("with the random bot", True, 1, DEVIATION),
        ("deviations of 1", False, 1, 1.0),
    ):
        leagues = (League.drawn(seed, with_bot=with_bot, deviation=deviation) for seed in seeds)
        means = np.mean([list(accuracy(league, popular)) for league in leagues], axis=0)
        print(title, *(f"{mean:.3f}" for mean in means), sep=" | ")
    print("\nbest games entered | gain in log-odds | gain in places | share ranked")
    for games in (1, 2, 3, 4, 6, 9, 12, 18):
        means = np.mean([picking(seed, games) for seed in seeds], axis=0)
        print(games, *(f"{mean:.2f}" for mean in means), sep=" | ")


if __name__ == "__main__":
    main()
