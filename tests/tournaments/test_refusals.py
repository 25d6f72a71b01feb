"""One cause of a refusal gets one sentence, in the words that its reader chose."""

import pytest
from pydantic import ValidationError

from tournaments import presets
from tournaments.config import profile_fixes, suites
from tournaments.config.profiles import ContestantSettings, Profile, ProfileError
from tournaments.config.suites import Suite

RANDOM = ContestantSettings(name="mine", bot="random")


def refusal(make):
    with pytest.raises((ValidationError, ProfileError)) as refused:
        make()
    (sentence,) = profile_fixes.sentences(refused.value)
    return sentence


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"games": ["Taboo"]}, "Taboo-v0 lacks the bots that the suite quick plays against"),
        ({"games": ["Taboo", "Nim", "WordChains"]}, "Taboo-v0 and WordChains-v0 lack the"),
        ({"games": ["Nimm"]}, "games: unknown game 'Nimm'. Did you mean Nim-v0?"),
        ({"size": 0}, "size: must be greater than or equal to 1."),
    ],
)
def test_an_evaluation_is_refused_without_a_word_of_levels(changes, said):
    quick = suites.find("quick")
    sentence = refusal(lambda: presets.evaluation(quick, RANDOM, concurrency=1, changes=changes))
    assert said in sentence and "level" not in sentence


def test_a_game_that_lacks_several_bots_is_named_once():
    bots = [{"name": f"bot {n}", "bot": f"level-{n}"} for n in (1, 2, 3)]
    sentence = refusal(lambda: Profile.model_validate({"games": "Taboo", "profiles": bots}))
    assert sentence.startswith("games: Taboo-v0 has no level-1, level-2 or level-3 bot.")


def test_a_faulty_item_does_not_also_make_its_list_too_short():
    suite = {"games": "Nim", "opponents": [{"name": "a", "bot": "randm"}]}
    assert "Did you mean random?" in refusal(lambda: Suite.model_validate(suite))
