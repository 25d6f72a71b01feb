"""Who sits where in team and social games."""

from collections import Counter

import pytest

from tests.harness.tables import table_after
from tournaments.config.profiles import HOUSE_FILLER, Profile, ProfileError
from tournaments.scheduling import schedules

AGENTS = [{"name": name, "agent": f"mine:{name}"} for name in "ab"]


def fixtures(game, kind="rank", **terms):
    profile = Profile.model_validate({"games": [game], "rounds": 2, "profiles": AGENTS, **terms})
    return schedules.fixtures(kind, profile)


def rules_of(fixture):
    return table_after(fixture.game, seed=fixture.seed)[0].rules


@pytest.mark.parametrize("game", ["Codenames", "SecretMafia", "Taboo"])
@pytest.mark.parametrize("kind", ["rank", "evaluate"])
def test_rivals_are_whole_teams_and_take_each_role_as_often(game, kind):
    roles = {"a": Counter(), "b": Counter()}
    for fixture in fixtures(game, kind):
        rules = rules_of(fixture)
        assert (
            len(set(zip(fixture.lineup, rules.teams(), strict=True))) == len({*fixture.lineup}) == 2
        )
        for name, role in zip(fixture.lineup, rules.roles(), strict=True):
            roles[name][role] += 1

    assert roles["a"] == roles["b"]


def test_mixed_with_frozen_models_each_variant_gets_the_same_table():
    frozen = [{"name": name, "agent": "mine:old"} for name in "xy"]
    lineups = [
        each.lineup for each in fixtures("SecretMafia", lineup="mixed", fillers=frozen, rounds=1)
    ]

    assert len(lineups) == 12
    for name in "ab":
        own = [each for each in lineups if name in each]
        assert own == [[name if n == seat else "xy"[n % 2] for n in range(6)] for seat in range(6)]


def test_a_social_game_is_filled_with_the_bot_that_talks():
    assert {name for each in fixtures("ThreePlayerIPD") for name in each.lineup} == {
        "a",
        "b",
        HOUSE_FILLER,
    }
    assert fixtures("Codenames", "race")[0].lineup[1:3] in (
        ["a", HOUSE_FILLER],
        ["b", HOUSE_FILLER],
    )


def test_a_game_with_no_bot_asks_for_fillers():
    with pytest.raises(ProfileError, match="Name a model under fillers"):
        fixtures("Chess-v0-blind", "race")
