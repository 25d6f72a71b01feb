"""Writing a match's results, and the ratings that follow from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from arena_lib import sql
from leaderboard import queries
from leaderboard.maths.skill import Skill, rate
from leaderboard.models import OPEN, Rating, Result


def record(game: str, results: Sequence[Result]) -> None:
    record_together([(game, results)])


def record_together(matches: Sequence[tuple[str, Sequence[Result]]]) -> None:
    """Store the results of several matches, and update their players' ratings.

    `matches` holds each match's game and results. Call this inside the transaction that ends them.
    """
    pools = defaultdict(list)
    for game, results in matches:
        pools[results[0].ladder_id, game].append(results)
    # Locking in one order cannot deadlock, and results get their ids while the locks are held.
    for (ladder, game), played in sorted(pools.items()):
        players = sorted({result.player_id for results in played for result in results})
        solo = len(played[0]) == 1
        new = [Rating(ladder_id=ladder, game=game, player_id=each, solo=solo) for each in players]
        sql.insert(*new, unless_present=True)
        locked = queries.lock_ratings(ladder, game, players)
        for results in played:
            apply(results, {rating.player_id: rating for rating in locked})
        sql.insert(*(result for results in played for result in results))
        for rating in locked:
            rating.derive()
        sql.update(locked)


def current_ratings(game: str, players: Iterable[int], ladder: str = OPEN) -> dict[int, Rating]:
    ratings = {player: Rating(ladder_id=ladder, game=game, player_id=player) for player in players}
    stored = queries.ratings(ladder, game, list(ratings))
    return ratings | {rating.player_id: rating for rating in stored}


def apply(results: Sequence[Result], ratings: Mapping[int, Rating]) -> None:
    """Update the ratings for one match, in memory, and record each change on its result."""
    sides: dict[tuple[int, int], list[Result]] = defaultdict(list)
    for result in results:
        sides[result.rank, result.team].append(result)
    before = [
        [Skill(ratings[each.player_id].mu, ratings[each.player_id].sigma) for each in side]
        for side in sides.values()
    ]
    after = rate(before, [rank for rank, _ in sides])
    for side, skills in zip(sides.values(), after, strict=True):
        for result, skill in zip(side, skills, strict=True):
            rating = ratings[result.player_id]
            result.mu_before, result.sigma_before = rating.mu, rating.sigma
            if result.counted:
                rating.mu, rating.sigma = skill
                rating.add(result.tally(), result.ended_at)
            result.mu, result.sigma = rating.mu, rating.sigma
