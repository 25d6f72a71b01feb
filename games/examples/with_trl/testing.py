"""The test that each stage of `train.py` takes: the site's `positions` suite, on the same deals."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import arena_games
from arena_games.policies import Policy, Turn
from arena_games.yardstick.scoring import wilson

HERE = Path(__file__).resolve().parent
TEMPLATE, SYSTEM_PROMPT = HERE / "template.txt", "Play"
SEED = 1
SITE_SETTING = re.compile("ARENA_|DATABASE_URL|REDIS_URL")


class Test:
    """The test positions and each stage's results. `prompt in test` is true for a test position.

    Games without chance repeat positions across seeds, so training must leave these out.
    """

    def __init__(self, folder: Path, sizes: dict[str, int], style: dict[str, Any]) -> None:
        self._folder, self._sizes = folder, sizes
        self._turns: dict[str, Turn] = {}
        self._reports: dict[tuple[str, str], dict[str, Any]] = {}
        folder.mkdir(parents=True)
        for game, size in sizes.items():
            known = len(self)
            arena_games.evaluate(
                self._note, "positions", games=[game], size=size, seed=SEED, **style
            )
            print(f"{game}: the test has {size} positions, {len(self) - known} of them different.")

    def __contains__(self, prompt: str) -> bool:
        # After a refused reply, a prompt has the same position with the reason below it.
        return prompt in self._turns or prompt.rpartition("\n")[0] in self._turns

    def __len__(self) -> int:
        return len(self._turns)

    def take(self, stage: str, policy: Policy | None = None) -> None:
        """Have `arena evaluate` score a policy's replies, or with None a random legal move."""
        print(f"Testing: {stage}", flush=True)
        agent = ["--agent", "players:RandomMove"]
        if policy:
            replies = dict(zip(self._turns, policy(list(self._turns.values())), strict=True))
            (self._folder / f"{stage}.json").write_text(json.dumps(replies, indent=1))
            agent = ["--agent", f"players:{stage}"]
        for game, size in self._sizes.items():
            printed = self._arena(
                *("evaluate", "--suite", "positions", "--games", game, "--size", size),
                *("--seed", SEED, "--template", TEMPLATE, "--system-prompt", SYSTEM_PROMPT),
                *(*agent, "--yes", "--json"),
            )
            self._reports[game, stage] = json.loads(printed)

    def print_results(self) -> None:
        for game, size in self._sizes.items():
            print(f"\n{game:14}{'Legal replies':24}{'Regret':24}Score")
            for (its_game, stage), report in self._reports.items():
                if its_game == game:
                    low, high = wilson(report["legal_replies"], size)
                    legal = {"value": report["legal_replies"], "low": low, "high": high}
                    figures = (legal, report["regret"], report["score"])
                    cells = ("{value:.0%} ({low:.0%} to {high:.0%})".format(**f) for f in figures)
                    print(f"{stage:14}" + "".join(f"{cell:24}" for cell in cells).rstrip())

    def compare(self, game: str, after: str, before: str) -> None:
        runs = [self._reports[game, stage]["run"] for stage in (after, before)]
        print(f"\n{after} against {before}: arena compare", *runs)
        print(self._arena("compare", *runs), end="")

    def _note(self, turns: list[Turn]) -> list[str]:
        self._turns |= {turn.prompt: turn for turn in turns}
        return [""] * len(turns)

    def _arena(self, *arguments: object) -> str:
        """Run the checkout's `arena` on a site in the test's folder, and return what it prints."""
        env = {name: value for name, value in os.environ.items() if not SITE_SETTING.match(name)}
        env |= {"ARENA_DATA_DIR": "site", "PYTHONPATH": str(HERE)}
        command = [sys.executable, HERE.parents[2] / "arena", *arguments]
        done = subprocess.run(
            list(map(str, command)), cwd=self._folder, env=env, stdout=subprocess.PIPE, text=True
        )
        if done.returncode:
            sys.exit(f"arena {arguments[0]} failed. The cause is above.")
        return done.stdout
