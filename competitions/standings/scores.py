"""What each entry has won, drawn, lost and forfeited, and the places that this gives in a final."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from leaderboard.citing.board_file import BoardFile
from leaderboard.maths.seats import OUTCOMES

TieBreak = Literal["head_to_head", "forfeits", "seeding"]
TIE_BREAKS: dict[TieBreak, str] = {
    "head_to_head": "their matches with each other",
    "forfeits": "fewer forfeits",
    "seeding": "its place in the phase before",
}
"""The tie-breaks in the order in which they apply, with the words that follow "Ahead by"."""


class Seat(NamedTuple):
    game: str
    player: int
    rank: int
    outcome: str
    counted: bool
    at_fault: bool


def matches_in(fits: Iterable[BoardFile]) -> list[list[Seat]]:
    matches = defaultdict(list)
    for fit in fits:
        for game, of in fit.results.items():
            columns = of.match_id, of.player, of.rank, of.outcome, of.counted, of.at_fault
            for match, player, rank, outcome, *flags in zip(*columns, strict=True):
                matches[match].append(Seat(game, player, rank, OUTCOMES[outcome], *flags))
    return list(matches.values())


@dataclass
class Score:
    by_game: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    forfeits: int = 0
    errors: int = 0

    @property
    def points(self) -> Fraction:
        return self.outcomes["win"] + Fraction(self.outcomes["draw"], 2)

    def totals(self) -> dict[str, Any]:
        """Return the wins, draws, losses and forfeits, under the keys of a standings row."""
        wins, draws, losses = (self.outcomes[outcome] for outcome in OUTCOMES)
        return {"wins": wins, "draws": draws, "losses": losses, "forfeits": self.forfeits}


def add_up(matches: Iterable[list[Seat]], *, every_result: bool) -> dict[int, Score]:
    """Return each player's score. `every_result` includes results that no rating counts."""
    scores: dict[int, Score] = defaultdict(Score)
    for match in matches:
        for seat in match:
            score = scores[seat.player]
            score.errors += seat.at_fault
            if seat.counted or every_result:
                score.by_game[seat.game] += 1
                score.outcomes[seat.outcome] += 1
                score.forfeits += seat.at_fault and seat.outcome == "loss"
    return scores


def places(
    seeding: Sequence[int], matches: Sequence[list[Seat]], scheduled: Mapping[int, int]
) -> Iterator[tuple[int, TieBreak | None]]:
    """Yield the finalists of one division, best first, each with what puts it above the next.

    That is None if it is their points. These count as a share of the scheduled matches, whose
    number is the same for all unless a disqualification has cancelled some.
    """
    scores = add_up(matches, every_result=True)
    shares = {player: scores[player].points / max(1, scheduled[player]) for player in seeding}
    leads = _leads_over_equals(matches, shares)
    ordered = sorted(
        (-shares[player], -leads[player], scores[player].forfeits, seed, player)
        for seed, player in enumerate(seeding)
    )
    for upper, lower in pairwise(ordered):
        steps = zip([None, *TIE_BREAKS], upper, lower, strict=False)
        yield upper[-1], next(step for step, one, other in steps if one != other)
    if ordered:
        yield ordered[-1][-1], None


def _leads_over_equals(
    matches: Iterable[list[Seat]], shares: Mapping[int, Fraction]
) -> Counter[int]:
    """Return each player's head-to-head balance against the players level with it on points."""
    leads: Counter[int] = Counter()
    for match in matches:
        seats = [seat for seat in match if seat.player in shares]
        for one in seats:
            for other in seats:
                if shares[one.player] == shares[other.player]:
                    leads[one.player] += (one.rank < other.rank) - (one.rank > other.rank)
    return leads
