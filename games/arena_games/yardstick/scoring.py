"""A suite's results, from the records of its matches. The site and a trainer both use this."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from arena_games import bots, catalog
from arena_games.bots import ratings
from arena_games.game import SKILLS
from arena_games.yardstick import rating
from arena_games.yardstick.rating import Z_95, DealResult, Evidence, Rating
from arena_games.yardstick.suites import Suite

WORST_BLUNDERS = 10
_SOLO_SCATTER = 3
"""The default scatter of a solo game.

A solo deal's comparisons with the six levels mostly go the same way.
"""

Results = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Record:
    """One match, from the side of the player that is evaluated."""

    game: str
    deal: str
    """An identifier that all the matches of one deal share."""
    opponent: str = ""
    points: float
    """The player's points: 1, 0.5 or 0.

    In a solo game or a position, they count only if there is no assessment.
    """
    replies: int = 0
    invalid: int = 0
    forfeited: bool = False
    """Whether the player ended the match by too many invalid moves, a crash or a timeout."""
    assessment: Mapping[str, Any] = field(default_factory=dict)
    match_id: int | None = None


def by_game(records: Iterable[Record]) -> dict[str, dict[str, list[Record]]]:
    """Return each game's records by their deals."""
    found: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        found[record.game][record.deal].append(record)
    return dict(sorted(found.items()))


def evidence(suite: Suite, records: Iterable[Record]) -> dict[str, Evidence]:
    found = {}
    for game, deals in by_game(() if suite.kind == "positions" else records).items():
        measured, levels = ratings.measured(game), suite.levels_of(game)
        is_solo = catalog.games()[game].seats == 1
        weight = measured.get("luck_weight", 0) * _can_correct(deals.values())
        results = [
            _of_a_solo_deal(deal[0], levels) if is_solo else _of_matches(deal, levels, weight)
            for deal in deals.values()
        ]
        usual = measured.get("scatter", _SOLO_SCATTER if is_solo else 1)
        found[game] = Evidence(max(levels.values()), results, usual)
    return found


def _can_correct(deals: Iterable[list[Record]]) -> bool:
    """Return whether luck may be taken out of a game's results.

    Not from a clean sweep, or that could hide that the player is off the scale. And only if every
    match's luck is known, or a player could gain by leaving its lucky matches unfinished.
    """
    records = [each for deal in deals for each in deal]
    is_a_sweep = {each.points for each in records} in ({0}, {1})
    return not is_a_sweep and all("luck" in each.assessment for each in records)


def _of_matches(deal: list[Record], levels: Mapping[str, float], weight: float) -> DealResult:
    points = [each.points - weight * each.assessment.get("luck", 0) for each in deal]
    return DealResult([levels[each.opponent] for each in deal], points)


def _of_a_solo_deal(record: Record, levels: Mapping[str, float]) -> DealResult:
    points, game = record.assessment.get("points", {}), catalog.games()[record.game]
    won = [points.get(bots.level_of(game, name), record.points) for name in levels]
    return DealResult(list(levels.values()), won)


def of_ratings(suite: Suite, records: Sequence[Record]) -> Results:
    """Return the overall rating, the rating in each game and skill, and the levels' ratings.

    The suite's known games have a rating of their own, and no part in the score or the skills.
    """
    seen = evidence(suite, records)
    apart = set(suite.games) - set(suite.scored_games)
    rated = {game: each.rating for game, each in seen.items() if game not in apart}
    known = {game: each.rating for game, each in seen.items() if game not in rated}
    levels = _levels(suite, dict.fromkeys(rated, 1))
    games = "games that are not marked as known" if known else "games"
    meaning = f"its lead over the random bot in Elo points, averaged over the {games}"
    if missing := [catalog.game_title(game) for game in suite.scored_games if game not in seen]:
        meaning += f"{' and' * bool(known)} that it played, which leaves out {', '.join(missing)}"
    meaning += f". The reference bot's is {levels['reference']}"
    if levels["strongest"] > levels["reference"]:
        meaning += f", and the strongest level's {levels['strongest']}"
    if suite.precision and not suite.is_precise(seen):
        meaning += f". The wanted precision of {suite.precision:g} has not been reached"
    score = rating.mean_of(list(rated.values())).as_json() | {"unit": "elo", "meaning": meaning}
    found = {
        "score": score,
        "levels": levels,
        "game_ratings": [
            {"game": game, **own.as_json(), **_levels(suite, {game: 1})}
            | ({"known": True} if game in known else {})
            for game, own in (rated | known).items()
        ],
        "skill_ratings": _of_skills(suite, rated),
    }
    if known:
        mean = rating.mean_of(list(known.values()))
        found["known_games"] = mean.as_json() | _levels(suite, dict.fromkeys(known, 1))
    return found


