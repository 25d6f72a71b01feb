"""The unit in which a page shows a board's ratings, and the words that say so."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from leaderboard.levels import Mark
from leaderboard.listing import Listing
from leaderboard.pages.axes import Axis

Estimate = tuple[float, float, float]
"""A rating, and the low and the high end of its interval."""


@dataclass(frozen=True)
class Scale:
    heading: str
    caption: str
    decimals: int
    average: int = 0
    """The rating of a group's average player, if no match links the group to the random bot."""
    in_elo: bool = False
    marks: Sequence[Mark] = ()

    def estimate(self, standing: Any) -> Estimate:
        if self.in_elo:
            return standing.elo, standing.elo_low, standing.elo_high
        return standing.rating, standing.low, standing.high

    def figure(self, rating: float) -> str:
        return f"{rating:z.{self.decimals}f}"

    def marks_beside(self, standings: Iterable[Any]) -> Sequence[Mark]:
        """Return the levels, unless the zero of these players is not the random bot."""
        return self.marks if self.marks and all(each.anchored for each in standings) else ()

    def axis(self, standings: Sequence[Any]) -> Axis:
        ends = [end for each in standings for end in self.estimate(each)]
        if self.in_elo:
            return Axis.with_levels(ends, self.marks_beside(standings))
        return Axis.over(ends)


ELO = Scale(
    "Elo",
    "A rating is in Elo points above the random bot, and its bar is the 95% interval of that lead.",
    decimals=0,
    in_elo=True,
)
ELO_FROM_AVERAGE = replace(
    ELO,
    caption="No match links these players to the random bot yet, so a rating is in Elo points "
    "above their average. Its bar is the 95% interval of that lead.",
)
_BARS = "Bars are 95% intervals."
MEAN_SCORE = Scale("Mean score", f"The rating is the mean score. {_BARS}", decimals=2)
TRUESKILL = Scale(
    "TrueSkill",
    f"The rating is live TrueSkill. The order is by the cautious estimate. {_BARS}",
    decimals=1,
)
_AS_CITED = "as it was cited. Bars are 95% intervals for comparing the players with each other."
LOG_ODDS = Scale(
    "Rating", f"The rating is the lead over House Random Bot in log-odds, {_AS_CITED}", decimals=2
)
CHANCE = Scale(
    "Rating",
    f"The rating is the chance, out of 100, of beating House Random Bot, {_AS_CITED}",
    decimals=1,
    average=50,
)


def of_board(shown: Listing, standings: Sequence[Any]) -> Scale:
    """Return the scale for these rows of a board as it is now."""
    if shown.live and not (shown.game and shown.game.seats == 1):
        return TRUESKILL
    return of_cited_board(shown, standings, shown.marks)


def of_cited_board(shown: Listing, standings: Sequence[Any], marks: Sequence[Mark] | None) -> Scale:
    """Return the scale for a board with these levels. `marks` is None if it predates Elo points."""
    if shown.game and shown.game.seats == 1:
        return MEAN_SCORE
    if marks is None:
        return CHANCE if shown.board in shown.spanning else LOG_ODDS
    if any(each.lead is None for each in standings):
        return MEAN_SCORE
    is_anchored = not standings or any(each.anchored for each in standings)
    return replace(ELO, marks=marks) if is_anchored else ELO_FROM_AVERAGE


def in_words(standing: Any) -> str:
    """Describe a standing, such as "412 Elo points above the random bot (330 to 494)"."""
    if standing.lead is None:
        return "a mean score of {:z.2f} ({:z.2f} to {:z.2f})".format(*MEAN_SCORE.estimate(standing))
    if not standing.connected:
        return "not linked to any ranked player"
    if standing.lead_margin < 1e-6:
        return "0 Elo points, since every rating is measured from it"
    points, low, high = map(ELO.figure, ELO.estimate(standing))
    zero = "the random bot" if standing.anchored else "the group's average"
    return f"{points} Elo points above {zero} ({low} to {high})"
