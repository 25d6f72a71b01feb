"""Choosing a final's entries from the last phase's standings, and drawing up its fixtures."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from arena_games import catalog
from competitions.config.definition import Track
from competitions.matchmaking import fillers
from competitions.models import Appointment, Entry, Phase, RefusedError
from competitions.standings import refreshing
from tournaments.config.profiles import Profile
from tournaments.definitions import Definition
from tournaments.models import RunKind
from tournaments.scheduling import blocks, schedules
from tournaments.scheduling.deals import Dealer

MOST_FIXTURES = 20_000

_chance = random.SystemRandom()


@dataclass
class Draw:
    appointments: list[Appointment] = field(default_factory=list)
    """The unsaved appointments, with unsaved fixtures and no deadlines yet."""
    entries: dict[int, Entry] = field(default_factory=dict)
    """The finalists, by player."""
    seeding: dict[str, list[int]] = field(default_factory=dict)
    """Each track's finalists. Those of a division are in the order of the phase before."""
    notes: list[str] = field(default_factory=list)
    """Sentences about the draw, for the public record."""

    def definition(self, phase: Phase) -> Definition:
        """Return the final as a run. Its entries play as they are, so it names no contestants."""
        fixtures = [appointment.fixture for appointment in self.appointments]
        games = tuple(sorted({fixture.game for fixture in fixtures}))
        profile = Profile.model_construct(games=games, deals=phase.plan.deals, profiles=())
        return Definition(RunKind.FINAL, phase.ladder_id, profile, fixtures=fixtures)


def finalists(last: Phase, track: Track, division: str, top: int) -> list[Entry]:
    """Return the `top` best teams' finalists: the entry that each named, or else its best.

    A team is placed by the entry that would play, and only an entry that qualified can play.
    """
    every = Entry.objects.of(last.competition).select_related("team", "player")
    able = {e.player_id: e for e in every if not (e.why_out or e.player.retired or e.player.banned)}
    rows = refreshing.rows_of(last, track)
    ranked = [
        able[r.player] for r in rows if r.rank and r.division == division and r.player in able
    ]
    chosen: dict[int, Entry] = {}
    for entry in ranked:
        if entry.team_id not in chosen or entry.team.nominees.get(track.name) == entry.player_id:
            chosen[entry.team_id] = entry
    return [entry for entry in ranked if chosen[entry.team_id] is entry][:top]


@dataclass(frozen=True)
class _Group:
    """The finalists of one track and division."""

    track: Track
    division: str
    entries: list[Entry]
    helpers: dict[str, list[int]]
    """For each game that can be played, the house players that take the seats left over."""

    def notes(self) -> Iterator[str]:
        title = ", ".join(filter(None, [self.track.name, self.division]))
        if self.helpers:
            named = ", ".join(f"{entry} ({entry.team})" for entry in self.entries)
            yield f"{title}: the finalists are {named}."
        for game in self.track.games:
            if game not in self.helpers:
                name, count = catalog.game_title(game), len(self.entries)
                yield f"{title}: too few teams qualified ({count}) to play {name}."


def _groups(phase: Phase, last: Phase) -> list[_Group]:
    """Return the finalists of each track and division.

    Raises `RefusedError` if the final would have no match, or too many.
    """
    definition, groups, size = phase.competition.definition, [], 0
    house = fillers.named_in(definition)
    for track, division in product(definition.tracks, definition.divisions or [""]):
        entries, helpers = finalists(last, track, division, phase.plan.top), {}
        for game in track.games if len(entries) > 1 else ():
            if game not in catalog.games():
                continue
            seats = catalog.games()[game].seats
            missing = max(0, seats - len(entries))
            if len(able := fillers.for_game(house, game)) >= missing:
                helpers[game] = [player.pk for player in able[:missing]]
                each = blocks.blocks_an_entry(len(entries), seats, phase.plan.matches)
                size += max(len(entries), seats) * each
        groups.append(_Group(track, division, entries, helpers))
    if not size:
        raise RefusedError(" ".join(note for group in groups for note in group.notes()))
    if size > MOST_FIXTURES:
        raise RefusedError(
            f"A final can have {MOST_FIXTURES:,} matches. Give it fewer teams or fewer matches."
        )
    return groups


def check_playable(phase: Phase, last: Phase) -> None:
    """Raise `RefusedError` unless the final could open on the current standings."""
    _groups(phase, last)


def draw_up(phase: Phase, last: Phase) -> Draw:
    """Choose a final's entries and schedule its fixtures, without saving anything.

    This asks the referees for many deals, so call it outside any transaction.
    """
    draw, dealer_of = Draw(), cache(Dealer)
    for group in _groups(phase, last):
        draw.notes += group.notes()
        players = [entry.player_id for entry in group.entries]
        if group.helpers:
            draw.entries |= dict(zip(players, group.entries, strict=True))
            draw.seeding.setdefault(group.track.name, []).extend(players)
        for game, helpers in group.helpers.items():
            where = {"phase": phase, "track": group.track.name, "division": group.division}
            dealer, mirrored = dealer_of(game), phase.plan.mirrors(game)
            for fixture in schedules.in_blocks(
                dealer, players, helpers, phase.plan.matches, mirrored
            ):
                draw.appointments.append(Appointment(fixture=fixture, **where))
    _chance.shuffle(draw.appointments)  # So that nobody can tell which matches share a deal.
    fixtures = [appointment.fixture for appointment in draw.appointments]
    playing = ([p for p in fixture.lineup if p in draw.entries] for fixture in fixtures)
    for fixture, number in zip(fixtures, blocks.rounds(playing), strict=True):
        fixture.round = number
    return draw
