"""The one score of a suite, and each game's part in it."""

import math
from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from arena_games.bots import ratings
from leaderboard.maths.skill import Z_95
from tournaments.analysis import levels
from tournaments.analysis.units import Played, Units, at_best, count_unfinished, distinct, duels
from tournaments.config.profiles import Profile


def of_suite(units: Units, profile: Profile, *, rated: bool) -> dict[str, Any]:
    """Return a suite's scores. `rated` says that its opponents are levels with known ratings.

    Matches with no result count as lost. Each interval then reaches as high as if they had been
    won, and the score's `at_most` is the value that it would then have.
    """
    found = _scored(units, profile, rated=rated)
    if count_unfinished(units):
        best = _scored(at_best(units, profile.names[0]), profile, rated=rated)
        found["score"] |= {"high": best["score"]["high"], "at_most": best["score"]["value"]}
        for key in ("scores", "game_ratings"):
            for row, at_most in zip(found.get(key, ()), best.get(key, ()), strict=True):
                row["high"] = at_most["high"]
    return found


def _scored(units: Units, profile: Profile, *, rated: bool) -> dict[str, Any]:
    shares = _shares(units, profile.names[0])
    if not shares:
        return {"scores": [], "score": None}
    if rated:
        return {"scores": shares} | _rating(deals_by_game(units, profile), profile)
    met = {name for played in units.values() for _, rewards in played for name in rewards}
    opponents = ", ".join(name for name in profile.names[1:] if name in met)
    meaning = f"its share of the points against {opponents}, averaged over the games"
    *_, whole = shares
    score = {"value": whole["score"], "low": whole["low"], "high": whole["high"]}
    return {"scores": shares, "score": score | {"unit": "share", "meaning": meaning}}


def deals_by_game(units: Units, profile: Profile) -> dict[str, levels.Evidence]:
    policies = {each.name: str(each.bot) for each in profile.profiles[1:]}
    found: dict[str, levels.Evidence] = {}
    for unit, played in units.items():
        fixture, rewards = played[0]
        rated = ratings.of_levels(fixture.game)
        (opponent,) = rewards.keys() & policies.keys()
        score = share_of(unit, played, profile.names[0])
        evidence = found.setdefault(fixture.game, levels.Evidence(rated["reference"]))
        evidence.deals.append(levels.DealResult(rated[policies[opponent]], score, len(played)))
    return found


def wilson(score: float, trials: int) -> tuple[float, float]:
    """Wilson (1927). Scores between 0 and 1, such as draws, only make it more cautious."""
    spread = Z_95**2 / trials
    centre = (score + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * score * (1 - score) + spread**2 / 4) / (1 + spread)
    return max(0.0, min(score, centre - margin)), min(1.0, max(score, centre + margin))


def _rating(games: dict[str, levels.Evidence], profile: Profile) -> dict[str, Any]:
    def interval(rating: float, margin: float) -> dict[str, float]:
        return {
            "value": round(rating),
            "low": round(rating - margin),
            "high": round(rating + margin),
        }

    best = fmean(each.best for each in games.values())
    meaning = (
        "its lead over the random bot in Elo points, averaged over the games. "
        f"The reference bot's is {best:.0f}"
    )
    if profile.precision and not levels.is_precise(games, profile.precision):
        meaning += f". The wanted precision of {profile.precision:g} has not been reached"
    by_game = [
        {"game": game, **interval(*levels.overall({game: each})), "reference": each.best}
        for game, each in sorted(games.items())
    ]
    score = interval(*levels.overall(games)) | {"unit": "elo", "meaning": meaning}
    return {"score": score, "game_ratings": by_game}


def share_of(unit: str, played: list[Played], name: str) -> float:
    return fmean(d.score if d.first == name else 1 - d.score for d in duels({unit: played}))


def _shares(units: Units, name: str) -> list[dict[str, Any]]:
    """A trial is a unit that repeats no other."""
    by_game, matches = defaultdict(list), Counter[str]()
    for unit, played in units.items():
        by_game[played[0][0].game].append(share_of(unit, played, name))
        matches[played[0][0].game] += len(played)
    trials = Counter(played[0][0].game for played in distinct(units).values())
    parts = [
        (game, fmean(shares), trials[game], len(shares), matches[game])
        for game, shares in sorted(by_game.items())
    ]
    if parts:
        overall = fmean(part[1] for part in parts)
        parts.append(("overall", overall, trials.total(), len(units), matches.total()))
    return [
        {"game": game, "score": score}
        | dict(zip(("low", "high"), wilson(score, counted), strict=True))
        | {"matches": played, "repeated_pairs": deals - counted}
        for game, score, counted, deals, played in parts
    ]
