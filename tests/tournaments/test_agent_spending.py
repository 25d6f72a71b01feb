"""Under a cap, a Python agent spends only what has been reserved for it."""

import pytest

AGENTS = """
import time

def spend(turn, usd):
    time.sleep(0.02)
    with open("bill", "a") as file:
        print(usd, file=file)
    turn.report_cost(usd)

class Unbounded:
    def act(self, turn):
        spend(turn, 0.25)
        return turn.legal_moves[0]

class Reserving:
    def act(self, turn):
        for usd in [0.01] if turn.match_id < 12 else [0.1, 0.1, 5]:
            try:
                turn.reserve(usd)
            except BaseException:
                pass
            spend(turn, usd)
        return turn.legal_moves[0]
"""


@pytest.fixture
def evaluate(lab):
    (lab.folder / "mine.py").write_text(AGENTS)
    (lab.folder / "bill").touch()

    def run(agent, *flags):
        suite = ["--suite", "quick", "--budget-usd", "1", "--json"]
        report = lab.run("evaluate", "--agent", f"mine:{agent}", *suite, *flags, code=1)
        return report, sum(map(float, (lab.folder / "bill").read_text().split()))

    return run


def test_a_reservation_that_does_not_fit_stops_the_agent_before_it_spends(evaluate):
    report, billed = evaluate("Reserving")

    assert 0.1 < billed == pytest.approx(report["cost"])
    assert billed <= 1 + 1e-9
    assert report["problems"] == ["The budget cannot cover another call."]
    assert report["crashes"] == []


def test_an_agent_that_does_not_reserve_needs_a_stated_most_and_is_held_to_it(lab, evaluate):
    assert evaluate("Unbounded") == ("", 0)
    assert "nothing bounds what mine:Unbounded spends" in lab.said

    report, billed = evaluate("Unbounded", "--max-turn-usd", "0.3")
    assert report["cost"] == billed == 0.75

    report, _ = evaluate("Unbounded", "--max-turn-usd", "0")
    assert report["cost"] == 0.25
    assert "It spent $0.2500 with $0.0000 reserved" in report["problems"][0]
