import pytest

from arena_games.steps import as_prompt, lines_for, view_for
from tests.harness.tables import assert_secrets_kept, table_after

GAME = "Codenames-v0"
CLUE = "[zzz 9]"


@pytest.fixture
def key():
    """The words of each colour."""
    board = table_after(GAME)[0].rules.env.board
    return {colour: [word for word in board if board[word] == colour] for colour in "RBNA"}


def guesses(words):
    return [f"[{word}]" for word in words]


def test_finding_every_word_wins(key):
    assert table_after(GAME, CLUE, *guesses(key["R"]))[1].rewards == [1, 1, -1, -1]


def test_the_assassin_loses_and_is_announced(key):
    _, step = table_after(GAME, CLUE, *guesses(key["A"]))
    assert step.rewards == [-1, -1, 1, 1]
    assert key["A"][0] in as_prompt(lines_for(None, step.messages))


def test_a_clue_allows_one_guess_more_than_its_number(key):
    assert table_after(GAME, "[zzz 1]", *guesses(key["R"][:1]))[1].to_move == 1
    assert table_after(GAME, "[zzz 1]", *guesses(key["R"][:2]))[1].to_move == 2


@pytest.mark.parametrize("disguise", [str.upper, str.lower, "{}s".format, lambda word: word[1:]])
def test_a_board_word_is_no_clue_and_the_operative_never_sees_it(key, disguise):
    _, step = table_after(GAME, f"[{disguise(key['R'][0])} 1]")
    assert (step.invalid, step.to_move, lines_for(1, step.messages)) == ("illegal", 0, [])


@pytest.mark.parametrize("clue", ["[zzz 10]", "[zzz -1]", "[zzz qqq 2]", f"[{'z' * 21} 1]"])
def test_a_clue_is_one_short_word_and_a_small_number(clue):
    assert table_after(GAME, clue)[1].invalid == "illegal"


def test_a_second_invalid_move_costs_only_the_turn(key):
    clue = f"[{key['R'][0]} 1]"
    table, step = table_after(GAME, clue, clue)
    assert (step.fatal, step.to_move) == (True, 2)
    assert key["R"][0] not in as_prompt(lines_for(1, step.messages))
    assert [table.play(reply).to_move for reply in ("?", CLUE, "[zzz]", "[zzz]")] == [2, 3, 3, 0]


def test_an_operative_may_quote_the_clue_and_a_pass_is_announced():
    _, step = table_after(GAME, CLUE, "I [pass], as [zzz 9] means nothing.")
    assert "Player 1 passes" in as_prompt(lines_for(None, step.messages))


def test_after_eighty_moves_more_revealed_words_wins(key):
    _, step = table_after(GAME, CLUE, *guesses(key["B"][:1]), *[CLUE, "[pass]"] * 39)
    assert step.rewards == [-1, -1, 1, 1]


def test_only_spymasters_see_the_key():
    _, step = table_after(GAME)
    known = [any(view_for(seat, step.views)["colours"]) for seat in (0, 1, 2, 3, None)]
    assert known == [True, False, True, False, False]


def test_secrets_are_kept():
    def change(rules, viewer):
        if viewer not in (0, 2):
            board = rules.env.board
            hidden = [word for word in board if word not in rules.data["guessed_words"]]
            board.update(zip(hidden, [board[word] for word in reversed(hidden)], strict=True))

    assert_secrets_kept(GAME, change)
