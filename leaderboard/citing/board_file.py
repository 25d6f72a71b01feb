"""A file with all the inputs of one board. It can be read without a site."""

import gzip
import math
from datetime import datetime
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from arena_games import text_files
from leaderboard.files import containers
from leaderboard.files.saved_table import MAX_BYTES, BadFile
from leaderboard.maths import elo
from leaderboard.maths.ranking import HUMANITY, Entrant, Game, Ranking, Row
from leaderboard.maths.ranks import ranks_of
from leaderboard.maths.seats import COLUMNS, Seats, View
from leaderboard.rules import FIRST_PROVISIONAL

Id = Annotated[int, Field(ge=HUMANITY, lt=2**63)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Points = Annotated[float, Field(ge=-10_000, le=10_000)]
Small = Annotated[int, Field(ge=0, lt=100)]


class Competitor(BaseModel):
    id: Id
    name: str
    slug: str
    kind: str
    policy: str = ""
    house: bool = False
    vouched: bool = False
    active: bool = True
    banned: bool = False


class Results(BaseModel):
    """One game's results. Each list has an item for each seat of each match."""

    model_config = ConfigDict(allow_inf_nan=False)

    roles: list[str]
    match_id: list[Id]
    player: list[Id]
    seat: list[Small]
    team: list[Annotated[int, Field(gt=-100, lt=100)]]
    rank: list[Small]
    counted: list[bool]
    at_fault: list[bool]
    witnessed: list[bool]
    reward: list[float]
    moves: list[Count]
    invalid_moves: list[Count]
    seconds: list[float]
    cost: list[float | None]
    role: list[Small]
    outcome: list[Literal[0, 1, 2]]
    ended_at: list[float]

    @classmethod
    def of(cls, seats: Seats, roles: list[str]) -> Self:
        columns = {name: seats[name].tolist() for name in _STORED}
        columns["cost"] = [None if math.isnan(cost) else cost for cost in columns["cost"]]
        return cls(roles=roles, **columns)

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if {len(getattr(self, name)) for name in _STORED} != {len(self.seat)} or not self.seat:
            raise ValueError("the lists must have one length, and not be empty")
        if len(set(zip(self.match_id, self.seat, strict=True))) < len(self.seat):
            raise ValueError("a seat of a match is there twice")
        return self

    def seats(self) -> Seats:
        table = np.zeros(len(self.seat), list(COLUMNS.items()))
        for name in _STORED:
            table[name] = np.array(getattr(self, name), COLUMNS[name])
        return table


_STORED = [name for name in Results.model_fields if name in COLUMNS]


class CitedRow(BaseModel):
    """A row of a stored table, with the keys that every ranking method gives. It may have more."""

    model_config = ConfigDict(extra="allow")

    name: str
    rank: int | None
    section: int
    rating: float
    low: float
    high: float
    games: int
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None


class BoardFile(BaseModel):
    format: Literal[1] = 1
    method: int
    arena_version: str
    ladder: str
    board: str
    until: datetime
    clean: bool
    verified: bool
    weights: dict[str, Annotated[float, Field(gt=0, le=1e6)]]
    """The weight of each of the board's games. A single game's board is named after the game."""
    players: list[Competitor]
    results: dict[str, Results]
    levels: dict[str, dict[str, Points]] = {}
    """For each game, the Elo points of the policies that are levels."""
    marks: list[tuple[str, Points]] | None = None
    """The levels as the board showed them. None if it was not cited in Elo points."""
    filters: dict[str, str] = {}
    """The filters of the page from which the board was cited."""
    listed: list[Id] | None = None
    """The players that the filters kept, or None for all of them."""
    table: list[CitedRow] | None = None
    """The board as it was cited, for a later method to show. Release 0.2.0 stored none."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        known = {player.id for player in self.players}
        if missing := {HUMANITY}.union(*(each.player for each in self.results.values())) - known:
            raise ValueError(f"players lacks the id {min(missing)}")
        if not self.weights.keys() & self.results:
            raise ValueError("there are no results in the board's games")
        return self

    def packed(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), 6, mtime=0)

    def standings(self) -> list[dict[str, Any]]:
        """Return the board's rows by today's method, with the keys of `/api/v1/standings`."""
        return self.as_table(self.ranked())

    def ranked(self) -> list[Row]:
        """Return every player's row by today's method, whatever the filters."""
        banned = {player.id for player in self.players if player.banned}
        entrants = {
            p.id: Entrant(p.policy, p.house, p.vouched, p.kind == "human", p.active)
            for p in self.players
        }
        view = View(self.clean, self.verified)
        games = {
            name: Game(each.seats(), entrants, view, self.levels.get(name))
            for name, each in self.results.items()
        }
        ranking = Ranking(games, entrants, single=self.board in games)
        return [row for row in ranking.board(self.weights) if row.player not in banned]

    def as_table(self, rows: list[Row]) -> list[dict[str, Any]]:
        """Name and rank the rows, and keep those that are listed. No filter changes a rank."""
        players = {player.id: player for player in self.players}
        listed = players.keys() if self.listed is None else set(self.listed)
        ranks = ranks_of(
            [
                (row.player, row.figures["section"], row.figures["low"], row.figures["high"])
                for row in rows
                if row.figures["section"] < FIRST_PROVISIONAL
            ]
        )
        return [
            players[row.player].model_dump(include={"name", "slug", "kind"})
            | dict(zip(RANK_KEYS, ranks.get(row.player, (None,) * 3), strict=True))
            | elo.figures(row.figures["lead"], row.figures["lead_margin"])
            | row.figures
            | row.sums
            | {"games_played": row.games_played, "coverage": row.coverage}
            for row in rows
            if row.player in listed
        ]


RANK_KEYS = ("rank", "best_rank", "worst_rank")


def read(data: bytes) -> BoardFile:
    """Parse a board file, gzipped or not."""
    try:
        if data.startswith(b"\x1f\x8b"):
            data = containers.gunzipped(data, MAX_BYTES)
        if len(data) > MAX_BYTES:
            raise BadFile(f"the file holds over {MAX_BYTES // 10**6} MB")
        return BoardFile.model_validate_json(text_files.decode(data))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise BadFile(
            f"this is not a cited board's data ({where}{': ' * bool(where)}{first['msg']})"
        ) from None
    except text_files.NotTextError as error:
        raise BadFile(str(error)) from None
