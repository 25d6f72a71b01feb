import pytest

from agents.models import Kind, Player
from arena_games import catalog
from matches.actions import joining, starting


@pytest.fixture
def new_player(db):
    return lambda kind=Kind.REMOTE: Player.objects.create(
        name=f"p{Player.objects.count()}", kind=kind
    )


@pytest.fixture
def new_match(new_player):
    """Start a match in this process. Every seat joins, unless told otherwise."""

    def start(game="TicTacToe-v0", players=None, absent=()):
        entry = catalog.games()[game]
        players = players or [new_player() for _ in range(entry.seats)]
        match = starting.start_match(*starting.deal(entry, len(players)), players, rated=True)
        for seat in match.seats.exclude(number__in=absent):
            if seat.player.uses_socket:
                joining.join(seat, "socket")
        match.refresh_from_db()
        return match

    return start
