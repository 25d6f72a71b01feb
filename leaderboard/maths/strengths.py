"""Everybody's strength in each of several games, from duels weighed by trust.

The core players are fitted jointly. Every other player is fitted against the core, and affects
nobody else's rating. A loss that counts only for the loser is treated the same way, since it would
otherwise lower the rating of everybody who has met the loser.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from leaderboard.maths import joint, joint_errors, trust
from leaderboard.maths.comparisons import Bools, Floats, Ints, Pairs, total
from leaderboard.maths.duels import Duels

CORE_PLAYERS = 500
"""The most players that are fitted jointly, since the time is cubic in their number.

Trusted players are chosen first, and then those with the most matches.
"""
DEVIATION = 0.25
"""The least variance that we assume of a player's deviation in a game."""
UNEVEN_DEVIATION = 4.0
_SINGLE_GAME_DEVIATION = 1e-4
_INFORMATION_IN_A_MATCH = 0.2
_FULL_WEIGHT_MATCHES = 20
"""A game's weight in a player's strength stops growing at this many matches."""
_MOST_FITS = 3


@dataclass(frozen=True)
class Field:
    """Everybody in a fit, numbered from the oldest. The last stands for all people together."""

    trusted: Bools
    may_found: Bools
    person: Bools
    uneven: Bools
    """Bots that are a different program in each game, so one game predicts little about another."""
    anchor: int | None


