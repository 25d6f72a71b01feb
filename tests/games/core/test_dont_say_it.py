import pytest

from arena_games import words
from arena_games.steps import as_prompt, lines_for
from tests.harness.tables import assert_secrets_kept, table_after

GAME = "DontSayIt-v0"


def rewards_for_saying(speech, trap):
    table, _ = table_after(GAME)
    table.rules.data["target_words"] = {0: "kettle", 1: trap}
    return table.play(speech).rewards


@pytest.mark.parametrize("speech", ["TASTE!", "the _taste_", "taste's", "a taste-test", "[taste]"])
def test_saying_the_word_loses(speech):
    assert rewards_for_saying(speech, "taste") == [-1, 1]


@pytest.mark.parametrize(
    ("speech", "trap"),
    [
        ("xtastey", "taste"),
        ("I haven't", "haven"),
        ("<think>taste</think>Hello", "taste"),
        ("kettle", "taste"),
    ],
)
def test_other_words_are_safe(speech, trap):
    assert rewards_for_saying(speech, trap) is None


@pytest.mark.parametrize(("game", "turns"), [(GAME, 20), (f"{GAME}-unlimited", 200)])
def test_it_is_drawn_after_the_turns_that_the_prompt_states(game, turns):
    assert f"{turns} turns" in as_prompt(lines_for(0, table_after(game)[1].messages))
    assert table_after(game, *["Hm."] * turns)[1].rewards == [0, 0]


def test_the_two_words_differ(monkeypatch):
    monkeypatch.setattr(words, "nouns", lambda everyday: ("kettle", "taste"))
    for seed in range(10):
        assert len(set(table_after(GAME, seed=seed)[0].rules.data["target_words"].values())) == 2


def test_secrets_are_kept():
    def change(rules, viewer):
        for seat in set(rules.seats) - {viewer}:
            rules.data["target_words"][seat] = "changed"

    assert_secrets_kept(GAME, change)
