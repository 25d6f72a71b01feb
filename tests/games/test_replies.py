import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.replies import MAX_SPEECH_LENGTH, Grammar, NoActionError, Talk, read
from games.steps import as_prompt


def cell(text):
    return f"[{text}]" if text.isdigit() else None


MOVES = Grammar(cell)
SPEECH = Grammar(cell, talk=Talk.ONLY, speakers=["Commander Alpha"])


@pytest.mark.parametrize(
    "reply",
    [
        "[4]",
        "4",
        " [ 4 ] ",
        "**[4]**",
        "[**4**]",
        "`4`.",
        "\uff3b\uff14\uff3d",
        "\u30104\u3011",
        "I considered [3] but play [4]",
        "I play [4], as in [figure one].",
        "The centre is best.\r\n\r\n4",
        "<think>[3]</think>[4]",
        "[4]<think>or [3]</think>",
        "[4] <think>or perhaps [3]",
        "maybe [3]</think>4",
        "[<think>three?</think> 4]",
        "[The centre. Final answer: 4]",
        "[3] is tempting. \\boxed{4} Not [5].",
        "$\\boxed{\\text{[4]}}$",
        "\\boxed{3} No. **Final Answer:** [4] (not [5])",
        "Final answer: 3\nOn reflection: \\boxed{4}",
        "[3]? My final answer is 4, because it is central.",
        "Final answer:\n\n**4**",
        "[4]. My final answer is above.",
    ],
)
def test_the_move_meant_is_the_move_read(reply):
    assert read(reply, MOVES) == "[4]"


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ("", "unreadable"),
        ("I like 4 and 5", "unreadable"),
        ("<think>[4]</think>", "unreadable"),
        ("[4] Final answer: the corner", "unreadable"),
        ("[4] \\boxed{resign}", "unreadable"),
        ("[4] [" + "9" * 4301 + "]", "unreadable"),
        ("<think>[4] is good, but", "cut_off"),
    ],
)
def test_no_earlier_move_stands_in_for_a_missing_answer(reply, kind):
    with pytest.raises(NoActionError) as error:
        read(reply, MOVES)
    assert error.value.kind == kind


def test_a_game_that_takes_several_moves_gets_the_last_group():
    several = Grammar(cell, several=True)
    assert read("Not [1] [2]. I play [3], [4] and **[5]**.", several) == "[3] [4] [5]"
    assert read("[1] [2]\nFinal answer:\n- [3]\n- [4]", several) == "[3] [4]"


def test_speech_passes_whole_without_its_reasoning():
    speech = "I doubt [3].\n[2] seems honest, though."
    assert read(f"<think>I am Mafia.</think>{speech}", SPEECH) == speech
    assert read("[Hello all]", SPEECH) == "Hello all"


def test_speech_past_its_limit_is_refused():
    assert read("x" * MAX_SPEECH_LENGTH, SPEECH)
    with pytest.raises(NoActionError, match="4,000"):
        read("x" * (MAX_SPEECH_LENGTH + 1), SPEECH)


def test_speech_round_a_move_keeps_brackets_on_that_move_alone():
    assert read("Not [3]: [4], ok?", Grammar(cell, talk=Talk.WITH_MOVE)) == "Not (3): [4], ok?"
    assert read("Final answer: [4] $5", Grammar(cell, talk=Talk.WITH_MOVE)).endswith("[4] $5")
    assert read("Hello [GAME]", Grammar(cell, talk=Talk.MOVE_OPTIONAL)) == "Hello (GAME)"


PIECES = ["[", "]", "GA", "ME", "[GAME]", "[Player 1]", "[Commander Alpha]", "\n", "\r", "\u2028"]
PIECES += ["\u200b", "\uff3b", " ", "<think>", "</think>", "hi", "[3]"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(list(Talk)))
def test_no_reply_can_pose_as_the_game_or_another_seat(pieces, talk):
    try:
        action = read("".join(pieces), Grammar(cell, talk=talk, speakers=SPEECH.speakers))
    except NoActionError:
        return
    shown = as_prompt([(0, action, 2)])
    assert not [tag for tag in ("[GAME]", "[Player 1]", "[Commander Alpha]") if tag in shown]
