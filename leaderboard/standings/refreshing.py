"""Bringing the stored standings up to date with the results."""

import zlib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import numpy as np
from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import Q, Sum

from agents import people
from agents.models import Player
from leaderboard import boards, levels
from leaderboard.maths.ranking import HUMANITY, Game, Ranking, Row
from leaderboard.maths.seats import VIEWS, Seats, View
from leaderboard.models import GameSummary, Ladder, Rating, Standing, open_ladder
from leaderboard.rules import UNLINKED
from leaderboard.standings import player_summaries, seats, storing


def refresh(*, everything: bool = False) -> None:
    """Refit the boards that have a game whose ratings have moved, or with `everything`, all."""
    humanity = people.humanity()
    for ladder in (open_ladder(), *Ladder.objects.of_the_site()):
        now = _fingerprints(ladder, humanity)
        summaries = GameSummary.objects.filter(ladder=ladder)
        before = {} if everything else dict(summaries.values_list("game", "fingerprint"))
        if stale := [game for game in now if now[game] != before.get(game)]:
            made = _Refresh(ladder, humanity, stale).run(everything)
            # Stored last, so that an interrupted refresh is repeated.
            for game, fields in made.items():
                summaries.update_or_create(
                    ladder=ladder, game=game, defaults=fields | {"fingerprint": now[game]}
                )


def _fingerprints(ladder: Ladder, humanity: Player) -> dict[str, str]:
    """Return for each game a string that changes whenever its standings may have changed."""
    mark = zlib.crc32(seats.terms(ladder).encode())
    ratings = Rating.objects.filter(ladder=ladder).exclude(player=humanity)
    sums = ratings.values_list("game").annotate(Sum("games"), Sum("mu"), Sum("player"))
    return {game: f"{games} {mu:.6f} {ids} {mark}" for game, games, mu, ids in sums}


class _Refresh:
    """A refit of one ladder's stale games, and of the boards that include any of them."""

    def __init__(self, ladder: Ladder, humanity: Player, stale: Sequence[str]) -> None:
        self._ladder, self._humanity, self._stale = ladder, humanity, stale
        spanning = boards.combined(*ladder.games)
        self._boards = {
            name: board for name, board in spanning.items() if board.weights.keys() & stale
        }
        self._joint = [*spanning[boards.OVERALL].weights] if self._boards else []
        self._loaded = {
            game: seats.load(Q(ladder=ladder, game=game)) for game in {*stale, *self._joint}
        }
        self._roster = seats.roster(ladder.pk)

    def run(self, everything: bool) -> dict[str, dict[str, object]]:
        """Store the boards and players' summaries, and return each stale game's summary fields."""
        tables = {
            game: self._roster.merged(table)
            for game, (table, _) in self._loaded.items()
            if len(table)
        }
        rankings = self._rank(tables, View())
        for view in VIEWS:
            if view != View():
                self._rank(tables, view)
        summaries = {}
        for game in self._stale:
            table, roles = self._loaded[game]
            ranking = rankings.get(game)
            player_summaries.refresh(
                self._ladder.pk, game, table, roles, ranking, self._humanity, everything
            )
            terms = ranking.advantages(game) if ranking else []
            places = [f"{ordinal(seat + 1)} seat" for seat in range(len(terms))]
            sides = roles if len(roles) > 1 else places
            summaries[game] = {
                "matches": len(np.unique(table["match_id"])),
                "decided_by_errors": len(np.unique(table["match_id"][table["at_fault"]])),
                "advantages": list(zip(sides, terms, strict=False)),
            }
        return summaries

    def _rank(self, tables: Mapping[str, Seats], view: View) -> dict[str, Ranking]:
        """Store the boards of one view. Returns the fit of each stale game that has opponents."""
        entrants, rankings = self._roster.entrants, {}
        games = {
            name: Game(table, entrants, view, levels.of_game(name))
            for name, table in tables.items()
        }
        for name in self._stale:
            rows = []
            if name in games:
                ranking = Ranking({name: games[name]}, entrants, single=True)
                rows = ranking.board({name: 1})
                if not games[name].solo:
                    rankings[name] = ranking
            self._replace(name, view, rows)
        joint = {name: games[name] for name in self._joint if name in games}
        together = Ranking(joint, entrants) if joint else None
        for name, board in self._boards.items():
            played = board.weights.keys() & joint
            self._replace(name, view, together.board(board.weights) if together and played else [])
        return rankings

    def _replace(self, board: str, view: View, rows: Sequence[Row]) -> None:
        where = {
            "ladder": self._ladder,
            "board": board,
            "clean_only": view.clean,
            "verified": view.verified,
        }
        in_order = sorted(rows, key=lambda row: _player_of(row, self._humanity.pk))
        standings = (standing_of(row, self._humanity.pk, **where) for row in in_order)
        storing.replace(Standing.objects.filter(**where), standings)


def _player_of(row: Row, humanity: int) -> int:
    return humanity if row.player == HUMANITY else row.player


def standing_of(row: Row, humanity: int, **where: object) -> Standing:
    return Standing(
        player_id=_player_of(row, humanity),
        played_at=datetime.fromtimestamp(row.played_at, UTC),
        games_played=row.games_played,
        coverage=row.coverage,
        cautious=row.figures["low"],
        connected=row.figures["section"] < UNLINKED,
        **row.figures,
        **row.sums,
        **where,
    )
