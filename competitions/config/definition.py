"""A competition's definition. It is stored as JSON, and loads whatever the catalog now holds."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from agents.providers.settings import Checked
from arena_games import catalog
from arena_lib import moments
from tournaments.config import profiles

MOST_TRACKS = MOST_PHASES = MOST_DIVISIONS = 10
MOST_GAMES = 50
MOST_FINALISTS = 64
YEARS = range(2000, 2200)


def _one_line(text: str) -> str:
    if not (text := " ".join(text.split())):
        raise ValueError("cannot be empty.")
    if not text.isprintable():
        raise ValueError("cannot hold control or invisible characters.")
    return text


def _listed(value: object) -> object:
    """Read the text `a, b` as the list `[a, b]`, and a missing value as an empty list."""
    if isinstance(value, str):
        return [part for part in value.split(",") if part.strip()]
    return [] if value is None else value


def _word(value: object) -> object:
    return value.strip().casefold() if isinstance(value, str) else value


def read_moment(text: str, is_an_end: bool = False) -> datetime:
    """Return a competition's date, to the second. What ends on a day ends at its last second."""
    moment = moments.read(text, is_an_end=is_an_end)
    if moment.year not in YEARS:
        raise ValueError(f"the year must be from {YEARS[0]} to {YEARS[-1]}.")
    return moment.replace(microsecond=0)


Name = Annotated[str, Field(max_length=100), AfterValidator(_one_line)]
Names = Annotated[list[Name], BeforeValidator(_listed), Field(max_length=MOST_GAMES)]
AnyCase = BeforeValidator(_word)


class Track(Checked):
    name: Name
    games: Annotated[Names, Field(min_length=1)]
    min_matches: int = Field(10, ge=0, le=10_000)
    rating: Annotated[Literal["clean", "all"], AnyCase] = "clean"


class PhasePlan(Checked):
    name: Name
    format: Annotated[Literal["ladder", "final"], AnyCase]
    opens: datetime | None = None
    closes: datetime | None = None
    in_progress: Annotated[Literal["finish", "void"], AnyCase] = "finish"
    hide_standings: bool = False
    top: int = Field(8, ge=2, le=MOST_FINALISTS)
    matches: int = Field(12, ge=1, le=500)
    window_minutes: float = Field(30, ge=0.01, le=7 * 24 * 60)
    """The minutes for each round of a final.

    The default is the time that the stock client takes to notice a dropped queue socket.
    """
    deals: Annotated[Literal["auto", "mirrored", "fresh"], AnyCase] = "auto"

    @field_validator("opens", "closes", mode="before")
    @classmethod
    def _moment(cls, value: Any, info: ValidationInfo) -> datetime | None:
        return None if value is None else read_moment(str(value), info.field_name == "closes")

    @property
    def is_final(self) -> bool:
        return self.format == "final"

    @property
    def dates_in_words(self) -> str:
        """Say when it opens and closes, for an organiser to check, or nothing if it has no date."""
        dates = {"opens": self.opens, "closes": self.closes}
        told = [f"{verb} on {moments.in_words(at)}" for verb, at in dates.items() if at]
        return f"The {self.name} phase {', and '.join(told)}." if told else ""

    def mirrors(self, game_id: str) -> bool:
        """Return whether this game's deals are each played from every seat.

        By default they are only if an entry can learn nothing by meeting a deal twice.
        """
        return self.is_final and profiles.mirrors(self.deals, catalog.games().get(game_id))


FINALS_KEYS = ("top", "matches", "window_minutes", "deals")


class Definition(Checked):
    name: Name
    slug: str
    rules: str = Field("", max_length=50_000)
    max_entries: int = Field(3, ge=1, le=200)
    embargo: bool = True
    divisions: Annotated[Names, Field(max_length=MOST_DIVISIONS)] = []
    fillers: Names = []
    organisers: Names = []
    license: Name | None = None
    tracks: list[Track] = Field(min_length=1, max_length=MOST_TRACKS)
    phases: list[PhasePlan] = Field(min_length=1, max_length=MOST_PHASES)

    @field_validator("rules", mode="before")
    @classmethod
    def _plain_text(cls, rules: Any) -> Any:
        if isinstance(rules, str) and "\0" in rules:
            raise ValueError("remove the null character.")
        return rules.strip() if isinstance(rules, str) else rules or ""

    @field_validator("fillers")
    @classmethod
    def _nobody(cls, fillers: list[str]) -> list[str]:
        return [name for name in fillers if name.casefold() not in ("nobody", "none")]

    @field_validator("divisions")
    @classmethod
    def _no_commas(cls, divisions: list[str]) -> list[str]:
        if any("," in division for division in divisions):
            raise ValueError("a division's name cannot hold a comma.")
        return divisions

    @field_validator("slug")
    @classmethod
    def _fits_an_address(cls, slug: str) -> str:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", slug):
            raise ValueError("use up to 40 small letters, digits and hyphens, like winter-cup.")
        return slug

    @property
    def games(self) -> list[str]:
        return list(dict.fromkeys(game for track in self.tracks for game in track.games))

    @property
    def dates_in_words(self) -> list[str]:
        return [plan.dates_in_words for plan in self.phases if plan.dates_in_words]

    @property
    def has_a_final(self) -> bool:
        return any(plan.is_final for plan in self.phases)

    @property
    def minimums(self) -> dict[str, int]:
        """The number of matches that an entry needs in each game: the most that any track asks."""
        by_size = sorted(self.tracks, key=lambda track: track.min_matches)
        return {game: track.min_matches for track in by_size for game in track.games}
