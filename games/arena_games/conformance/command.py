"""The `arena-games` command."""

import argparse
import json
import sys
import traceback

from arena_games import bots, catalog
from arena_games.bots import rating_levels, ratings
from arena_games.conformance import pictures, playthroughs
from arena_games.conformance.checks import CHECKS, NonconformanceError
from arena_games.game import Game
from arena_games.yardstick import calibrating

_ACTIONS = {
    "check": "run every check on the games",
    "record": "record the playthroughs that are missing or of an older rules version, and pictures",
    "rate": "measure the ratings of the levels that have none, and store them with the game",
    "show": "print the recorded playthroughs",
}


def main() -> None:
    parser = argparse.ArgumentParser("arena-games", description="Tools for the authors of games.")
    actions = parser.add_subparsers(dest="action", required=True)
    for action, text in _ACTIONS.items():
        actions.add_parser(action, help=text).add_argument(
            "games", nargs="*", help="ids or families; by default, those of every plug-in"
        )
    actions.choices["rate"].add_argument(
        "--deals", type=int, default=rating_levels.DEALS, help="for each pair of levels that meet"
    )
    actions.choices["rate"].add_argument(
        "--luck", action="store_true", help="measure too how much luck a suite can take out"
    )
    options = parser.parse_args()
    for problem in catalog.problems():
        print(problem, file=sys.stderr)
    try:
        games = _chosen(options.games)
    except catalog.UnknownGameError as error:
        sys.exit(f"arena-games: {str(error).partition('. /api')[0]}. Is its package installed?")
    if not games:
        sys.exit("arena-games: no plug-in is loaded. Install one, or name a game.")
    run = {
        "check": _check,
        "record": _record,
        "rate": lambda game: _rate(game, max(1, options.deals), with_luck=options.luck),
        "show": _show,
    }[options.action]
    sys.exit(not all([*map(run, games)]) or bool(catalog.problems() and not options.games))


def _chosen(names: list[str]) -> list[Game]:
    every = catalog.games().values()
    if not names:
        return [game for game in every if game not in catalog.OURS]
    return [
        game
        for name in names
        for game in [each for each in every if each.family == name] or catalog.resolve([name])
    ]


def _check(game: Game) -> bool:
    failed = 0
    for check in CHECKS:
        try:
            check(game)
        except Exception as error:
            failed += 1
            why = error if isinstance(error, NonconformanceError) else traceback.format_exc(-3)
            print(f"{game.id} fails: {check.__name__.replace('_', ' ')}.\n  {why}")
    print(f"{game.id} passes {len(CHECKS) - failed} of {len(CHECKS)} checks.")
    return not failed


def _record(game: Game) -> bool:
    print(f"{'Recorded' if playthroughs.record(game) else 'Kept'} {playthroughs.path_of(game)}")
    if game in catalog.families():
        pictures.record(game)
    return True


def _rate(game: Game, deals: int, *, with_luck: bool) -> bool:
    if why := bots.why_levels_are_off(game) if bots.levels(game) else f"{game.id} has no levels.":
        print(why, file=sys.stderr)
        return False
    if len(ratings.measured(game.id).get("ratings", ())) < len(bots.levels(game)):
        ratings.store(game, rating_levels.measure(game, deals))
    if with_luck:
        ratings.store(game, calibrating.measure(game, deals))
    rated = ratings.measured(game.id)["ratings"].values()
    print(f"The levels of {game.id} are rated {', '.join(map(str, rated))}.")
    return True


def _show(game: Game) -> bool:
    if not playthroughs.path_of(game).exists():
        print(f"{game.id} has no recording. Run `arena-games record`.", file=sys.stderr)
        return False
    for setup, steps in playthroughs.recorded(game):
        print(setup, *(json.dumps(vars(step)) for step in steps), sep="\n")
    return True
