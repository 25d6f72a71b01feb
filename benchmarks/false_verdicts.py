"""How often `rank` gives a verdict between equal contestants. It should be at most 5% of runs.

Both play at random. A deterministic one always answers one position in one way, as a model at
temperature 0 does. The schedule, the counting of units and the test are the command's own.
"""

import os
import random

import django

from arena_games import bots, catalog
from arena_games.running_game import RunningGame
from arena_games.steps import Setup, view_for

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from matches.models import Match, Status  # noqa: E402
from tournaments.analysis import verdicts  # noqa: E402
from tournaments.analysis.units import Played, distinct  # noqa: E402
from tournaments.analysis.units import duels as duels_of  # noqa: E402
from tournaments.config.profiles import Profile  # noqa: E402
from tournaments.models import Fixture, RunKind  # noqa: E402
from tournaments.scheduling import schedules  # noqa: E402

RUNS = 300
ROUNDS = 10
NAMES = ("a", "b")


def play(fixture: Fixture, run: int, *, deterministic: bool) -> Played:
    game = catalog.games()[fixture.game]
    running = RunningGame(Setup(game.id, game.rules_version, fixture.seed, game.seats))
    step = running.opening()
    while (seat := step.to_move) is not None:
        view = view_for(seat, step.views)
        if running.moves < fixture.opening_moves:
            reply = bots.reply(game, "random", view, fixture.seed, running.moves)
        else:
            noise = "" if deterministic else fixture.seed
            rng = random.Random(f"{run} {fixture.lineup[seat]} {step.digest} {view} {noise}")
            reply = rng.choice(view["legal"])
        step = running.act(reply)
    fixture.match = Match(digest=step.digest, status=Status.FINISHED)
    return fixture, dict(zip(fixture.lineup, step.rewards or (), strict=True))


def gives_a_verdict(game: str, run: int, *, deterministic: bool, as_before: bool) -> bool:
    """Return whether one simulated run finds a significant difference between equal players.

    `as_before` has no openings and counts every unit, as release 0.1.0 did.
    """
    terms = {"games": game, "rounds": ROUNDS, "seed": run, "openings": not as_before}
    profile = Profile.model_validate(
        terms | {"profiles": [{"name": name, "bot": "random"} for name in NAMES]}
    )
    units: dict[str, list[Played]] = {}
    for fixture in schedules.fixtures(RunKind.RANK, profile):
        units.setdefault(fixture.unit, []).append(play(fixture, run, deterministic=deterministic))
    duels = duels_of(units if as_before else distinct(units))
    return bool(verdicts.analyse(duels, NAMES, 0, 0)["comparisons"][0]["significant"])


def main() -> None:
    for game in ("TicTacToe-v0", "Nim-v0", "KuhnPoker-v0"):
        for deterministic, as_before in ((False, False), (True, False), (True, True)):
            wrong = sum(
                gives_a_verdict(game, run, deterministic=deterministic, as_before=as_before)
                for run in range(RUNS)
            )
            kind = "deterministic" if deterministic else "stochastic"
            print(
                f"{game:13} {kind:13} {'no openings, all units' * as_before:22} {wrong / RUNS:5.1%}"
            )


if __name__ == "__main__":
    main()
