"""Giving tickets their match, whoever chose the players."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from django.db import transaction

from agents.models import Kind, Player
from arena_games import catalog
from arena_games.game import Game
from arena_lib import sql
from matches import queries
from matches.actions import starting
from matches.matchmaking import one_match, parties, self_queueing, visitor_shares
from matches.models import Match, Ticket
from matches.processes.hub import Update, hub


@dataclass(frozen=True)
class Pairing:
    tickets: Sequence[Ticket]
    draft: starting.Draft
    """The match to start. Those of its players who have no ticket are house players."""

    @property
    def people(self) -> set[int]:
        return one_match.people_among(ticket.player for ticket in self.tickets)

    @property
    def hosted(self) -> list[Player]:
        queued = {ticket.player_id for ticket in self.tickets}
        return [p for p in self.draft.players if p.kind == Kind.HOSTED and p.pk not in queued]

    @property
    def game(self) -> Game:
        return catalog.games()[self.draft.setup.game]

    @property
    def has_claims(self) -> bool:
        """Whether seating it must first claim a person, a hosted model, a party or the judges."""
        return bool(self.people or self.hosted or self.tickets[0].party or self.game.judged)


@transaction.atomic
def seat(pairing: Pairing) -> Match | None:
    """Start the match if every ticket still waits and every house player is still free."""
    people, hosted, party = pairing.people, pairing.hosted, pairing.tickets[0].party
    if people and not one_match.claim(people):
        return None
    if party and not parties.claim(party):
        return None
    if hosted and not self_queueing.claim_room(hosted):
        return None
    if visitor_shares.refusal(hosted, [ticket.player for ticket in pairing.tickets], pairing.game):
        return None
    if not seat_together([pairing]):
        return None
    if people:
        one_match.keep_only_invitations(people)
    if party:
        parties.use_up(party, pairing.draft.match)
    return pairing.draft.match


@transaction.atomic(savepoint=False)
def seat_together(pairings: Sequence[Pairing]) -> list[Pairing]:
    """Start the matches of the pairings whose tickets all still wait, and return those pairings.

    Unlike `seat`, this does not lock or check people, parties or hosted models.
    """
    locked = queries.lock_tickets([t.pk for pairing in pairings for t in pairing.tickets])
    # A player may have withdrawn or signed in, or another process may have been quicker.
    seated = [p for p in pairings if all((t.pk, t.player_id, None) in locked for t in p.tickets)]
    starting.begin_together([pairing.draft for pairing in seated])
    for pairing in seated:
        for ticket in pairing.tickets:
            ticket.match_id = pairing.draft.match.pk
        transaction.on_commit(partial(_announce, pairing))
    sql.update([ticket for pairing in seated for ticket in pairing.tickets], "match_id")
    return seated


def _announce(pairing: Pairing) -> None:
    for ticket in pairing.tickets:
        tell_socket(ticket, Update(pairing.draft.match, []))


def tell_socket(ticket: Ticket, found: Update | None = None) -> None:
    """Wake the socket that holds this ticket, if one does."""
    if ticket.node:
        hub.publish(("ticket", ticket.pk), 1, found, [ticket.node.hex])
