"""Boards from tables of results. The site and `arena board` both rank through this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from leaderboard.maths import duels, elo, places, seats
from leaderboard.maths.comparisons import Floats, Ints
from leaderboard.maths.likelihood import chance
from leaderboard.maths.progress import Progress
from leaderboard.maths.seats import Seats, View
from leaderboard.maths.strengths import Field, Strengths
from leaderboard.rules import FIRST_PROVISIONAL, PROVISIONAL_MATCHES, mean_score

ANCHOR_POLICY = "random"
HUMANITY = -1
"""The player id that stands for all people together."""
_ABSENT_ANCHOR = -2
"""The player id of the random bot, where only the levels that are measured from it have played."""


@dataclass(frozen=True)
class Entrant:
    """What the ranking needs to know of a player. Copies of a bot must already share one id."""

    policy: str = ""
    """A bot's policy, or "" for any other player."""
    house: bool = False
    vouched: bool = False
    person: bool = False
    active: bool = True
    """Whether the player is neither retired nor banned."""


@dataclass(frozen=True)
class Row:
    player: int
    figures: dict[str, Any]
    """`rating`, `low`, `high`, `lead`, `lead_margin`, `anchored`, `credited` and `section`."""
    sums: dict[str, Any]
    played_at: float
    games_played: int
    coverage: float


class Game:
    """One game's results in one view.

    A level is not fitted and has no row. Its seat counts as the random bot's, with a known bonus.
    """

    def __init__(
        self,
        table: Seats,
        entrants: Mapping[int, Entrant],
        view: View,
        levels: Mapping[str, float] | None = None,
    ) -> None:
        """Build the duels and sums from a game's table of seats.

        `levels` has the Elo points above the random bot of each policy that is a level.
        """
        table = seats.cleaned(table) if view.clean else table
        seated, occupant = np.unique(table["player"], return_inverse=True)
        known = [(levels or {}).get(entrants[each].policy, np.nan) for each in seated.tolist()]
        points = np.array(known, float)[occupant]
        if (is_level := ~np.isnan(points)).any():
            anchors = (each for each in entrants if entrants[each].policy == ANCHOR_POLICY)
            anchor = min(anchors, default=_ABSENT_ANCHOR)
            table = seats.pooled(table, seated[~np.isnan(known)].tolist(), anchor)
        self.ids, player = np.unique(table["player"], return_inverse=True)
        _, match = np.unique(table["match_id"], return_inverse=True)
        who = [_entrant(entrants, each) for each in self.ids.tolist()]
        self.first_match = np.full(len(who), np.iinfo(np.int64).max)
        np.minimum.at(self.first_match, player, table["match_id"])
        self.solo = len(table) == match.max(initial=-1) + 1
        self.by_role = len(np.unique(table["role"])) > 1

        shown = table["counted"].copy()
        if view.verified:
            house = np.array([each.house for each in who], bool)[player]
            vouched = np.array([each.vouched for each in who], bool)[player]
            shown &= house | seats.others_are_all(match, house | vouched)
        side = table["role" if self.by_role else "seat"].astype(np.int64)
        bonus = np.nan_to_num(points) / elo.POINTS
        every = duels.between_seats(
            match, player, side, table["team"], table["rank"], table["counted"], bonus
        )
        self.duels = every.where(shown[every.seat])

        if not self.solo:
            shown &= _once_in_a_match(table, match, occupant) & ~is_level
        person = np.array([each.person for each in who], bool)[player]
        at = np.append(np.flatnonzero(shown), np.flatnonzero(shown & person))
        owner = np.append(player[shown], np.full(len(at) - shown.sum(), len(who)))
        self.sums = seats.sums(table[at], owner, len(who) + 1)
        """Sums over results, with an entry for each of `ids` and then one for all people."""
        self.played_at = np.zeros(len(who) + 1)
        np.maximum.at(self.played_at, owner, table["ended_at"][at])


def _entrant(entrants: Mapping[int, Entrant], player: int) -> Entrant:
    return Entrant(ANCHOR_POLICY, house=True) if player == _ABSENT_ANCHOR else entrants[player]


def _once_in_a_match(table: Seats, match: Ints, player: Ints) -> Any:
    """Return a mask of each player's first seat in every match where it met somebody else.

    So copies of a bot count as one seat, and not at all where they met only each other.
    """
    _, first = np.unique(match * (player.max(initial=0) + 1) + player, return_index=True)
    once = np.zeros(len(table), bool)
    once[first] = True
    return once & (np.bincount(match, once)[match] > 1)


