"""The `arena-games` command."""

import argparse
import json
import sys
import traceback
from contextlib import suppress
from typing import Any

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
    parser = argparse.ArgumentParser(
        "arena-games", description="Check your own games, list any game's options, or serve one."
    )
    actions = parser.add_subparsers(dest="action", required=True)
    for action, text in _ACTIONS.items():
        actions.add_parser(action, help=text).add_argument(
            "games", nargs="*", help="ids or families; by default, those of every plug-in"
        )
    actions.choices["rate"].add_argument(
        "--deals", type=int, default=rating_levels.DEALS, help="for each pair of levels that meet"
    )
    actions.choices["rate"].add_argument(
        "--first-seed", type=int, default=0, help="deal from this seed up (default %(default)s)"
    )
    actions.choices["rate"].add_argument(
        "--luck", action="store_true", help="measure too how much luck a suite can take out"
    )
    actions.add_parser("options", help="say which options a game has").add_argument(
        "game", nargs="?", help="an id or a family; by default, just their names for every family"
    )
    _describe_serve(actions.add_parser("serve", help="serve a game to trainers, through OpenEnv"))
    options = parser.parse_args()
    for problem in catalog.problems():
        print(problem, file=sys.stderr)
    if options.action == "serve":
        return _serve(options)
    if options.action == "options":
        return _list_options(options.game)
    try:
        games = _chosen(options.games)
    except catalog.UnknownGameError as error:
        sys.exit(f"arena-games: {_without_site_hint(error)}. Is its package installed?")
    if not games:
        sys.exit("arena-games: no plug-in is loaded. Install one, or name a game.")
    run = {
        "check": _check,
        "record": _record,
        "rate": lambda game: _rate(
            game, max(1, options.deals), max(0, options.first_seed), with_luck=options.luck
        ),
        "show": _show,
    }[options.action]
    sys.exit(not all([*map(run, games)]) or bool(catalog.problems() and not options.games))


def _without_site_hint(error: Exception) -> str:
    """Return the message without its pointer to the site's list of games: there is no site here."""
    return str(error).partition(". /api")[0]


def _list_options(name: str | None) -> None:
    if name is None:
        for game in sorted(catalog.families(), key=lambda game: game.id):
            print(f"{game.id}: {', '.join(each.name for each in game.adjustable) or 'none'}")
        return
    try:
        game = catalog.find(name)
        lines = game.describe_options()
    except (LookupError, ValueError) as error:
        sys.exit(f"arena-games: {_without_site_hint(error)}")
    print(f"{game.id} has {'these options:' if lines else 'no options.'}", *lines, sep="\n  ")


def _describe_serve(serve: argparse.ArgumentParser) -> None:
    add = serve.add_argument
    add("game", help="an id or a family")
    add("--opponent", default="random", help="a bot or a level (default %(default)s)")
    add("--seat", type=int, help="the learner's; by default each deal draws one")
    add("--num-players", type=int, help="by default, the ladder's number")
    add("--rewards", type=_json_object, help='weights, such as {"result": 1, "invalid": 0.5}')
    add("--options", type=_json_object, default={}, help='of make(), such as {"prompt": "chat"}')
    add("--sessions", type=int, default=64, help="the most clients at once (default %(default)s)")
    add("--host", default="127.0.0.1", help="it asks for no password (default %(default)s)")
    add("--port", type=int, default=8001, help="0 takes a free one (default %(default)s)")


def _json_object(text: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(found := json.loads(text), dict):
            return found
    raise argparse.ArgumentTypeError(f"{text!r:.80} is not a JSON object")


def _serve(asked: argparse.Namespace) -> None:
    try:
        from arena_games.adapters import openenv
    except ModuleNotFoundError as error:
        sys.exit(
            f"arena-games: serve needs OpenEnv ({error}). "
            'In a checkout of Arena, run: pip install "./games[openenv]"'
        )
    own = ("opponent", "seat", "num_players", "rewards", "sessions")
    try:
        app = openenv.app(asked.game, **{name: vars(asked)[name] for name in own} | asked.options)
    except (ValueError, TypeError, RuntimeError, catalog.UnknownGameError) as error:
        sys.exit(f"arena-games: {_without_site_hint(error)}")
    try:
        openenv.serve(app, asked.host, asked.port)
    except (OSError, OverflowError) as error:
        sys.exit(f"arena-games: cannot listen on {asked.host}, port {asked.port}: {error}")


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


def _rate(game: Game, deals: int, first_seed: int, *, with_luck: bool) -> bool:
    if why := bots.why_levels_are_off(game) if bots.levels(game) else f"{game.id} has no levels.":
        print(why, file=sys.stderr)
        return False
    if len(ratings.measured(game.id).get("ratings", ())) < len(bots.levels(game)):
        ratings.store(game, rating_levels.measure(game, deals, first_seed))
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
