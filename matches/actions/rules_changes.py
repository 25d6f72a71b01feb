"""What becomes of matches and their results when an upgrade changes a game's rules."""

from django.db import transaction

from arena_games import catalog
from arena_games.game import Game
from leaderboard import transferring
from leaderboard.models import Ladder, Result
from matches.actions import ending, saving, verification
from matches.models import Match

RULES_CHANGED = "An upgrade changed the game's rules, and this match cannot go on under them."
GAME_REMOVED = "The game is no longer installed."


def carry_over(match: Match) -> Match:
    """Return the match under today's rules, or void if its moves give another position in them."""
    while match.has_other_rules and not match.ended:
        game = catalog.games().get(match.game)
        can_go_on = game and not verification.difference(match)
        with saving.locked(match.pk) as stored:
            if stored.version == match.version and game and can_go_on:
                stored.rules_version = game.rules_version
                saving.save_change(stored)
            elif stored.version == match.version:
                ending.void(stored, RULES_CHANGED if game else GAME_REMOVED)
        match = stored
    return match


def carry_over_all() -> None:
    """Carry the queue's open matches over to today's rules, or void those that cannot go on.

    Doing so at once keeps players from thinking about a move in a match that will be void.
    """
    for match in Match.objects.from_the_queue().open():
        carry_over(match)


def archive_outdated_results() -> None:
    """Move results that were scored under other rules to closed ladders of their own.

    A competition's ladder is left as it is, since it holds the record of one event.
    """
    changed = [game for game in catalog.games().values() if game.oldest_comparable_version > 1]
    for game in changed:
        older = Match.objects.filter(game=game.id, rules_version__lt=game.oldest_comparable_version)
        in_use = Ladder.objects.filter(managed=False, is_archive=False)
        for ladder in in_use.filter(pk__in=older.filter(rated=True).ended().values("ladder")):
            with transaction.atomic():
                archive, played = _archive_of(ladder, game), older.ended().filter(ladder=ladder)
                results = Result.objects.filter(match_id__in=played.values("pk"))
                transferring.move_results(results, ladder, archive)
                played.update(ladder=archive)


def _archive_of(ladder: Ladder, game: Game) -> Ladder:
    version = game.oldest_comparable_version
    whose = "" if ladder.is_open else f", on {ladder.name}"
    name = f"Old rules of {game.title} (before version {version}){whose}"
    return transferring.archive_of(ladder, f"{game.number}-before-{version}", name, [game.id])
