"""Query parameters that several routes share."""

from typing import Annotated, Literal

from ninja import Field, Schema
from pydantic import AfterValidator

from agents.models import Kind
from leaderboard import listing
from leaderboard.models import Outcome
from matches.records.selection import Selection


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it cannot hold a NUL character")
    return text


Text = Annotated[str, Field(max_length=200), AfterValidator(_without_nul)]
OnlyOrHide = Literal["", "only", "hide"]


class Filters(Schema):
    game: Text | None = Field(None, description="An id, a family name or a number.")
    player: Text | None = Field(None, description="A slug or a name. Finds ended matches only.")
    outcome: Outcome | None = Field(None, description="That player's. Needs player.")
    since: Text | None = Field(None, description="Ended on or after this ISO date or time.")
    until: Text | None = Field(None, description="Ended on or before this ISO date or time.")
    ladder: Text | None = Field(None, description="A ladder's slug, such as open. Default: all.")

    def selection(self) -> Selection:
        return Selection.read(**self.model_dump(include=set(Filters.model_fields)))


class MatchFilters(Filters):
    opponent: Text | None = Field(None, description="A slug or a name, on another side.")
    rated: Text = Field("any", description="true, false or any.")

    def selection(self) -> Selection:
        return Selection.read(**self.model_dump(include=set(MatchFilters.model_fields)))


class RowFilters(Schema):
    """The leaderboard's filters on its rows."""

    kind: Kind | Literal["model", ""] = Field("", description="model is remote or hosted.")
    name: Text = Field("", description="Part of a listed player's name, in any case.")
    standard: OnlyOrHide = ""
    small: OnlyOrHide = ""
    tools: OnlyOrHide = ""
    inactive: OnlyOrHide = ""


class ExportFilters(RowFilters, MatchFilters):
    """Every filter of `/matches/` and of the leaderboard, so that a download is what was shown."""

    placed: Text = Field("", description="ahead of the opponent, level with it, or behind.")
    seat: Text = Field("", description="That player's seat, from 0.")
    role: Text = Field("", description="That player's role.")
    board: Text = Field("", description="Its games: overall, BalancedSubset-v0 or skill:<key>.")
    counted: Text = Field("", description="true keeps the matches that count in the standings.")
    rating: Text = Field("", description="clean keeps those that count in the clean rating.")
    verified: Text = Field("", description="true keeps those that count in the verified view.")

    def selection(self) -> Selection:
        selection = Selection.read(**self.model_dump(exclude=set(RowFilters.model_fields)))
        return selection.among_rows(listing.wanted(vars(self)))


class ResultFilters(ExportFilters):
    rated: Text = Field("true", description="true, false, or any for unrated and void ones too.")
