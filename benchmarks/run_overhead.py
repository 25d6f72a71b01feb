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
from tests.harness.site import ARENA

AT_ONCE = 50
TURNS = 60
CALL_SECONDS = 1.0


def slow(request: Any) -> Any:
    time.sleep(CALL_SECONDS)
    return completion("[wait]")


def main() -> None:
    with closing(Endpoint()) as endpoint, tempfile.TemporaryDirectory() as folder:
        endpoint.answer = slow
        variants = [{"name": name, "model": name, "base_url": endpoint.url} for name in "ab"]
        profile = {"turns": TURNS, "rounds": AT_ONCE // 2, "scenarios": ["balanced"]}
        content = yaml.safe_dump(profile | {"concurrency": AT_ONCE, "profiles": variants})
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


if __name__ == "__main__":
    main()
