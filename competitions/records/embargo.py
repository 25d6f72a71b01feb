"""Who may read how much of a match that a competition withholds.

Every other page, socket and export selects public matches only, so this is the one way to such a
match.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from agents import team_keys
from competitions.actions import teams
from competitions.models import Competition, Phase, Team
from matches.models import Match, Seat, Visibility
from matches.records import exports, transcripts
from matches.records.own_seats import OwnSeats
from matches.records.private_prompts import Audience
from matches.records.selection import Selection


@dataclass(frozen=True)
class Reader:
    """Who is reading a competition's matches. With the defaults, it is a visitor."""

    organises: bool = False
    team: Team | None = None


def reader_of(request: HttpRequest, competition: Competition) -> Reader:
    """Return who is asking. A team's program sends the team's key as a bearer token.

    A mistyped key raises `UnknownKeyError`, so that its sender is not taken for a visitor.
    """
    key = request.headers.get("Authorization", "").partition(" ")[2]
    team = teams.holder_of(key) if team_keys.looks_like_one(key) else None
    if team is None or team.competition_id != competition.pk:
        team = competition.team_of(request.user)
    return Reader(competition.is_run_by(request.user), team)


@dataclass(frozen=True)
class Withheld:
    match: Match
    phase: Phase

    def own_seats(self, reader: Reader) -> OwnSeats | None:
        if reader.team is None:
            return None
        seats = self.match.seats.filter(player__in=reader.team.entries.values("player"))
        numbers = frozenset(seats.values_list("number", flat=True))
        return OwnSeats(numbers, not self.phase.hides_deals) if numbers else None

    def transcript(self, reader: Reader) -> dict[str, Any]:
        if reader.organises:
            return transcripts.for_public(self.match)
        own = self.own_seats(reader)
        record = transcripts.for_own_seats(self.match, own) if own else self.for_visitors()
        return record | {"embargoed": True}

    def for_visitors(self) -> dict[str, Any]:
        """Return a public summary: who played, and who won unless the standings are hidden.

        The reason for the match's end is left out, since it may quote a move.
        """
        record = transcripts.summaries([self.match])[0]
        hidden = ["role", "team"] + ["reward", "outcome", "left"] * self.phase.hides_standings
        seats = [seat | dict.fromkeys(hidden) for seat in record["seats"]]
        return record | {"seed": None, "reason": None, "clean": None, "seats": seats, "moves": []}


def find(match_id: int) -> Withheld | None:
    """Return the match with its phase if it is under embargo, or else None."""
    match = Match.objects.filter(pk=match_id, visibility=Visibility.EMBARGOED).first()
    if match is None:
        return None
    return Withheld(match, Phase.objects.select_related("competition").get(ladder=match.ladder_id))


def transcripts_of(team: Team, audience: Audience) -> Iterator[bytes]:
    """Yield the team's ended matches as JSON lines, each with only its own seats' turns."""
    slugs = set(team.entries.values_list("player__slug", flat=True))
    seats = Seat.objects.filter(player__in=team.entries.values("player"))
    for phase in list(team.competition.phases.all()):

        def own_part(record: dict[str, Any], phase: Phase = phase) -> dict[str, Any]:
            numbers = frozenset(seat["seat"] for seat in record["seats"] if seat["slug"] in slugs)
            turns = (turn for turn in record["turns"] if turn["seat"] in numbers)
            return OwnSeats(numbers, not phase.hides_deals).summary(record) | {"turns": turns}

        played = phase.matches().filter(pk__in=seats.values("match"))
        yield from exports.transcripts_jsonl(Selection(), played, own_part, audience)
