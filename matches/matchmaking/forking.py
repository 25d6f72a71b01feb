"""Playing on from a move of an ended match. A fork is seen by nobody who cannot see its parent."""

from collections.abc import Sequence

from django.db import transaction

from agents.models import Kind, Player
from agents.people import User
from arena_games import catalog
from arena_games.game import Game
from arena_games.referee.pool import GameBrokenError, History, referees
from arena_games.steps import next_digest
from matches.actions import starting, verification
from matches.actions.starting import Prelude
from matches.matchmaking import load, one_match, queue, self_queueing, shares, visitor_shares
from matches.models import Fork, Match, Matches, Visibility

_WHY_NOT = {
    "not ended": "it has not ended",
    "game missing": "its game is no longer installed",
    "failed at reset": "it never began",
}


class ForkRefusedError(Exception):
    pass


def prelude_of(parent: Match, after: int) -> Prelude:
    """Return the parent's moves up to number `after` for a fork, or raise `ForkRefusedError`.

    It asks a referee, so call it before any transaction.
    """
    if why := verification.why_skipped(parent):
        raise ForkRefusedError(f"Match {parent.pk} cannot be forked: {_WHY_NOT[why]}.")
    if not 0 <= after <= parent.move_count:
        raise ForkRefusedError(
            f"Match {parent.pk} has {parent.move_count} moves, so there is no move {after}."
        )
    if parent.has_other_rules and verification.difference(parent, until=after):
        raise ForkRefusedError(
            f"Match {parent.pk} cannot be forked there: its game's rules have changed since it was "
            "played, and its moves now give another position."
        )
    setup = parent.setup_of_a_fork
    moves = list(parent.moves.filter(number__range=(1, after)).defer("reply"))
    actions, digest = [move.action for move in moves[:-1]], ""
    for action in actions:
        digest = next_digest(digest, action)
    try:
        if moves:
            history, last = History(setup, digest, lambda start: actions[start:]), moves[-1]
            step = referees.replay(history, last.action, last.invalid, last.why_invalid)
        else:
            step = referees.open(setup)
    except GameBrokenError:
        raise ForkRefusedError(f"Match {parent.pk} cannot be forked: its game failed.") from None
    if step.to_move is None:
        raise ForkRefusedError(f"The game is over after move {after}. Choose an earlier one.")
    return Prelude(moves, step, parent=parent)


def start_on_site(
    prelude: Prelude, players: Sequence[Player], asked_by: User | None = None, request_key: str = ""
) -> Match:
    """Start a public, unrated match for a person, house bots and hosted models.

    If a fork was already started with this `request_key`, as by a double click, return that one.
    """
    setup = prelude.parent.setup_of_a_fork
    if why := queue.why_closed(setup.game):
        raise ForkRefusedError(why)
    if load.is_full():
        raise ForkRefusedError("The site is full. Try again in a minute.")
    if why := next(filter(None, map(shares.refusal, players)), ""):
        raise ForkRefusedError(why)
    opening = starting.opening_of(setup)
    people = one_match.people_among(players)
    hosted = [player for player in players if player.kind == Kind.HOSTED]
    with transaction.atomic():
        Match.objects.select_for_update(no_key=True).only("pk").get(pk=prelude.parent.pk)
        earlier = Match.objects.filter(fork__parent=prelude.parent, fork__request_key=request_key)
        if request_key and (same := earlier.first()):
            return same
        if people and not one_match.claim(people):
            raise ForkRefusedError("You are still in a match. Finish or resign it first.")
        if hosted and not self_queueing.claim_room(hosted):
            raise ForkRefusedError("That model is busy, or has spent its budget for today.")
        if why := _share_refusal(catalog.games()[setup.game], players, asked_by):
            raise ForkRefusedError(why)
        one_match.keep_only_invitations(people)
        match = starting.start_match(setup, opening, players, rated=False, prelude=prelude)
        Fork.objects.filter(match=match).update(request_key=request_key)
        return match


def _share_refusal(game: Game, players: Sequence[Player], asked_by: User | None) -> str:
    if getattr(asked_by, "is_staff", False):
        return ""
    account = asked_by.pk if asked_by else None
    others = [each for each in players if each.owner_id is None or each.owner_id != account]
    return visitor_shares.refusal(others, visitor_shares.visitors_of_fork(players), game)


def hide_forks_of(matches: Matches) -> list[int]:
    """Make the forks of these matches private, with the forks of those, and return their ids.

    Call this when matches stop being public.
    """
    hidden: list[int] = []
    forks = Fork.objects.filter(parent__in=matches)
    while found := list(forks.values_list("pk", flat=True)):
        hidden += found
        forks = Fork.objects.filter(parent__in=found)
    Match.objects.filter(pk__in=hidden).update(visibility=Visibility.PRIVATE)
    return hidden
