"""A run against a 1 s endpoint with 50 matches at once, beside the time its calls alone need."""

import os
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml

from tests.harness.endpoint import Endpoint, completion
from tests.harness.lab import is_trial
from tests.harness.site import ARENA

AT_ONCE = 50
TURNS = 60
CALL_SECONDS = 1.0


def main() -> None:
    with closing(Endpoint()) as endpoint, tempfile.TemporaryDirectory() as folder:
        turns_at: list[float] = []

        def slow(request: Any) -> Any:
            turns_at.extend([] if is_trial(request) else [time.perf_counter()])
            time.sleep(CALL_SECONDS)
            return completion("[wait]")

        endpoint.answer = slow
        rivals = [{"name": name, "model": name, "base_url": endpoint.url} for name in "ab"]
        profile = {"turns": TURNS, "rounds": AT_ONCE // 2, "scenarios": ["balanced"]}
        content = yaml.safe_dump(profile | {"concurrency": AT_ONCE, "profiles": rivals})
        Path(folder, "run.yaml").write_text(content)
        started = time.perf_counter()
        environment = os.environ | {"ARENA_DATA_DIR": folder}
        subprocess.run(
            [*ARENA, "rank", "run.yaml", "--yes"],
            cwd=folder,
            env=environment,
            check=True,
            capture_output=True,
        )
        took, ideal = time.perf_counter() - started, TURNS * CALL_SECONDS
    print(f"The whole command: {took:.1f} s, {took / ideal:.2f} times the ideal {ideal:.0f} s.")
    before, playing = min(turns_at) - started, max(turns_at) + CALL_SECONDS - min(turns_at)
    print(f"Starting, a new database and the trial: {before:.1f} s.")
    print(f"The turns: {playing:.1f} s, {playing / ideal:.2f} times the ideal.")
    print(f"The report and the log: {took - before - playing:.1f} s.")


if __name__ == "__main__":
    main()
