"""Query parameters that several routes share."""

from typing import Annotated

from ninja import Field, Schema
from pydantic import AfterValidator

from leaderboard.models import Outcome
from matches.records.selection import Selection


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it cannot hold a NUL character")
    return text


Text = Annotated[str, Field(max_length=200), AfterValidator(_without_nul)]


class Filters(Schema):
    game: Text | None = Field(None, description="An id, a family name or a number.")
    player: Text | None = Field(None, description="A slug or a name. Finds ended matches only.")
    outcome: Outcome | None = Field(None, description="That player's. Needs player.")
    since: Text | None = Field(None, description="Ended on or after this ISO date or time.")
    until: Text | None = Field(None, description="Ended on or before this ISO date or time.")
    ladder: Text | None = Field(None, description="A ladder's slug, such as open. Default: all.")

    def selection(self) -> Selection:
        return Selection.read(
            self.game, self.player, self.outcome, self.since, self.until, self.ladder
        )
