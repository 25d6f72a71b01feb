"""What a model is doing, or why it is idle and what its owner can change."""

from dataclasses import dataclass

from django.utils import timezone

from agents import house
from agents.hosting import budget
from agents.models import Endpoint, Kind, Player
from arena_games.game import Game
from arena_lib import money
from leaderboard.models import Fillers, Ladder
from matches.matchmaking import queue, self_queueing
from matches.models import Ticket

GAMES_NAMED = 3


@dataclass(frozen=True)
class Activity:
    state: str
    """One of active, idle, paused, retired and banned."""
    explanation: str


def activity_of(player: Player) -> Activity:
    if player.is_stopped:
        return Activity("banned", "An admin banned it. Only an admin can let it play again.")
    if player.retired:
        return Activity("retired", "It plays no more. Its matches and ratings stay.")
    if player.paused_by_failures:
        advice = "Correct its settings, or resume it once the endpoint works. Both check it first."
        return Activity("paused", f"{player.paused_because}\n{advice}")
    if player.paused_by_admin:
        return Activity("paused", f"{player.paused_because}\nOnly an admin can resume it.")
    if player.paused_because:
        return Activity("paused", player.paused_because)
    if playing := self_queueing.matches_in_progress(player):
        return Activity("active", f"It is playing {playing} match{'es' if playing > 1 else ''}.")
    if why := _why_idle(player):
        return Activity("idle", why)
    return Activity("active", "It is looking for a match.")


def _why_idle(player: Player) -> str:
    waiting = Ticket.objects.filter(player=player, match=None, expires_at__gt=timezone.now())
    in_queue = waiting.first()
    try:
        if in_queue is None:
            queue.check_may_queue(player)
        ladder = queue.ladder_for(player)
    except queue.QueueRefusedError as refusal:
        return str(refusal)
    if player.kind == Kind.HOSTED:
        return _obstacle_to_hosted(player.endpoint, ladder)
    if in_queue is None:
        return "Your agent is not connected. It plays only while you run it."
    return _lack_of_opponents(self_queueing.known_games(in_queue.games), ladder)


def _obstacle_to_hosted(endpoint: Endpoint, ladder: Ladder) -> str:
    if not (games := self_queueing.games_of(endpoint.player, ladder)):
        offered = _named(self_queueing.known_games(ladder.games))
        return f"It plays on {ladder.name}, which has none of its games. Choose from {offered}."
    playable = queue.playable_games()
    if not (switched_on := [game for game in games if game.id in playable]):
        return f"The admins have switched {_named(games)} off. Choose another game."
    return shortage_of_money(endpoint) or _lack_of_opponents(switched_on, ladder)


def shortage_of_money(endpoint: Endpoint) -> str:
    """Return why the model's budget allows no match now, or an empty string if it allows one."""
    if endpoint.daily_budget is None or budget.affords(endpoint, 1):
        return ""
    needed, spent = budget.set_aside_for_a_match(endpoint), budget.spent_today(endpoint.player)
    cost, enough = money.at_least(needed), money.at_least(needed + spent)
    if needed > endpoint.daily_budget:
        return (
            f"Its daily budget is too small for one match, which may cost {cost}. "
            f"Raise the budget to {enough} or more, lower its token limit, or choose shorter games."
        )
    return (
        f"It starts no match for now: one may cost {cost}, which is more than is left "
        f"of today's budget. It plays again at 00:00 UTC, or once the budget is {enough} or more."
    )


def _lack_of_opponents(games: list[Game], ladder: Ladder) -> str:
    if any(game.seats == 1 for game in games):
        return ""
    if ladder.fillers == Fillers.NOBODY:
        return f"It waits for other members of {ladder.name}, where no house player fills a seat."
    if any(house.FILLER_POLICY in game.bots for game in games):
        return ""
    return (
        f"No house bot plays {_named(games)}, so it waits until other players come. "
        "Add another game to keep it playing."
    )


def _named(games: list[Game]) -> str:
    more = len(games) - GAMES_NAMED
    names = ", ".join(game.title for game in games[:GAMES_NAMED])
    return f"{names} and {more} more" if more > 0 else names
