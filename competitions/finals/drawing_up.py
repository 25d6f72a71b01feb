"""Choosing a final's entries from the last phase's standings, and drawing up its fixtures."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from arena_games import catalog
from competitions.config.definition import Track
from competitions.finals import schedule
from competitions.finals.deals import Dealer
from competitions.matchmaking import fillers
from competitions.models import Entry, Fixture, Phase, RefusedError
from competitions.standings import refreshing

MOST_FIXTURES = 20_000

_chance = random.SystemRandom()


@dataclass
class Draw:
    fixtures: list[Fixture] = field(default_factory=list)
    """Unsaved, and with no deadline yet."""
    entries: dict[int, Entry] = field(default_factory=dict)
    """The finalists, by player."""
    notes: list[str] = field(default_factory=list)
    """For the public record."""


def finalists(last: Phase, track: Track, division: str, top: int) -> list[Entry]:
    """The best teams, each with the entry that it named, or else its best one.

    A team is placed by the entry that would play, and only an entry that qualified can.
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
    """Raises `RefusedError` if the final would have no match, or too many."""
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
                each = schedule.blocks_an_entry(len(entries), seats, phase.plan.matches)
                size += max(len(entries), seats) * each
        groups.append(_Group(track, division, entries, helpers))
    if not size:
        raise RefusedError(" ".join(note for group in groups for note in group.notes()))
    if size > MOST_FIXTURES:
        raise RefusedError(f"A final can have {MOST_FIXTURES:,} matches. Lower top or matches.")
    return groups


def check_playable(phase: Phase, last: Phase) -> None:
    """Raises `RefusedError` unless the final could open on the standings as they are."""
    _groups(phase, last)


def draw_up(phase: Phase, last: Phase) -> Draw:
    """This asks the referees for many deals, so call it outside any transaction."""
    draw, dealer_of = Draw(), cache(Dealer)
    for group in _groups(phase, last):
        draw.notes += group.notes()
        players = [entry.player_id for entry in group.entries]
        for game, helpers in group.helpers.items():
            draw.entries |= dict(zip(players, group.entries, strict=True))
            where = {"track": group.track.name, "division": group.division, "game": game}
            for seed, seating in _matches(phase, game, dealer_of(game), players, helpers):
                draw.fixtures.append(Fixture(phase=phase, seed=seed, players=seating, **where))
    _chance.shuffle(draw.fixtures)  # So that nobody can tell which matches share a deal.
    playing = ([p for p in fixture.players if p in draw.entries] for fixture in draw.fixtures)
    for fixture, number in zip(draw.fixtures, schedule.rounds(playing), strict=True):
        fixture.round = number
    return draw


def _matches(
    phase: Phase, game: str, dealer: Dealer, players: Sequence[int], helpers: Sequence[int]
) -> Iterator[tuple[int, list[int]]]:
    """Each match's seed and players."""
    rng, seats = random.Random(), catalog.games()[game].seats
    partnered: schedule.Pairs = Counter()
    for block in schedule.blocks(players, seats, phase.plan.matches, rng):
        first = dealer.draw()
        seatings = schedule.seatings([*block, *helpers], first.sides, partnered, rng)
        dealt = [first] * seats if phase.plan.mirrors(game) else dealer.fresh(first, seatings)
        yield from zip((deal.seed for deal in dealt), seatings, strict=True)
