"""`arena rate` beside LMArena's arena-rank: whole commands, with intervals, on the same file."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

PLAYERS = 200
THEIRS = """
import json, math, sys
import pandas
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.utils.data_utils import PairDataset
path = sys.argv[1]
frame = pandas.read_csv(path) if path.endswith("csv") else pandas.read_json(path, lines=True)
data = PairDataset.from_pandas(frame)
fit = BradleyTerry(n_competitors=len(data.competitors)).compute_ratings_and_cis(data)
columns = [((fit[key] - 1000) * math.log(10) / 400).tolist() for key in ("ratings", "rating_upper")]
rows = [dict(name=n, rating=r, high=h) for n, r, h in zip(fit["competitors"], *columns)]
print(json.dumps({"ratings": rows}))
"""


def write_results(path: Path, results: int) -> None:
    rng = np.random.default_rng(0)
    truth, first = rng.normal(size=PLAYERS), rng.integers(PLAYERS, size=results)
    second = (first + rng.integers(1, PLAYERS, size=results)) % PLAYERS
    won = rng.random(results) < 1 / (1 + np.exp(truth[second] - truth[first]))
    winner = np.where(rng.random(results) < 0.1, "tie", np.where(won, "model_a", "model_b"))
    header, row = "model_a,model_b,winner\n", "model-%d,model-%d,%s\n"
    if path.suffix == ".jsonl":
        header, row = "", '{"model_a": "model-%d", "model_b": "model-%d", "winner": "%s"}\n'
    rows = zip(first.tolist(), second.tolist(), winner.tolist(), strict=True)
    path.write_text(header + "".join(row % cells for cells in rows))


def run(command: list[str]) -> tuple[float, Any]:
    """Run a rating command, and return its seconds and the centred ratings and margins by name."""
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    seconds = time.perf_counter() - start
    rows = sorted(json.loads(output)["ratings"], key=lambda row: row["name"])
    rating, high = np.array([(row["rating"], row["high"]) for row in rows]).T
    return seconds, np.array([rating - rating.mean(), high - rating])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has arena-rank")
    parser.add_argument("--results", type=int, default=1_000_000)
    parser.add_argument("--format", choices=["csv", "jsonl"], default="csv")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"results.{options.format}")
        write_results(path, options.results)
        ours = [sys.executable, "-m", "arena_site", "rate", str(path), "--json"]
        theirs = [options.python, "-c", THEIRS, str(path)]
        rounds = [(run(ours), run(theirs)) for _ in range(options.rounds)]
    we, they = (median(pair[side][0] for pair in rounds) for side in (0, 1))
    rating, margin = np.abs(rounds[0][0][1] - rounds[0][1][1]).max(axis=1)
    print(f"arena rate {we:.2f} s, arena-rank {they:.2f} s: {they / we:.1f} times as fast")
    print(f"Largest differences, in natural-log units: rating {rating:.4f}, margin {margin:.4f}")


if __name__ == "__main__":
    main()