def _levels(suite: Suite, weights: Mapping[str, float]) -> dict[str, int]:
    """Return the mean rating of the reference bot, and of the strongest level that was in play."""
    rated = {
        "reference": [ratings.of_levels(game)["reference"] for game in weights],
        "strongest": [max(suite.levels_of(game).values()) for game in weights],
    }
    return {name: round(fmean(own, list(weights.values()))) for name, own in rated.items()}


def _of_skills(suite: Suite, rated: Mapping[str, Rating]) -> list[Results]:
    found = []
    for skill in SKILLS if len(rated) > 1 else ():
        weights = {game: w for game in rated if (w := catalog.games()[game].skills.get(skill))}
        if weights:
            mean = rating.mean_of([rated[game] for game in weights], list(weights.values()))
            found.append({"skill": skill, **mean.as_json(), **_levels(suite, weights)})
    return found


def share_of(record: Record) -> float:
    """Return a match's points. A solo game's are against its solver, and a position has a share."""
    against_the_solver = record.assessment.get("points", {}).get("level-5", record.points)
    return float(record.assessment.get("share", against_the_solver))


def wilson(score: float, trials: int) -> tuple[float, float]:
    """Return the 95% score interval of Wilson (1927).

    Scores between 0 and 1, such as draws, only make the interval more cautious.
    """
    spread = Z_95**2 / trials
    centre = (score + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * score * (1 - score) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(score, centre - margin)), min(1.0, max(score, centre + margin))


def shares_by_deal(deals: Mapping[str, list[Record]]) -> dict[str, float]:
    return {deal: fmean(map(share_of, records)) for deal, records in deals.items()}


def of_shares(
    records: Sequence[Record], opponents: str, repeats: Set[str] = frozenset()
) -> Results:
    """Return the player's share of the points. A deal is one trial, unless it is in `repeats`."""
    parts = [
        (
            *(game, fmean(shares_by_deal(deals).values()), max(1, len(deals.keys() - repeats))),
            *(len(deals), sum(map(len, deals.values()))),
        )
        for game, deals in by_game(records).items()
    ]
    _, scores, trials, dealt, _ = zip(*parts, strict=True)
    parts.append(("overall", fmean(scores), sum(trials), sum(dealt), len(records)))
    *_, whole = rows = [
        {"game": game, "score": score}
        | dict(zip(("low", "high"), wilson(score, counted), strict=True))
        | {"matches": played, "repeated_pairs": deals - counted}
        for game, score, counted, deals, played in parts
    ]
    solvers = "the solvers of its solo games" * any(not each.opponent for each in records)
    against = " and ".join(filter(None, [opponents, solvers]))
    meaning = f"its share of the points against {against}, averaged over the games"
    score = {"value": whole["score"], "low": whole["low"], "high": whole["high"]}
    return {"scores": rows, "score": score | {"unit": "share", "meaning": meaning}}


def of_positions(records: Sequence[Record]) -> Results:
    games = by_game(records)
    shares = {game: _mean(deals, share_of, lambda _: 1) for game, deals in games.items()}
    by_chance = {
        game: fmean(each.assessment.get("by_chance", 0.5) for (each,) in deals.values())
        for game, deals in games.items()
    }
    meaning = (
        "how good its moves are, from 0% for the worst or an invalid one to 100% for the best, "
        f"averaged over the games. A random legal move scores {fmean(by_chance.values()):.0%}"
    )
    overall = _interval(shares.values())
    rows = [(game, _interval([own]), len(games[game])) for game, own in shares.items()]
    return {
        "score": overall | {"unit": "share", "meaning": meaning},
        "scores": [
            {"game": game, "score": own["value"], "low": own["low"], "high": own["high"]}
            | {"matches": count, "by_chance": by_chance.get(game, fmean(by_chance.values()))}
            for game, own, count in (*rows, ("overall", overall, len(records)))
        ],
    }


