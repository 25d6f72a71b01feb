import psycopg
import pytest

from tests.harness.clients import Model, together
from tests.harness.faults.injection import KINDS
from tests.harness.faults.run import Plan, fault_run
from tests.harness.services import eventually


@pytest.mark.timeout(600)
def test_nothing_is_lost_to_one_fault_of_each_kind(production_programs):
    findings = fault_run(
        Plan(len(KINDS), matches=20, clients=7, longest_outage=3, seed=1, most_seconds=400)
    )

    assert findings.violations == [], findings.logs
    assert set(findings.faults) == set(KINDS)
    for covered in ("across processes", "remote seats", "hosted seats", "bot seats"):
        assert findings.counts[covered], covered


def test_two_processes_pair_sweep_and_rate_at_once(new_site):
    first = new_site("production", workers=0, ARENA_TURN_SECONDS=4)
    shared = {name: first.env[name] for name in ("DATABASE_URL", "REDIS_URL", "ARENA_TURN_SECONDS")}
    sites = [first, new_site(workers=0, **shared)]
    rivals = [Model(first), Model(first)]

    def queue_and_hang_up(rival, site):
        """Either process may then time the seat out. Every match changes the same two ratings."""
        model = Model(site, rival.name, rival.token).queue("Nim").wait_for_match().sit()
        model.game.close()
        return model.match_id

    found = together(
        *[lambda r=r, s=s: queue_and_hang_up(r, s) for r in rivals for s in sites for _ in range(8)]
    )

    assert sorted(found) == sorted([*set(found)] * 2)
    eventually(lambda: all(first.match(match)["status"] == "finished" for match in set(found)))
    assert [entry["games"] for entry in first.standings("Nim-v0").values()] == [16, 16]
    with psycopg.connect(shared["DATABASE_URL"]) as database:
        assert database.execute("SELECT count(*) FROM matches_match").fetchone() == (16,)
    assert "that changed: 0." in first.run("rerate").stdout
    assert not any("Traceback" in site.logs() for site in sites)
