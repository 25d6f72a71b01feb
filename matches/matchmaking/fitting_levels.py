"""Which level of bot the house seats against a player: the one nearest to its rating."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from agents.house import FILLER_POLICY
from agents.models import Kind, Player
from arena_games import bots, catalog
from arena_games.game import Game
from leaderboard import levels
from leaderboard.models import Standing
from matches.models import Seat, Ticket

SEARCHING_MATCHES, OWNERS_SEARCHING_MATCHES = 32, 8
"""The most open matches against levels that search: on the whole site, and of one owner."""


class FittingLevels:
    """Chooses the levels for one round of pairing."""

    def __init__(self, tickets: Sequence[Ticket]) -> None:
        self._tickets = tickets

    def policy_for(self, game: Game, tickets: Sequence[Ticket]) -> str:
        """Return the policy nearest to these players' mean rating, of those that may play now."""
        rated, playable = levels.of_game(game.id), bots.policies(game)
        choices = {FILLER_POLICY: 0.0} | {each: rated[each] for each in rated if each in playable}
        aim = fmean(self._aims.get((t.ladder_id, t.player_id, game.id), 0) for t in tickets)
        nearest_first = sorted(choices, key=lambda policy: abs(choices[policy] - aim))
        return next(each for each in nearest_first if self.has_room(game, each, tickets))

    def has_room(self, game: Game, policy: str, tickets: Sequence[Ticket]) -> bool:
        """Return whether these players may start one more match against this policy.

        People always may, since each plays one match at a time, and slowly.
        """
        are_people = all(ticket.player.kind == Kind.HUMAN for ticket in tickets)
        if are_people or not bots.uses_engine(game, policy):
            return True
        matches, by_owner = self._searching
        owners = [by_owner[_owner_of(ticket.player)] for ticket in tickets]
        return len(matches) < SEARCHING_MATCHES and max(owners) < OWNERS_SEARCHING_MATCHES

    def note_seated(self, game: Game, policy: str, tickets: Sequence[Ticket]) -> None:
        """Count a match that this round is about to start."""
        if bots.uses_engine(game, policy):
            matches, by_owner = self._searching
            matches.add(-tickets[0].pk)
            by_owner.update({_owner_of(ticket.player) for ticket in tickets})

    @cached_property
    def _aims(self) -> dict[tuple[str, int, str], float]:
        """Return the Elo rating that a bot should be near, by ladder, player and game.

        A player whose results do not link it to the random bot has none, so it meets that bot.
        """
        players = {ticket.player_id for ticket in self._tickets if ticket.house_at}
        games = {game for ticket in self._tickets for game in ticket.games}
        standings = Standing.objects.filter(
            player__in=players, board__in=games, clean_only=False, verified=False, anchored=True
        )
        return {(each.ladder_id, each.player_id, each.board): _aim(each) for each in standings}

    @cached_property
    def _searching(self) -> tuple[set[int], Counter[tuple[str, int]]]:
        """Return the open matches in which a house bot searches, and each owner's count of them."""
        level_bots = Player.objects.filter(kind=Kind.BOT, policy__in=bots.LEVELS)
        seats = Seat.objects.filter(player__in=level_bots, ended_at=None, match__ended_at=None)
        games = catalog.games()
        matches = {
            match
            for match, game, policy in seats.values_list("match", "match__game", "player__policy")
            if game in games and bots.uses_engine(games[game], policy)
        }
        others = Seat.objects.filter(match__in=matches).select_related("player")
        return matches, Counter(_owner_of(seat.player) for seat in others)


def _aim(standing: Standing) -> float:
    """Return the Elo rating at which to choose this player's next opponent.

    A player who has won every match is probably above its rating, so it is aimed higher.
    """
    points, high = standing.elo or 0, standing.elo_high or 0
    return (points + high) / 2 if standing.wins == standing.games else points


def _owner_of(player: Player) -> tuple[str, int]:
    return ("account", player.owner_id) if player.owner_id else ("player", player.pk)