class Ranking:
    """One fit, from which any board over its games is read."""

    def __init__(
        self, games: Mapping[str, Game], entrants: Mapping[int, Entrant], *, single: bool = False
    ) -> None:
        """Fit `games`, which must not be empty. `single` is for one game's own board."""
        self._games, self._single = games, single
        ids = np.concatenate([game.ids for game in games.values()])
        first = np.concatenate([game.first_match for game in games.values()])
        self._ids = [*dict.fromkeys(ids[np.lexsort((ids, first))].tolist()), HUMANITY]
        self._number = number = {player: index for index, player in enumerate(self._ids)}
        self._numbers = {
            name: np.array([number[player] for player in (*game.ids.tolist(), HUMANITY)])
            for name, game in games.items()
        }
        renumbered = [game.duels.renumbered(self._numbers[name]) for name, game in games.items()]
        field = _field([_entrant(entrants, player) for player in self._ids[:-1]])
        self._fit = Strengths(renumbered, field, single=single)

    def advantages(self, game: str) -> list[float]:
        """Return the advantage of each role if the game has several, or else of each seat."""
        return list(self._fit.advantages[list(self._games).index(game)].tolist())

    def history(self, player: int, after: Ints) -> Floats | None:
        """Return a player's Elo points after each of these seats of a single game's table.

        A bot's later copy, a level and Humanity have none.
        """
        if (number := self._number.get(player)) is None or not len(after):
            return None
        progress, leads = self._progress
        is_fixed = number == self._fit.field.anchor
        changes = np.zeros(len(after)) if is_fixed else progress.changes(number, after)
        return np.asarray(elo.POINTS * (leads[number] + changes))

    @cached_property
    def _progress(self) -> tuple[Progress, Floats]:
        return Progress(self._fit), places.place(self._fit, np.ones(1)).lead

    def board(self, weights: Mapping[str, float]) -> list[Row]:
        """Return the rows, in order, of the board that gives the games these weights.

        A single game's `rating` is in log-odds, and the others' is out of 100. Pages show `lead`.
        """
        games = [*self._games, *(game for game in weights if game not in self._games)]
        placed = places.place(self._fit, np.array([weights.get(game, 0.0) for game in games]))
        lead, margin = placed.lead, placed.margin
        ends = np.array([lead, lead - margin, lead + margin])
        rating, low, high = ends if self._single else 100 * chance(ends)
        columns = {"rating": rating, "low": low, "high": high} | vars(placed)
        del columns["margin"]
        solo = self._single and all(game.solo for game in self._games.values())
        rows = list(self._rows(weights, columns, solo))
        return sorted(rows, key=lambda r: (r.figures["section"], -r.figures["rating"], r.player))

    def _rows(
        self, weights: Mapping[str, float], columns: Mapping[str, Floats], solo: bool
    ) -> Iterator[Row]:
        size, sums = len(self._ids), dict[str, Any]()
        played_at, played, weight = np.zeros(size), np.zeros(size, int), np.zeros(size)
        for name, game in self._games.items():
            if name in weights:
                at = self._numbers[name]
                for key, amounts in game.sums.items():
                    sums.setdefault(key, np.zeros(size, amounts.dtype))[at] += amounts
                played_at[at] = np.maximum(played_at[at], game.played_at)
                played[at] += game.sums["games"] > 0
                weight[at] += weights[name] * (game.sums["games"] > 0)
        whole = sum(weights.get(name, 0) for name in self._games)
        for index in np.flatnonzero(played).tolist():
            own = {key: amounts[index].item() for key, amounts in sums.items()}
            figures = {key: values[index].item() for key, values in columns.items()}
            yield Row(
                player=self._ids[index],
                figures=_solo_figures(own) if solo else figures,
                sums=own,
                played_at=played_at[index].item(),
                games_played=played[index].item(),
                coverage=weight[index].item() / whole,
            )


def _solo_figures(sums: Mapping[str, Any]) -> dict[str, Any]:
    mean, margin = mean_score(sums["games"], sums["rewards"], sums["squared_rewards"])
    return {
        "rating": mean,
        "low": max(-1, mean - margin),
        "high": min(1, mean + margin),
        "lead": None,
        "lead_margin": None,
        "anchored": False,
        "credited": sums["games"],
        "section": FIRST_PROVISIONAL * (sums["games"] < PROVISIONAL_MATCHES),
    }


def _field(entrants: list[Entrant]) -> Field:
    everybody = [*entrants, Entrant(active=False)]
    policies = [each.policy for each in everybody]
    return Field(
        trusted=np.array([each.house or each.vouched for each in everybody]),
        may_found=np.array([each.active and not each.house for each in everybody]),
        person=np.array([each.person for each in everybody]),
        uneven=np.array([policy not in ("", ANCHOR_POLICY) for policy in policies]),
        anchor=policies.index(ANCHOR_POLICY) if ANCHOR_POLICY in policies else None,
    )
