import pytest

from arena_games.steps import as_prompt, lines_for, view_for
from tests.harness.tables import table_after

GAME = "SpellingBee-v0"


def after(*replies):
    table, _ = table_after(GAME)
    table.rules.data["allowed_letters"] = set("aelprst")
    return [table.play(reply) for reply in replies][-1]


def test_giving_up_loses_and_is_no_invalid_move():
    step = after("[pear]", "[Apple]", "I give up.")
    assert (step.rewards, step.invalid) == ([-1, 1], "")
    assert "[I give up]" in as_prompt(lines_for(0, table_after(GAME)[1].messages))


@pytest.mark.parametrize("word", ["[pea]", "[pear]", "[rrrrr]", "[zebra]"])
def test_short_repeated_unknown_and_unspellable_words_are_refused(word):
    assert after("[pear]", word).invalid == "illegal"
    assert after("[pear]", word, word).rewards == [1, -1]


def test_the_view_gives_no_answers():
    view = view_for(1, after("[pear]").views)
    assert (view["legal"], view["words"], view["min_length"]) == (None, ["pear"], 4)


def test_the_letters_include_a_vowel_and_a_consonant():
    for seed in range(60):
        letters = set(view_for(None, table_after(f"{GAME}-small", seed=seed)[1].views)["letters"])
        assert len(letters) == 4
        assert 0 < len(letters & set("aeiou")) < 4
