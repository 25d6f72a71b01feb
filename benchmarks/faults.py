"""The long fault run. It exits with 1 if anything was lost."""

import argparse
import sys

from tests.harness.faults.run import Plan, fault_run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100, help="at least")
    parser.add_argument("--matches", type=int, default=1000, help="at least")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--logs", action="store_true", help="print the servers' logs")
    options = parser.parse_args()
    findings = fault_run(
        Plan(
            options.faults,
            options.matches,
            clients=24,
            longest_outage=15,
            seed=options.seed,
            most_seconds=3600,
        )
    )
    if options.logs:
        print(findings.logs, file=sys.stderr)
    print(f"{findings.faults.total()} faults: {dict(findings.faults)}\n{dict(findings.counts)}")
    print("\n".join(findings.violations) or "The audit is clean.")
    sys.exit(bool(findings.violations))


if __name__ == "__main__":
    main()
