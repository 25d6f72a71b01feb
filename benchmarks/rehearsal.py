"""A competition in MindGames' format, on Postgres and Redis. It exits with 1 if a check fails."""

import argparse
import sys

from tests.harness.rehearsal.run import SETTINGS, Plan, mindgames, rehearse
from tests.harness.standalone import running_site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=Plan.teams, help="at least 24")
    parser.add_argument("--entries", type=int, default=Plan.entries, help="2 to 4 a team")
    parser.add_argument("--deals", choices=["fresh", "mirrored"], default="fresh")
    parser.add_argument("--seed", type=int, default=1, help="for the skills")
    options = parser.parse_args()
    definition = mindgames()
    definition["phases"][-1]["deals"] = options.deals
    with running_site("production", **SETTINGS) as site:
        plan = Plan(definition, options.teams, options.entries, seed=options.seed)
        findings = rehearse(site, plan)
    for name, figure in findings.figures.items():
        print(f"{name}: {figure}")
    print("\n".join(f"FAILED {each}" for each in findings.violations) or "Every check holds.")
    sys.exit(bool(findings.violations))


if __name__ == "__main__":
    main()
