"""The long fault run. It exits with 1 if anything was lost."""

import argparse
import math
import sys
import traceback
from concurrent.futures import Future, ProcessPoolExecutor

from tests.harness.faults.run import Findings, Plan, fault_run


def report(run: Future[Findings], *, with_logs: bool) -> bool:
    """Print a fault run's findings, and return whether the site's audit is clean."""
    if error := run.exception():
        traceback.print_exception(error)
        return False
    found = run.result()
    if with_logs:
        print(found.logs, file=sys.stderr)
    print(f"{found.faults.total()} faults: {dict(found.faults)}\n{dict(found.counts)}")
    print("\n".join(found.violations) or "The audit is clean.")
    return not found.violations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100, help="at least")
    parser.add_argument("--matches", type=int, default=1000, help="at least")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--logs", action="store_true", help="print the servers' logs")
    parser.add_argument("--sites", type=int, default=1, help="that share the faults, side by side")
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop early after these")
    options = parser.parse_args()
    plans = [
        Plan(
            -(-options.faults // options.sites),
            options.matches // options.sites,
            clients=max(7, 24 // options.sites),
            longest_outage=15,
            seed=options.seed + number,
            most_seconds=600 + 10 * max(options.faults, options.matches),
            long_outages=0.1,
            longest_pause=1,
            longest_thought=0.1 * options.sites,
            stop_after=60 * options.minutes,
            web_processes=1 + (number == 0),
        )
        for number in range(options.sites)
    ]
    with ProcessPoolExecutor(options.sites) as pool:
        runs = [pool.submit(fault_run, plan) for plan in plans]
    are_clean = [report(run, with_logs=options.logs) for run in runs]
    sys.exit(not all(are_clean))


if __name__ == "__main__":
    main()
