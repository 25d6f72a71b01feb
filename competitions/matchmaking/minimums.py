"""How many matches entries have had on a ladder, and which games a hosted entry still pays for."""

from collections import Counter
from collections.abc import Collection

from agents.models import Kind, Player
from competitions.models import Entry, Phase
from matches.models import Seat


def played(phase: Phase, players: Collection[int]) -> Counter[tuple[int, str]]:
    """Return the number of matches by player and game, with those in progress."""
    # In this order, a match that ends between the two queries is counted twice and not missed.
    in_progress = Seat.objects.filter(match__in=phase.matches().open(), player__in=players)
    counts = Counter(in_progress.values_list("player", "match__game"))
    ratings = phase.ratings().filter(player__in=players).values_list("player", "game", "games")
    return counts + Counter({(player, game): count for player, game, count in ratings})


def needed(phase: Phase) -> dict[str, int]:
    """Return each game's minimum, or 1, since an entry with no match is in no table."""
    return {game: max(1, least) for game, least in phase.competition.definition.minimums.items()}


def games_left(phase: Phase, entries: Collection[Entry]) -> dict[int, set[str]]:
    """Return the games that each entry which stops at the minimum is still short of, by player.

    Those are the hosted entries whose owners have not asked for more.
    """
    stopping = [entry.player_id for entry in entries if not entry.plays_on]
    hosted = Player.objects.filter(pk__in=stopping, kind=Kind.HOSTED)
    if not (chosen := dict(hosted.values_list("pk", "games"))):
        return {}
    counts, minimums = played(phase, chosen), needed(phase)
    return {
        player: {
            game for game in games if game in minimums and counts[player, game] < minimums[game]
        }
        for player, games in chosen.items()
        if not minimums.keys().isdisjoint(games)
    }