def of_play(records: Sequence[Record]) -> Results:
    """Return how the player played, whatever its score: its replies, its regret and its losses."""
    games, replies = by_game(records), sum(each.replies for each in records)
    regrets = {
        game: _mean(deals, lambda r: r.assessment.get("regret", 0), _graded_moves)
        for game, deals in games.items()
        if any(_graded_moves(each) for deal in deals.values() for each in deal)
    }
    return {
        "regret": _interval(regrets.values()) if regrets else None,
        "legal_replies": 1 - sum(each.invalid for each in records) / replies if replies else None,
        "losses": _losses(records),
        "play": [
            {"game": game, "regret": _interval([regrets[game]]) if game in regrets else None}
            | _of_one_game([each for deal in deals.values() for each in deal])
            for game, deals in games.items()
        ],
        "worst_blunders": _worst_blunders(records),
    }


def _graded_moves(record: Record) -> int:
    return int(record.assessment.get("moves", 0))


def _of_one_game(records: list[Record]) -> Results:
    merits = [each.assessment["merits"] for each in records if "merits" in each.assessment]
    return {
        "matches": len(records),
        "replies": sum(each.replies for each in records),
        "invalid": sum(each.invalid for each in records),
        "losses": _losses(records),
        "solo_score": _solo_score(merits) if merits else None,
    }


def _solo_score(merits: list[Mapping[str, float]]) -> Results | None:
    """Return the score from 0 for the random bot to 1 for the solver, on the same deals."""
    gains = [(each["own"] - each["random"], each["solver"] - each["random"]) for each in merits]
    if sum(whole for _, whole in gains) < 1:  # The solver's lead is too small to measure against.
        return None
    return _interval([_ratio(gains)], least=-math.inf, most=math.inf)


def _losses(records: Sequence[Record]) -> dict[str, int]:
    lost = [each for each in records if share_of(each) < 0.5 and (each.replies or each.forfeited)]
    by_format = sum(each.forfeited for each in lost)
    return {"by_format": by_format, "by_play": len(lost) - by_format}


def _worst_blunders(records: Sequence[Record]) -> list[Results]:
    """Return the worst blunders. Each game's worst is chosen before any game's second worst."""
    found = [
        {"game": each.game, "match_id": each.match_id, **each.assessment["worst"]}
        for each in records
        if "worst" in each.assessment
    ]
    found.sort(key=lambda each: -each["regret"])
    so_far = Counter[str]()

    def place_in_its_game(blunder: Results) -> int:
        so_far[blunder["game"]] += 1
        return so_far[blunder["game"]]

    chosen = sorted(found, key=place_in_its_game)[:WORST_BLUNDERS]
    return sorted(chosen, key=lambda each: -each["regret"])


def _mean(
    deals: Mapping[str, list[Record]],
    amount: Callable[[Record], float],
    count: Callable[[Record], float],
) -> tuple[float, float]:
    return _ratio([(sum(map(amount, deal)), sum(map(count, deal))) for deal in deals.values()])


def _ratio(parts: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """Return the ratio of two sums over deals, and its variance.

    A made-up residual of a half keeps a few equal deals from giving an interval of no width.
    """
    whole = sum(count for _, count in parts)
    ratio = sum(amount for amount, _ in parts) / whole
    scatter = sum((amount - ratio * count) ** 2 for amount, count in parts)
    return ratio, (scatter * len(parts) / max(1, len(parts) - 1) + 0.25) / whole**2


def _interval(games: Iterable[tuple[float, float]], least: float = 0, most: float = 1) -> Results:
    """Return the mean of the games' estimates, with its 95% interval."""
    values, variances = zip(*games, strict=True)
    value, margin = fmean(values), Z_95 * math.sqrt(sum(variances)) / len(values)
    return {"value": value, "low": max(least, value - margin), "high": min(most, value + margin)}