class Strengths:
    """The fitted strengths. Arrays have a row for each player, and any columns are games."""

    def __init__(self, games: Sequence[Duels], field: Field, *, single: bool = False) -> None:
        """Fit the games' duels. `single` is for one game's board, where nobody has a deviation."""
        self.field, self._single, size = field, single, len(field.trusted)
        played = sum(total(each.player, each.weight * each.mutual, size) for each in games)
        order = np.lexsort((-np.asarray(played)[:-1], ~field.trusted[:-1]))
        self.core = np.append(np.sort(order[:CORE_PLAYERS]), size - 1)
        self._slot = np.full(size, len(self.core))
        self._slot[self.core] = np.arange(len(self.core))

        assessed = self._assess(games)
        self._credit = np.zeros((len(self.core) + 1,) * 2)
        self._credit[:, :-2] = trust.weight_for_an_outsider(assessed.support)
        self._credit[:-2, :-2] = assessed.weight
        games = [self._credited(_with_humanity(each, field.person)) for each in games]
        self.duels = games
        """Each game's duels, weighted by their credit."""
        self.credited = np.column_stack([total(each.player, each.weight, size) for each in games])
        """The number of matches, each weighted by how well its opponent has been measured."""
        self.support = self.credited.sum(axis=1)
        self.support[self.core[:-1]] = assessed.support
        self.established = np.zeros(size, bool)
        self.established[self.core[:-1]] = assessed.established
        self.group = self._groups(games, assessed.group)

        self.general, self.by_game = np.zeros(size), np.zeros(self.credited.shape)
        self._fit_core(games)
        self._outsiders_variance = np.zeros(size)
        self._fit_followers(games)

    def variances(self, shares: Floats, all_squared: float) -> tuple[Floats, Floats]:
        """Return each mean strength's variance, from its group's average and from the anchor."""
        covariance = self._errors.covariance(shares.tolist(), all_squared)
        own, group = covariance.diagonal(), self.group[self.core]
        field = (group[:, None] == group) * self.field_weights()[self.core]
        field /= field.sum(axis=1, keepdims=True)
        against_field = own + ((field @ covariance - 2 * covariance) * field).sum(axis=1)
        relative = self._outsiders_variance + all_squared * self._spread
        # A player who alone makes up its group's average has nobody to be compared with.
        relative[self.core] = np.where(field.diagonal() > 0.99, own, against_field)
        if self.field.anchor is None:
            return relative, relative
        lead, anchor = relative + relative[self.field.anchor], self._slot[self.field.anchor]
        lead[self.core] = own + own[anchor] - 2 * covariance[anchor]
        return relative, lead.clip(0)

    def field_weights(self) -> Floats:
        """Return each player's weight in its group's average, which is tiny if barely measured."""
        measure = np.where(self.field.trusted, np.inf, self.credited.sum(axis=1))
        weights = np.minimum(measure, self.support).clip(0, trust.FULLY_MEASURED) ** 2
        return np.asarray(np.append(weights[:-1], 0) + 0.01)

    def _assess(self, games: Sequence[Duels]) -> trust.Trust:
        size, core = len(self.core) + 1, self.core[:-1]
        cells = np.zeros(size * size)
        for each in games:
            cell = self._slot[each.player] * size + self._slot[each.opponent]
            cells += total(cell, each.weight * each.mutual, size * size)
        matches = cells.reshape(size, size)[:-2, :-2]
        # A view may keep a duel for one of its players only.
        matches = np.maximum(matches, matches.T)
        return trust.assess(matches, self.field.trusted[core], self.field.may_found[core])

    def _credited(self, duels: Duels) -> Duels:
        credit = self._credit[self._slot[duels.player], self._slot[duels.opponent]]
        return replace(duels, weight=duels.weight * np.where(duels.mutual, credit, 1))

    def _groups(self, games: Sequence[Duels], in_core: Ints) -> Ints:
        """Return each player's group. One that no core match links joins an opponent's group."""
        group = np.arange(len(self._slot))
        group[self.core[:-1]] = self.core[in_core]
        loose = np.bincount(group)[group] == 1
        anchors = -1 if self.field.anchor is None else group[self.field.anchor]
        preferred = np.where(group == anchors, -1, group)
        preferred += len(group) * (loose & (preferred >= 0))  # Any real group comes first.
        adopted = preferred.copy()
        for each in games:
            own = loose[each.player]
            np.minimum.at(adopted, each.player[own], preferred[each.opponent[own]])
        return np.where(adopted < 0, anchors, adopted % len(group))

    def _working_variance(self, assumed: float) -> Floats:
        """Return the variance that the fit assumes for each deviation.

        It grows as sampling error shrinks, so that all games with enough matches have the same
        weight.
        """
        if self._single:
            return np.full(self.credited.shape, _SINGLE_GAME_DEVIATION)
        luck = 1 / (_INFORMATION_IN_A_MATCH * self.credited.clip(1))
        even = assumed + (1 / (_INFORMATION_IN_A_MATCH * _FULL_WEIGHT_MATCHES) - luck).clip(0)
        return np.where(self.field.uneven[:, None], UNEVEN_DEVIATION, even)

    def _fit_core(self, games: Sequence[Duels]) -> None:
        inside = self._slot < len(self.core)
        kept = [d.where(d.mutual & inside[d.player] & inside[d.opponent]) for d in games]
        assumed = DEVIATION
        for _ in range(_MOST_FITS):
            self._stiffness = 1 / self._working_variance(assumed)
            evidence = [self._evidence(own, games[game], game) for game, own in enumerate(kept)]
            noises, seen = self._solve(evidence, kept)
            # If players differ more between games than we assumed, the fit squeezes the scale.
            if self._single or seen < 1.1 * assumed:
                break
            assumed = seen
        self._spread = np.where(self.field.uneven, UNEVEN_DEVIATION, max(DEVIATION, seen))
        if self._single:
            self._spread[:] = _SINGLE_GAME_DEVIATION
        general, spread = self.general[self.core], self._spread[self.core]
        self._errors = joint_errors.Errors(evidence, noises, general, spread)

    def _solve(
        self, evidence: Sequence[joint.Evidence], kept: Sequence[Duels]
    ) -> tuple[list[joint_errors.Noise], float]:
        """Set the core's strengths, and return each game's noise and the deviations' variance."""
        general, terms = joint.solve(evidence, len(self.core))
        self.general[self.core] = general
        self.by_game[self.core] = general[:, None]
        self.advantages: list[Floats] = []
        noises, deviations = [], []
        for game, (each, own) in enumerate(zip(evidence, terms, strict=True)):
            strengths, advantages = np.split(own, [len(each.players)])
            self.by_game[self.core[each.players], game] = strengths
            self.advantages.append(advantages)
            credit = self._credit[np.ix_(each.players, each.players)]
            noises.append(joint_errors.noise(each, own, kept[game].seat, credit))
            deviations.append(strengths - general[each.players])
        among = self.field_weights() / trust.FULLY_MEASURED**2 * ~self.field.uneven
        seen = joint_errors.deviation_variance(evidence, noises, deviations, among[self.core])
        return noises, min(seen, UNEVEN_DEVIATION)

    def _evidence(self, kept: Duels, every: Duels, game: int) -> joint.Evidence:
        present = np.zeros(len(self._slot), bool)
        present[kept.player] = present[kept.opponent] = True
        players, term = np.flatnonzero(present), present.cumsum() - 1
        first = np.array([term[kept.player], len(players) + kept.side])
        second = np.array([term[kept.opponent], len(players) + kept.opponents_side])
        one, other = self._slot[kept.player], self._slot[kept.opponent]
        both_ways = (self._credit[other, one] / self._credit[one, other].clip(1e-12)).clip(0, 1)
        return joint.Evidence(
            players=self._slot[players],
            sides=1 + int(np.maximum(every.side, every.opponents_side).max(initial=-1)),
            duels=Pairs(first, second, kept.score, kept.weight),
            weight_for_sides=kept.weight * both_ways,
            stiffness=self._stiffness[players, game],
            handicap=kept.handicap,
        )

    def _fit_followers(self, games: Sequence[Duels]) -> None:
        follows = self._slot == len(self.core)
        for each in games:
            follows[each.player[~each.mutual]] = True
        row, parts = follows.cumsum() - 1, []
        for game, (each, advantage) in enumerate(zip(games, self.advantages, strict=True)):
            own = each.where(follows[each.player])
            lead = advantage[own.side] - advantage[own.opponents_side]
            lead += own.handicap - self.by_game[own.opponent, game]
            parts.append((row[own.player] * len(games) + game, lead, own.score, own.weight))
        cell, lead, score, weight = map(np.concatenate, zip(*parts, strict=True))
        fitted = joint.follow(cell, lead, score, weight, self._stiffness[follows])
        self.general[follows], self.by_game[follows], self._outsiders_variance[follows] = fitted


def _with_humanity(duels: Duels, person: Bools) -> Duels:
    """Add a copy of people's duels against non-people, as those of the last player, Humanity."""
    own = duels.where(person[duels.player] & ~person[duels.opponent])
    seats = own.seat + duels.seat.max(initial=0) + 1
    return duels.joined(replace(own, seat=seats, player=np.full(len(seats), len(person) - 1)))
