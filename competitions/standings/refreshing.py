"""Keeping a phase's stored standings up to date.

While a phase is open they follow its results. Once it closes, only a ruling recomputes them.
"""

import gzip
import threading
import zlib
from collections import defaultdict
from functools import partial
from importlib import metadata

from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone
from django.utils.crypto import salted_hmac

from agents import people
from agents.models import Player
from arena_lib import child_process
from competitions.config.definition import Track
from competitions.finals import disqualification
from competitions.models import Entry, Phase, PhaseState, Standings
from competitions.standings.contest import Contender, Contest, Row
from leaderboard import boards
from leaderboard.citing.board_file import BoardFile, Competitor, Results
from leaderboard.maths.ranking import HUMANITY
from leaderboard.rules import METHOD
from leaderboard.standings import seats

FEW_RESULTS = 500
"""The most results that are fitted while a reader waits. More are left to a worker."""

_fitting: dict[int, threading.Lock] = defaultdict(threading.Lock)
"""A lock for each phase, so that when one closes, all its readers wait for a single fit."""


def rows_of(phase: Phase, track: Track) -> list[Row]:
    if phase.state == PhaseState.CLOSED or _results(phase) <= FEW_RESULTS:
        refresh(phase)
    stored = phase.standings.filter(track=track.name)
    rows = stored.values_list("rows", flat=True).first() or []
    if rows and "wins" not in rows[0]:  # Release 0.2.0 stored them.
        return Contest.model_validate_json(gzip.decompress(stored.get().data)).as_published()
    return [Row.model_validate(row) for row in rows]


def refresh(phase: Phase) -> None:
    with _fitting[phase.pk]:
        if phase.state != PhaseState.PENDING and _stale_tracks(phase):
            child_process.run(_results(phase), f"{__name__}.work_out", str(phase.pk))


def work_out(phase_id: str) -> None:
    while not _store_stale_tracks(phase_id):
        pass


def _store_stale_tracks(phase_id: str) -> bool:
    """Refit and store the standings of each stale track.

    Returns False if the phase closed or was ruled on meanwhile, which outdates the fit.
    """
    phase = Phase.objects.select_related("competition").get(pk=phase_id)
    for track, fingerprint in _stale_tracks(phase):
        contest = _contest(phase, track)
        contest.published = contest.standings()
        fields = {
            "fingerprint": fingerprint,
            "rows": [row.model_dump() for row in contest.published],
            "data": gzip.compress(contest.model_dump_json().encode(), 1),
        }
        with transaction.atomic():
            unchanged = Phase.objects.filter(
                pk=phase.pk, state=phase.state, revision=phase.revision
            )
            if not unchanged.select_for_update(no_key=True).first():
                return False
            Standings.objects.update_or_create(phase=phase, track=track.name, defaults=fields)
    return True


def _results(phase: Phase) -> int:
    return int(phase.ratings().aggregate(results=Sum("games"))["results"] or 0)


def _stale_tracks(phase: Phase) -> list[tuple[Track, str]]:
    """Return the tracks whose stored standings are stale, each with its current fingerprint."""
    stored = dict(phase.standings.values_list("track", "fingerprint"))
    tracks = phase.competition.definition.tracks
    wanted = [(track, _fingerprint(phase, track)) for track in tracks]
    return [(track, mark) for track, mark in wanted if stored.get(track.name) != mark]


def _fingerprint(phase: Phase, track: Track) -> str:
    if phase.state == PhaseState.CLOSED:
        return f"closed {phase.revision}"
    sums = phase.ratings().filter(game__in=track.games).aggregate(n=Sum("games"), mu=Sum("mu"))
    withdrawn = Entry.objects.of(phase.competition).exclude(withdrawn_at=None)
    gone = list(withdrawn.values_list("pk", flat=True))
    terms = zlib.crc32(repr([METHOD, track, phase.plan.name, gone]).encode())
    return f"{sums['n']} {sums['mu'] or 0:.6f} {terms} {phase.revision}"


def _contest(phase: Phase, track: Track) -> Contest:
    entries = list(Entry.objects.of(phase.competition).select_related("player", "team"))
    by_then = phase.closed_at or timezone.now()
    pools, divisions = [Q()], {}
    scheduled: dict[int, int] = {}
    tie_order = sorted((entry.player_id for entry in entries), key=partial(_lot, phase))
    if phase.plan.is_final:
        scheduled = disqualification.matches_that_count(phase, track.name)
        tie_order = list(scheduled)
        appointments = phase.appointments.filter(track=track.name).order_by()
        divisions = dict(appointments.values_list("entries", "division").distinct())
        pools = [
            Q(match_id__in=appointments.filter(division=division).values("fixture__match"))
            for division in sorted(set(divisions.values()))
        ]
    return Contest(
        competition=str(phase.competition),
        phase=phase.plan.name,
        track=track.name,
        games=track.games,
        min_matches=0 if phase.plan.is_final else track.min_matches,
        divisions_apart=phase.plan.is_final,
        contenders=[
            Contender(
                player=entry.player_id,
                name=entry.player.name,
                slug=entry.player.slug,
                team=entry.team.name,
                division=divisions.get(entry.pk, entry.team.division),
            )
            for entry in entries
            if not (entry.is_ruled_out or (entry.withdrawn_at and entry.withdrawn_at < by_then))
        ],
        fits=[fit for pool in pools if (fit := _fit(phase, track, pool))],
        unopposed=[
            group.unopposed.player_id
            for group in disqualification.halted_groups(phase)
            if group.track == track.name and group.unopposed
        ],
        tie_order=tie_order,
        scheduled=scheduled,
    )


def _lot(phase: Phase, player: int) -> bytes:
    """Return a lot that is the same at every refit, and that no team can foresee or choose."""
    return salted_hmac("a ladder's lot", f"{phase.ladder_id} {player}", algorithm="sha256").digest()


def _fit(phase: Phase, track: Track, pool: Q) -> BoardFile | None:
    pool &= Q(ladder=phase.ladder_id, ended_at__gte=phase.opened_at)
    loaded = {game: seats.load(pool & Q(game=game)) for game in track.games}
    roster = seats.roster(phase.ladder_id)
    results = {
        game: Results.of(roster.merged(table), roles)
        for game, (table, roles) in loaded.items()
        if len(table)
    }
    if not results:
        return None
    ids = set[int]().union(*(each.player for each in results.values()))
    players = {HUMANITY: people.humanity()} | Player.objects.order_by("id").in_bulk(ids)
    return BoardFile(
        method=METHOD,
        arena_version=metadata.version("arena-server"),
        ladder=phase.ladder_id,
        board=boards.OVERALL,
        until=phase.closed_at or timezone.now(),
        clean=track.rating == "clean" and not phase.is_placed_by_points,
        verified=False,
        weights=dict.fromkeys(track.games, 1),
        players=[_competitor(number, player) for number, player in players.items()],
        results=results,
    )


def _competitor(number: int, player: Player) -> Competitor:
    """Return the player as a vouched competitor, since the organisers approved every team."""
    public = {name: getattr(player, name) for name in ("name", "slug", "kind", "policy")}
    return Competitor(id=number, vouched=True, **public)
