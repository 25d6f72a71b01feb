"""Peak memory of the exports at two sizes ten times apart. Needs Linux's /proc.

python -m benchmarks.export_memory [--backend production] [--matches 1000]
"""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import requests

from tests.harness.standalone import running_site

FILES = {"results": "results.csv", "transcripts": "transcripts.jsonl"}
SMALL, LARGE = "?until=2026-01-01", ""
STALL_SECONDS = 3

FILL = """
from tests.harness.archive import fill
fill({small}, "2026-01-01T12:00Z")
fill({small} * 9, "2026-01-02T12:00Z")
"""


def command_peak(site: Any, what: str, query: str) -> float:
    command = [sys.executable, "-m", "arena_site", "export", what]
    command += [query.replace("?", "--")] if query else []
    process = subprocess.Popen(command, env=site.env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


def site_peak(site: Any, what: str, query: str) -> tuple[float, float]:
    """Return the server's peak memory and the download's size, in MiB.

    The reader of transcripts stalls at first.
    """
    process = Path(f"/proc/{site.web.popen.pid}")
    (process / "clear_refs").write_text("5")  # Resets the peak.
    with requests.get(f"{site.url}/api/v1/export/{FILES[what]}{query}", stream=True) as answer:
        answer.raise_for_status()
        time.sleep(STALL_SECONDS if what == "transcripts" else 0)
        size = sum(map(len, answer.iter_content(2**16)))
    (peak,) = re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())
    return int(peak) / 1024, size / 2**20


def report(label: str, small: float, large: float) -> None:
    print(f"{label:<44} {small:6.1f} MiB {large:6.1f} MiB   ratio {large / small:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=["embedded", "production"], default="embedded")
    parser.add_argument("--matches", type=int, default=1000, help="in the smaller export")
    options = parser.parse_args()
    with running_site(options.backend) as site:
        site.run("shell", "-c", FILL.format(small=options.matches))
        print(f"Peak RSS at {options.matches:,} and {options.matches * 10:,} matches")
        for what in FILES:
            report(f"arena export {what}", *(command_peak(site, what, q) for q in (SMALL, LARGE)))
            (small, _), (large, size) = (site_peak(site, what, q) for q in (SMALL, LARGE))
            report(f"GET {FILES[what]} (up to {size:.0f} MiB)", small, large)


if __name__ == "__main__":
    main()
