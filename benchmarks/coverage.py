"""How often the 95% Bradley-Terry intervals hold the true rating, on simulated matches."""

import argparse

from tests.harness.interval_coverage import SCENARIOS, coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=500)
    trials = parser.parse_args().trials
    for name, scenario in SCENARIOS.items():
        print(f"{name:22} {coverage(scenario, trials):.1%}")


if __name__ == "__main__":
    main()
