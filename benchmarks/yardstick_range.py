"""Whether the default suite orders the weakest players and the strongest, and how long it takes."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import chess
import chess.engine
import openai

from arena_games import Reply
from arena_games.environment import Environment
from arena_games.policies import Turn
from arena_games.yardstick import playing
from arena_games.yardstick.playing import Player
from arena_games.yardstick.suites import DEFAULT, STANDARD, Suite
from benchmarks import flawed_players as players

STOCKFISHES = {"1400": 1400, "1900": 1900, "2400": 2400, "full strength": None}
WEAKENED_NODES, FULL_NODES = 10_000, 100_000
TOKEN_LIMIT = 64
WEAKEST = {
    "silent": players.silent(1),
    "silent a third of the time": players.silent(1 / 3),
    "the random bot": players.bot("random"),
    "one move ahead": players.one_move_ahead,
}
AGENT = """
import random

class Quick:
    def act(self, turn):
        return random.choice(turn.legal_moves) if turn.legal_moves else "Hello."
"""


def show(name: str, suite: Suite, player: Player, seed: int) -> None:
    records = playing.play(suite, player, seed, with_regret=False)
    score, calls = playing.results(suite, records)["score"], sum(r.replies for r in records)
    figures = (score["value"], score["low"], score["high"], len(records), calls)
    print(f"| {name} | {' | '.join(map(str, figures))} |", flush=True)


def stockfishes(matches: int, seed: int) -> None:
    suite = replace(STANDARD[DEFAULT], games=["Chess-v0"], size=matches // 2).as_installed()
    program = shutil.which("stockfish") or "/usr/games/stockfish"
    for name, elo in STOCKFISHES.items():
        with chess.engine.SimpleEngine.popen_uci(program) as engine:
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": elo} if elo else {})
            show(f"Stockfish at {name}", suite, _stockfish(engine, elo), seed)


def _stockfish(engine: chess.engine.SimpleEngine, elo: int | None) -> Player:
    limit = chess.engine.Limit(nodes=WEAKENED_NODES if elo else FULL_NODES)

    def replies(envs: Sequence[Environment]) -> list[str]:
        boards = [chess.Board() for _ in envs]
        for board, env in zip(boards, envs, strict=True):
            for action in env.actions:
                board.push_uci(action[1:-1])
        return [f"[{engine.play(board, limit).move}]" for board in boards]

    return replies


def served_model(base_url: str, size: int, seed: int) -> None:
    """Ask the model on this machine's server about positions, at temperature 0."""
    client = openai.OpenAI(base_url=base_url, api_key="none", timeout=600)

    def answer(turn: Turn) -> str:
        messages: Any = turn.messages
        (choice,) = client.chat.completions.create(
            model="model", messages=messages, temperature=0, max_tokens=TOKEN_LIMIT
        ).choices
        return Reply(choice.message.content or "", cut_off=choice.finish_reason == "length")

    found = playing.evaluate(lambda turns: [*map(answer, turns)], "positions", size=size, seed=seed)
    print(json.dumps({key: found[key] for key in ("score", "legal_replies", "regret")}, indent=1))


def whole_command() -> None:
    """Time `arena evaluate` for an agent that answers at once, from an empty data folder."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "quick.py").write_text(AGENT)
        command = [
            "env",
            f"ARENA_DATA_DIR={folder}/data",
            str(Path(sys.executable).parent / "arena"),
        ]
        command += ["evaluate", "--agent", "quick:Quick", "--json"]
        started = time.monotonic()
        said = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    minutes, report = (time.monotonic() - started) / 60, json.loads(said.stdout)
    calls = sum(row["replies"] for row in report["play"])
    print(f"{said.stderr.splitlines()[0]}\nIt made {calls:,} calls in {minutes:.1f} minutes.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["strongest", "weakest", "model", "time"])
    parser.add_argument("--matches", type=int, default=60, help="for each Stockfish")
    parser.add_argument("--base-url", default="http://127.0.0.1:8081/v1", help="of the model")
    parser.add_argument("--positions", type=int, default=6, help="of each game, for the model")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.part == "time":
        whole_command()
        return
    if options.part == "model":
        served_model(options.base_url, options.positions, options.seed)
        return
    print("| Player | Rating | Low | High | Matches | Calls |\n|---|---|---|---|---|---|")
    if options.part == "strongest":
        stockfishes(options.matches, options.seed)
    for name, choose in WEAKEST.items() if options.part == "weakest" else ():
        show(name, STANDARD[DEFAULT].as_installed(), players.as_player(choose, name), options.seed)


if __name__ == "__main__":
    main()
