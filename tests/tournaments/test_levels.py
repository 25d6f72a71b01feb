"""The suites that `arena evaluate` is given."""

import pytest

from tournaments.config import suites
from tournaments.config.profiles import ProfileError


@pytest.mark.parametrize("name", suites.NAMES)
def test_a_built_in_suite_is_rated_if_it_has_matches_against_several_levels(name):
    suite = suites.find(name)
    assert suite.is_rated != (name in ("arena-eval-1", "arena-eval-2", "positions"))
    assert suite.profile({"name": "mine", "agent": "mine:play"}, 1).rounds == suite.size


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("size: 3", "games: this key is required"),
        ("games: [Chses]", "Did you mean Chess-v0"),
        ("games: [Nim]\nopponents:\n  - {name: a, bot: level-99}", "line 3: opponents"),
        ("games: [Nim]\nmodel: m", "It belongs in a contestant, under opponents"),
        ("games: [Nim]\nopponents: [{name: a, agent: my.py:f}]", "must be module:name"),
        ("games: [Nim]\nopponents: [{name: a, agent: 'm:f', model: x}]", "Remove agent, or model"),
        ("games: [Nim]\nopponents: [{name: a, bot: level-9}]", "Nim-v0 lacks the bots"),
        ("games: [Taboo, Wordle]\nkind: positions", "Taboo-v0 and Wordle-v0 lack graded positions"),
        ("games: [Nim-v0-large]\nkind: every-level", "lacks the rated levels"),
        ("games: [Nim]\nkind: adaptiv", "Choose from in-turn, every-level, positions"),
        ("games: [Nim]\ndeals_a_round: {Chess: 2}", "Chess must be among the games"),
        ("games: [Nim]\nknown_games: [Chess]", "known_games: Chess must be among the games"),
        ("games: [Nim]\nknown_games: [Nim]\nkind: positions", "whose score is a rating"),
        ("games: [Nim-v0-large]\nprecision: 50", "Only those have measured ratings"),
    ],
)
def test_a_mistake_in_a_suite_is_named(tmp_path, text, said):
    (tmp_path / "suite.yaml").write_text(text)
    with pytest.raises(ProfileError, match=said):
        suites.find(str(tmp_path / "suite.yaml")).profile({"name": "mine", "bot": "random"}, 1)
