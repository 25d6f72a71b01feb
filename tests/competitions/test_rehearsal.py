import pytest

from tests.harness.rehearsal.run import SETTINGS, Plan, mindgames, rehearse


@pytest.mark.timeout(600)
def test_a_small_competition_survives_its_servers_being_killed_in_the_final(new_site):
    track = {"name": "Two games", "games": ["ColonelBlotto-v0", "ThreePlayerIPD-v0"]}
    definition = mindgames() | {"tracks": [track | {"min_matches": 1}], "divisions": ["Open"]}
    definition["phases"][1] |= {"top": 3, "matches": 3, "deals": "mirrored"}
    site = new_site("production", **SETTINGS)

    findings = rehearse(site, Plan(definition, 4, 8, each_other_client=1, most_seconds=80))

    assert findings.violations == []
    assert findings.figures["final: matches"]["finished"] == 6 + 3
    assert "Traceback" not in site.logs()
