"""Bringing the stored standings up to date with the results."""

import math
from collections.abc import Sequence

import numpy as np
from django.db import transaction
from django.db.models import Sum

from agents import people
from agents.models import Kind, Player
from leaderboard import boards
from leaderboard.models import GameSummary, Profile, Rating, Standing
from leaderboard.standings import fitting, profiles, seats
from leaderboard.standings.combining import combine

_BATCH = 500


def refresh(*, everything: bool = False) -> None:
    """Only games whose ratings have moved are fitted again."""
    humanity = people.humanity()
    sums = Rating.objects.exclude(player=humanity).values_list("game")
    now = {
        game: _fingerprint(games, mu) for game, games, mu in sums.annotate(Sum("games"), Sum("mu"))
    }
    before = {} if everything else dict(GameSummary.objects.values_list("game", "fingerprint"))
    stale = [game for game in now if now[game] != before.get(game)]
    summaries = [_refresh_game(game, humanity, everything) for game in stale]
    for clean_only in (False, True) if stale else ():
        _refresh_combined(stale, clean_only)
    for summary in summaries:  # Last, so that a refresh that is killed is done again.
        summary.fingerprint = now[summary.game]
        summary.save()


def _fingerprint(games: int, mu: float) -> str:
    return f"{games} {mu:.6f}"


def _refresh_game(game: str, humanity: Player, everything: bool) -> GameSummary:
    rated = Rating.objects.standings(game).exclude(player=humanity)
    ratings = {rating.player_id: rating for rating in rated}
    table, roles = seats.load(game)
    solo = any(rating.solo for rating in ratings.values())
    persons = [player for player, rating in ratings.items() if rating.kind == Kind.HUMAN]
    if pool := _pool_people(game, humanity, [ratings[person] for person in persons]):
        ratings[humanity.pk] = pool

    sides = "role" if len(roles) > 1 else "seat"
    advantages: list[tuple[str, float]] = []
    for clean_only in (False, True):
        rows = []
        if ratings and not solo:
            used = fitting.cleaned(table) if clean_only else table
            found, terms = fitting.estimates(used, sides)
            if persons:
                found[humanity.pk] = fitting.as_one(used, sides, persons, humanity.pk, found)
            rows = [
                _standing(ratings[p], clean_only, found[p]) for p in ratings.keys() & found.keys()
            ]
            names = roles if sides == "role" else [f"Seat {seat}" for seat in range(len(terms))]
            advantages = advantages or list(zip(names, terms, strict=False))
        _replace(game, clean_only, rows)

    stored = Profile.objects.filter(game=game)
    made = {} if everything else dict(stored.values_list("player", "fingerprint"))
    marks = {player: _fingerprint(rating.games, rating.mu) for player, rating in ratings.items()}
    moved = [player for player in marks if marks[player] != made.get(player)]
    fields = dict(profiles.summarise(table, roles, moved, solo=solo))
    if humanity.pk in fields:
        together = seats.pooled(table, persons, humanity.pk)
        fields |= profiles.summarise(together, roles, [humanity.pk], solo=solo)
        fields[humanity.pk]["history"] = fields[humanity.pk]["history"] if solo else []
    Profile.objects.bulk_create(
        [Profile(player_id=p, game=game, fingerprint=marks[p], **fields[p]) for p in moved],
        batch_size=_BATCH,
        update_conflicts=True,
        unique_fields=["player", "game"],
        update_fields=["fingerprint", "seats", "roles", "rivals", "history"],
    )
    stored.filter(player__in=made.keys() - marks.keys()).delete()
    return GameSummary(
        game=game,
        matches=len(np.unique(table["match_id"])),
        decided_by_errors=len(np.unique(table["match_id"][table["at_fault"]])),
        advantages=advantages,
    )


def _pool_people(game: str, humanity: Player, persons: Sequence[Rating]) -> Rating | None:
    """Humanity's live rating: the mean of people's, weighted by their matches."""
    stored = Rating.objects.filter(game=game, player=humanity)
    if not persons:
        stored.delete()
        return None
    pool = Rating(pk=stored.values_list("pk", flat=True).first(), game=game, player=humanity)
    for person in persons:
        pool.add(vars(person), person.played_at)
    pool.solo = persons[0].solo
    pool.mu = sum(person.games * person.mu for person in persons) / pool.games
    pool.sigma = math.hypot(*(person.games * person.sigma for person in persons)) / pool.games
    pool.save()
    return pool


def _standing(rating: Rating, clean_only: bool, estimate: fitting.Estimate) -> Standing:
    standing = Standing(
        board=rating.game,
        clean_only=clean_only,
        player_id=rating.player_id,
        cautious=estimate.low,
        **vars(estimate),
    )
    standing.add(vars(rating), rating.played_at)
    return standing


def _refresh_combined(stale: Sequence[str], clean_only: bool) -> None:
    core = boards.combined()[boards.OVERALL].weights
    standings = list(Standing.objects.filter(board__in=core, clean_only=clean_only))
    for name, board in boards.combined().items():
        if not board.weights.keys().isdisjoint(stale):
            _replace(name, clean_only, combine(name, board.weights, standings))


@transaction.atomic
def _replace(board: str, clean_only: bool, rows: Sequence[Standing]) -> None:
    Standing.objects.filter(board=board, clean_only=clean_only).delete()
    Standing.objects.bulk_create(rows, batch_size=_BATCH)
