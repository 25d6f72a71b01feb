"""Asking for a snapshot of a board, and working it out."""

import hashlib
from datetime import UTC, date, datetime, time
from importlib import metadata

from django.db.models import Count, Max, Q, QuerySet, Sum
from django.utils import timezone

from agents import people
from agents.erasing import Renamings, with_neutral_names
from agents.models import Player
from arena_lib.limits import Limit
from leaderboard import boards, levels
from leaderboard.citing import board_file
from leaderboard.listing import INACTIVE_AFTER, Listing, wanted_players
from leaderboard.maths.ranking import HUMANITY, Row
from leaderboard.models import Result, Snapshot
from leaderboard.rules import METHOD
from leaderboard.standings import seats

NEW_SNAPSHOTS = Limit("new citations from one address", 20, 24 * 3600)
MOST_BYTES = 2_000_000_000
"""The limit for all snapshots together. A snapshot of a million results takes about 10 MB."""


class RefusedError(Exception):
    pass


def request(shown: Listing, filters: dict[str, str], day: date, asker: str) -> Snapshot:
    """Find or create the snapshot of a board as of this day, or raise `RefusedError`.

    The same rows from the same results have the same address, whoever asks.
    """
    now = timezone.now()
    if day > now.astimezone(UTC).date():
        raise RefusedError(f"{day} has not begun. Choose today or an earlier date, in UTC.")
    until = min(now, datetime.combine(day, time.max, UTC))
    results = Result.objects.filter(ladder=shown.ladder, ended_at__lte=until)
    if not results.filter(game__in=shown.weights).exists():
        raise RefusedError(f"No rated match of this board had ended by {day}.")
    seen = results.filter(game__in=_fitted(shown)).aggregate(count=Count("id"), newest=Max("id"))
    terms: list[object] = [shown.query, shown.weights, seen, seats.terms(shown.ladder)]
    if filters:
        terms += (filters, sorted(_wanted_players(filters).values_list("pk", flat=True)))
    key = f"{day}-{hashlib.sha256(repr(terms).encode()).hexdigest()[:12]}"
    if made := Snapshot.objects.defer("data").filter(pk=key).first():
        return made
    if (Snapshot.objects.aggregate(size=Sum("size"))["size"] or 0) >= MOST_BYTES:
        raise RefusedError("This site has no room for more citations. Ask its admin to make some.")
    if refusal := NEW_SNAPSHOTS.refusal(asker):
        raise RefusedError(refusal)
    view = {"board": shown.board, "clean_only": shown.clean, "verified": shown.verified}
    fields = view | {"ladder": shown.ladder, "until": until, "results": seen["count"]}
    fields["filters"] = filters or None
    return Snapshot.objects.get_or_create(pk=key, defaults=fields)[0]


def compute(key: str) -> None:
    """Store a snapshot's file, and its rows as `arena board` works them out from that file."""
    waiting = Snapshot.objects.filter(pk=key, rows__isnull=True)
    if (snapshot := waiting.first()) is None:
        return
    if (file := _file(snapshot)) is None:
        waiting.delete()  # Its matches have been voided since it was asked for.
        return
    ranked = file.ranked()
    if snapshot.filters:
        file.filters, file.listed = snapshot.filters, _listed(snapshot, ranked)
    rows = file.as_table(ranked)
    file.table = [board_file.CitedRow(**row) for row in rows]
    data = file.packed()
    digest = hashlib.sha256(data).hexdigest()
    waiting.update(
        data=data, size=len(data), sha256=digest, method=METHOD, rows=rows, marks=file.marks
    )


def rename_players(renamings: Renamings) -> None:
    """Show deleted players under their new names. No file changes, as its checksum is cited."""
    for key, rows in (
        Snapshot.objects.filter(rows__isnull=False).values_list("pk", "rows").iterator(20)
    ):
        if any(row["slug"] in renamings for row in rows or ()):
            Snapshot.objects.filter(pk=key).update(rows=with_neutral_names(rows, renamings))


def listing_of(snapshot: Snapshot) -> Listing:
    return Listing(
        snapshot.board, snapshot.ladder, clean=snapshot.clean_only, verified=snapshot.verified
    )


def _wanted_players(filters: dict[str, str]) -> QuerySet[Player]:
    return Player.objects.filter(wanted_players(filters))


def _listed(snapshot: Snapshot, rows: list[Row]) -> list[int]:
    """Return the players whose rows the snapshot's filters keep, as of its date."""
    filters, humanity = snapshot.filters or {}, people.humanity().pk
    wanted = _wanted_players(filters).values_list("pk", "retired")
    is_retired = {HUMANITY if pk == humanity else pk: retired for pk, retired in wanted}
    active_since = (snapshot.until - INACTIVE_AFTER).timestamp()

    def is_kept(row: Row) -> bool:
        is_inactive = is_retired[row.player] or row.played_at < active_since
        return filters.get("inactive") != ("hide" if is_inactive else "only")

    return [row.player for row in rows if row.player in is_retired and is_kept(row)]


def _fitted(shown: Listing) -> list[str]:
    """Return the games whose results the board's fit needs.

    Every board that spans games is read from one fit of Overall's games.
    """
    spans = shown.board in shown.spanning
    return [*shown.spanning[boards.OVERALL].weights] if spans else [shown.board]


def _file(snapshot: Snapshot) -> board_file.BoardFile | None:
    shown = listing_of(snapshot)
    by_then = Q(ladder=shown.ladder, ended_at__lte=snapshot.until)
    loaded = {game: seats.load(by_then & Q(game=game)) for game in _fitted(shown)}
    roster = seats.roster(shown.ladder.pk)
    results = {
        game: board_file.Results.of(roster.merged(table), roles)
        for game, (table, roles) in loaded.items()
        if len(table)
    }
    if not results.keys() & shown.weights:
        return None
    ids = sorted(set[int]().union(*(each.player for each in results.values())))
    players, humanity = Player.objects.in_bulk(ids), people.humanity()
    return board_file.BoardFile(
        method=METHOD,
        arena_version=metadata.version("arena-server"),
        ladder=shown.ladder.pk,
        board=shown.board,
        until=snapshot.until,
        clean=shown.clean,
        verified=shown.verified,
        weights=shown.weights,
        players=[
            _competitor(HUMANITY, humanity),
            *(_competitor(pk, players[pk], **vars(roster.entrants[pk])) for pk in ids),
        ],
        results=results,
        levels={game: dict(levels.of_game(game)) for game in results},
        marks=list(shown.marks),
    )


def _competitor(number: int, player: Player, **entrant: object) -> board_file.Competitor:
    public = {name: getattr(player, name) for name in ("name", "slug", "kind", "banned")}
    return board_file.Competitor.model_validate({"id": number} | public | entrant)
