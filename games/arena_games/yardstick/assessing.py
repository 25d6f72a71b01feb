"""What a suite learns from one ended match, beyond who won it. It is plain data, to be stored."""

import itertools
import random
from collections.abc import Collection, Sequence
from statistics import fmean
from typing import Any

from arena_games import bots, catalog, reviews
from arena_games.bots import ratings, solo, sparring
from arena_games.steps import Setup
from arena_games.yardstick import luck, replaying

_ATTEMPTS = 3
"""How many times each level plays a solo game's deal."""

Assessment = dict[str, Any]


def of_match(
    setup: Setup,
    actions: Sequence[str],
    own: Collection[int],
    opponent: str,
    forfeited: bool,
    with_regret: bool = True,
) -> Assessment:
    """Assess the play of the `own` seats. `opponent` names the bot in the other seats, if any.

    `verdicts` has every seat's graded moves. `luck` is in points, and is not yet weighted.
    """
    is_corrected = setup.seats == 2 and ratings.measured(setup.game).get("luck_weight", 0) > 0
    to_grade = actions if with_regret or is_corrected else ()
    found = graded(setup, to_grade, own, opponent, with_luck=is_corrected, with_regret=with_regret)
    return found | (against_the_levels(setup, actions, forfeited) if setup.seats == 1 else {})


def graded(
    setup: Setup,
    actions: Sequence[str],
    own: Collection[int],
    opponent: str,
    *,
    with_luck: bool,
    with_regret: bool,
) -> Assessment:
    verdicts, lucky, rng = [], 0.0, random.Random(f"luck:{setup.seed}:{sorted(own)}")
    for move in replaying.graded_moves(setup, actions, () if with_regret else own):
        if verdict := move.verdict:
            verdicts.append(verdict)
        if with_luck:
            lucky += luck.of_the_dice(move, own, rng)
        if with_luck and opponent and move.position.seat not in own:
            lucky -= luck.of_a_bots_move(move, opponent, rng)
    chosen = [each for each in verdicts if each["seat"] in own and not each["forced"]]
    return {"verdicts": verdicts, "luck": lucky} | _totals(chosen, actions)


def of_position(setup: Setup, actions: Sequence[str], asked_after: int) -> Assessment:
    """Assess the answer to a position. An invalid one, or none, counts as the worst move.

    Its `share` runs from 0 for the worst move to 1 for the best.
    """
    running = replaying.opened(setup, actions[:asked_after])
    position, answer = running.position(), "".join(actions[asked_after:])
    values = dict(reviews.values(position, position.legal))
    worst, best = min(values.values()), max(values.values())
    spread = best - worst
    found: Assessment = {"by_chance": (fmean(values.values()) - worst) / spread if spread else 1}
    if not answer or running.with_other_luck(0).apply(answer)[1] is not None:
        return found | {"verdicts": [], "share": 0, "moves": 1, "regret": spread / 2}
    if answer not in values:  # It is valid, but written otherwise than any listed move.
        played = reviews.values(position, [answer]).get(answer, worst)
        values[answer] = min(best, max(worst, played))
    where = {"move": asked_after + 1, "seat": position.seat}
    verdicts = [where | reviews.verdict(position, answer, values)]
    share = (values[answer] - worst) / spread if spread else 1
    return found | {"verdicts": verdicts, "share": share} | _totals(verdicts, actions)


def _totals(verdicts: list[dict[str, Any]], actions: Sequence[str]) -> Assessment:
    found: Assessment = {"moves": len(verdicts), "regret": sum(v["lost"] for v in verdicts) / 2}
    blunders = (each for each in verdicts if each["blunder"])
    if worst := max(blunders, key=lambda each: each["lost"], default=None):
        moves = {"move": worst["move"], "played": actions[worst["move"] - 1], "best": worst["best"]}
        found["worst"] = moves | {"regret": worst["lost"] / 2}
    return found


def against_the_levels(setup: Setup, actions: Sequence[str], forfeited: bool) -> Assessment:
    """Compare a solo attempt with the levels' attempts at the same deal.

    A forfeit loses to every level, as in any other game.
    """
    game, running = catalog.games()[setup.game], replaying.opened(setup)
    valid = sum(running.apply(action)[1] is None for action in actions)
    own = solo.Attempt((running.rewards or [0])[0], valid)
    seeds = itertools.count(setup.seed + 1)
    attempts = {
        level: [sparring.attempt(setup, level, next(seeds)) for _ in range(_ATTEMPTS)]
        for level in bots.levels(game)
        if level in bots.policies(game)
    }
    usual_moves = fmean(each.moves for each in attempts["level-5"])
    compared = {"own": [own], "random": attempts["level-0"], "solver": attempts["level-5"]}
    return {
        "points": {
            level: 0 if forfeited else fmean(solo.points(game, own, each) for each in theirs)
            for level, theirs in attempts.items()
        },
        "merits": {
            who: fmean(solo.merit(game, each, usual_moves) for each in theirs)
            for who, theirs in compared.items()
        },
    }
