"""Finding the tickets that a fixture needs, for a run's remote models and a final's entries."""

from collections import defaultdict
from collections.abc import Iterable

from matches.models import Ticket


class FreeTickets:
    """The tickets that no fixture has yet taken in one pass over the queue."""

    def __init__(self, tickets: Iterable[Ticket]) -> None:
        self._of_player: dict[int, list[Ticket]] = defaultdict(list)
        for ticket in sorted(tickets, key=lambda ticket: ticket.created_at):
            self._of_player[ticket.player_id].append(ticket)

    def find(self, game: str, players: Iterable[int]) -> list[Ticket]:
        """Return each player's oldest ticket for the game, or nothing unless all have one."""
        found = [next((t for t in self._of_player[p] if game in t.games), None) for p in players]
        return list(filter(None, found)) if all(found) else []

    def take(self, tickets: Iterable[Ticket]) -> None:
        for ticket in tickets:
            self._of_player[ticket.player_id].remove(ticket)
