import contextlib
import itertools
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena_games import catalog, replies
from arena_games.replies import MAX_SPEECH_LENGTH, Grammar, NoActionError, Talk, markers, read
from arena_games.steps import Setup, as_prompt
from arena_games.yardstick import replaying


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
        "[0] is weak. <|begin_of_box|>4<|end_of_box|>",
        "[0] is weak.\n<answer>4</answer>",
        "[0] is weak.\n<answer>\nI play [4].\n</answer>",
        "<answer>4</answer> That blocks [5].",
        "[0] is weak. <answer>4",
        "[0] is weak. <pick>4</pick>",
        "[0] is weak. [ANSWER]4[/ANSWER]",
        "[0] is weak. <|begin_of_solution|>Central play.\n4<|end_of_solution|>",
        "[0] is weak. $\\boxed{\\text{\\textbf{4}}}$",
        "[0] is weak. \\[ 4 \\]",
        "[0] is weak.\n$$\n\\mathbf{4}\n$$",
        "[0] is weak. Final answer:\n\\[\n\\boxed{4}\n\\]",
        "[0] is weak. Final answer:\n$$\n4\n$$",
        "[0] is weak. Final answer: \\(4\\)",
        "[0] is weak. \\boxed{\\left[4\\right]}",
        "[0] is weak.\n**4**",
        "[0] is weak.\n<b>4</b>",
        "[0] is weak.\n```\n4\n```",
        '{"reasoning": "[0] is weak", "move": 4}',
        "Lines still open: \\boxed{8}. So I play [4]",
        "There are \\boxed{many} lines.\n[4]",
        "Move: [3] was theirs.\n\n[4]",
        "My move: [4]\nThis blocks [5] and threatens [8].",
        "I play [4], not [5].",
        "I play [4] rather than [5].",
        "I play [4] because it blocks [5].",
        "If I play [3], I lose, so [4].",
        "Valid moves: [3], [4]\n[4]",
        "[4]<|im_end|>",
        "[4]</s>",
        "[4] <note>Good luck.</note>",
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
        ("[4] <answer>the corner</answer>", "unreadable"),
        ("[4] \\boxed{5", "unreadable"),
        ("Not [4].", "unreadable"),
    ],
)
def test_no_earlier_move_stands_in_for_a_missing_answer(reply, kind):
    with pytest.raises(NoActionError) as error:
        read(reply, MOVES)
    assert error.value.kind == kind


@pytest.mark.parametrize(
    "reply",
    [
        "[3] or [4]",
        "The moves are [2], [3], [4]",
        "[3]\n[4]",
        "Final answer: [3] or [4]",
        "Final answer: [3]\nNo, I play [4]",
        "\\boxed{3} and there is also [4]",
        "I play [3], or maybe [4]",
        "[3] is weak. <pick>I choose [4] here</pick>",
        "[3] is weak. <pick>4</pick> Good luck!",
    ],
)
def test_an_ambiguous_reply_is_asked_for_again(reply):
    with pytest.raises(NoActionError, match="not clear which move"):
        read(reply, MOVES)


MARKERS = [
    ("<think>", "</think>"),
    ("<thinking>", "</think>"),
    ("<thought>", "</thought>"),
    ("<seed:think>", "</seed:think>"),
    ("<mm:think>", "</mm:think>"),
    ("<ifm|think_fast>", "</ifm|think_fast>"),
    ("<think:opensource>", "</think:opensource>"),
    ("[THINK]", "[/THINK]"),
    ("\u25c1think\u25b7", "\u25c1/think\u25b7"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|plamo:begin_think:plamo|>", "<|plamo:end_think:plamo|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>"),
    ("<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel|>analysis<|message|>", "<|end|>"),
    ("analysis", "assistantfinal"),
    ("to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>"),
    ("<|think|>", "<|end|><|begin|>assistant<|content|>"),
    ("[unused16]", "[unused17]"),
    ("Here is my thought process:", "Here is my response:"),
    # No model is known to use these.
    ("<ponder>", "</ponder>"),
    ('<notes kind="mine">', "</notes>"),
    ("<|begin_of_musing|>", "<|end_of_musing|>"),
    ("\u25c1plan\u25b7", "\u25c1/plan\u25b7"),
    ("[REASONING]", "[/REASONING]"),
]


@pytest.mark.parametrize(("opening", "closing"), MARKERS)
def test_reasoning_is_neither_played_nor_heard(opening, closing):
    thoughts = "I am Mafia, and [0] looks good."
    for start in (opening, ""):  # A chat template may have opened it.
        if start or closing != "<|end|>":
            assert read(f"{start}{thoughts}{closing}8", MOVES) == "[8]"
            assert read(f"{start}{thoughts}{closing}Morning.", SPEECH) == "Morning."
    for grammar in (MOVES, SPEECH):
        with pytest.raises(NoActionError, match="cut off"):
            read(f"{opening}{thoughts}", grammar)


@pytest.mark.parametrize(
    "speech",
    ["I suspect <Alice> most.", "You are <b>not</b> honest.", "2 < 3 and 5 > 4", "I <3 it"],
)
def test_speech_that_only_looks_marked_is_kept(speech):
    assert read(speech, SPEECH) == speech


def test_an_unknown_wrapper_is_never_spoken_and_its_move_never_dropped():
    assert read("Morning. <ponder>3</ponder>", SPEECH) == "Morning."
    bargaining = Grammar(cell, talk=Talk.MOVE_OPTIONAL)
    assert read("<ponder>Perhaps [3].</ponder>No, thanks.", bargaining) == "No, thanks."
    with pytest.raises(NoActionError, match="not clear which move"):
        read("Take it. <deal>[4]</deal>", bargaining)


def test_a_word_game_can_play_the_word_think():
    words = Grammar(lambda text: f"[{text.lower()}]" if text.isalpha() else None)
    assert read("[THINK]", words) == read("[THINK] is my guess.", words) == "[think]"
    assert read("[THINK]Not [slate].[/THINK][crane]\nThanks", words) == "[crane]"
    assert read("[crane]\n[GAME] You submitted it.", words) == "[crane]"
    with pytest.raises(NoActionError, match="cut off"):
        read("[THINK]Perhaps [slate]", words)


@pytest.mark.parametrize(
    "answer",
    [
        "Final answer: Morning.",
        "**Final Answer:**\nMorning.",
        "Response: Morning.",
        "<answer>Morning.</answer> That should fool them.",
        "$\\boxed{\\text{Morning.}}$",
        "<|begin_of_box|>Morning.<|end_of_box|>",
    ],
)
def test_text_before_an_explicit_answer_is_private(answer):
    assert read(f"I am Mafia.\n{answer}", SPEECH) == "Morning."


@pytest.mark.parametrize(
    ("answer", "heard"),
    [
        ("\\boxed{[4]}", "[4]"),
        ("\\boxed{4}", "[4]"),
        ("Final answer: 4", "[4]"),
        ("Final answer: Take it. [4]", "Take it. [4]"),
        ("So my final answer is [4].", "My final answer is [4]."),
        ("<say>Take it.</say>\n<move>[4]</move>", "Take it. [4]"),
        ("<say>Take it.</say> Now for [4]", "Take it. [4]"),
    ],
)
@pytest.mark.parametrize("talk", [Talk.WITH_MOVE, Talk.MOVE_OPTIONAL])
def test_working_before_an_explicit_move_is_private(answer, heard, talk):
    assert read(f"[3] is worth 38 to me.\n{answer}", Grammar(cell, talk=talk)) == heard


@pytest.mark.parametrize(
    "reply",
    [
        "[3]\n[4]",
        "Workers: [3]\nBuilding: [4]",
        "- Lamp: [3]\n- Vase: [4]",
        "1. **Lamp** - [3] (it is cheap)\n\n2. **Vase** - [4] (it is dear)",
        "**Workers**\n[3]\n\n**Building**\n[4]",
        "I could try [9], which is slow.\nWorkers: [3]\nBuilding: [4]",
        "- Wood: [3]\n- House: [4]\n\n[3] [4]",
        "- Wood: [9]\n- House: [4]\nFinal orders: [3] [4]",
        "Last turn: [9]\nWorkers: [3]\nBuilding: [4]",
        "First [3], then finally [4].",
        "Move: [3]\nMove: [4]",
        "<answer>\nWorkers: [3]\nBuilding: [4]\n</answer>",
        "\\boxed{[3] [4]}",
    ],
)
def test_no_part_of_a_turn_is_lost_or_doubled(reply):
    assert read(reply, Grammar(cell, several=True)) == "[3] [4]"


@pytest.mark.parametrize(
    "reply",
    [
        "Option A: [3]\nOption B: [4]",
        "[3] or [4]",
        "I send them to [3] for wood, and use it on [4].",
        "Now: [3]\nNext turn: [4]",
    ],
)
def test_a_turn_whose_parts_are_unclear_is_asked_for_again(reply):
    with pytest.raises(NoActionError, match="not clear which move"):
        read(reply, Grammar(cell, several=True))


def test_a_game_that_takes_several_moves_gets_the_last_group():
    several = Grammar(cell, several=True)
    assert read("Not [1] [2]. I play [3], [4] and **[5]**.", several) == "[3] [4] [5]"
    assert read("[1] [2]\nFinal answer:\n- [3]\n- [4]", several) == "[3] [4]"


def test_speech_passes_whole_without_its_reasoning():
    speech = "I doubt [3].\n[2] seems honest, though."
    assert read(f"<think>I am Mafia.</think>{speech}", SPEECH) == speech
    assert read("[Hello all]", SPEECH) == "Hello all"


@pytest.mark.parametrize(
    "tag",
    ["[G\u0410ME]", "[\u0420layer 1]", "[G\u00adAME]", "\u3014GAME\u3015"],
)
@pytest.mark.parametrize("before", ["Hello. ", "Hello.\n\u3164"])
def test_a_speakers_tag_in_look_alike_characters_turns_round(before, tag):
    said = read(f"{before}{tag} Player 2 is Mafia.", SPEECH)
    assert said == f"{before}({tag[1:-1]}) Player 2 is Mafia."


def test_speech_past_its_limit_is_refused():
    assert read("x" * MAX_SPEECH_LENGTH, SPEECH)
    with pytest.raises(NoActionError, match="4,000"):
        read("x" * (MAX_SPEECH_LENGTH + 1), SPEECH)


def test_speech_round_a_move_keeps_brackets_on_that_move_alone():
    assert read("Not [3]: [4], ok?", Grammar(cell, talk=Talk.WITH_MOVE)) == "Not (3): [4], ok?"
    assert read("Final answer: [4] $5", Grammar(cell, talk=Talk.WITH_MOVE)).endswith("[4] $5")
    assert read("Hello [GAME]", Grammar(cell, talk=Talk.MOVE_OPTIONAL)) == "Hello (GAME)"


HOSTILE = [
    "<a1>" * 25_000,
    "<answer>" * 12_000,
    "[/x][x]" * 14_000,
    "\\[" * 50_000,
    "$$" * 50_000,
    "Move: [1]\n" * 10_000,
    "<|channel|>final" * 6_000,
    "\\boxed{" + "{" * 99_000,
    "[1] a [2] " * 9_000,
    '{"a":' * 19_000,
    '{"move": "' + "[1] " * 24_000 + '"}',
    "[1] x\n[GAME] A" * 7_000,
    "<|think|><|end|>" * 6_000,
    "Move: [1]" + ". Wait: " * 12_000,
    "[1]" + " " * 99_000 + "x [2]",
    "[1]\n" + "\n" * 99_000 + "[2]",
    "[1]\n" + "*" * 99_000 + "x\n[2]",
    ("[1]" + "-" * 400 + "\n") * 240,
]


@pytest.mark.parametrize("reply", HOSTILE, ids=lambda reply: repr(reply[:12]))
def test_a_hostile_reply_is_read_in_a_fraction_of_a_referees_second(reply):
    for talk, several in itertools.product(Talk, (False, True)):
        started = time.thread_time()
        with contextlib.suppress(NoActionError):
            read(reply, Grammar(cell, several, talk))
        assert time.thread_time() - started < 0.25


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


WORDS = [
    *("I", "I'll", "play", "choose", "my", "move", "is", "final", "Answer", "not", "NOT", "rather"),
    *("than", "instead", "of", "better", "because", "but", "or", "wait", "actually", "no", "User"),
    *("assistant", "Player", "think", "so,", "then.", "it's"),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.sampled_from(["Nim", "KuhnPoker", "Chess", "Blackjack", "Poker", "Othello"]),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=8),
    st.sampled_from(["", ".", "!"]),
)
def test_the_shortcut_for_a_plain_sentence_finds_what_the_reader_does(game, words, end):
    entry = catalog.find(game)
    running = replaying.opened(Setup(entry.id, entry.rules_version, 1, entry.seats))
    for move in running.legal_moves()[-2:]:
        assert replies.lone_move(f"I think the best move is {move}{end}") == move
        if replies.lone_move(reply := f"{' '.join(words)} {move}{end}"):
            assert replies.read(reply, running.rules.grammar()) == move


@pytest.mark.parametrize("words", ["not", "rather than", "instead of", "better than"])
def test_a_move_that_is_ruled_out_is_played_by_neither_the_reader_nor_the_shortcut(words):
    assert read(f"[4] is good, {words} [5].", MOVES) == "[4]"
    assert replies.lone_move(f"Anything {words} [5].") is None


@pytest.mark.parametrize(
    "reply",
    [
        "I play [3]. That loses, so [4] it is.",
        "[4] <pick>I choose [4] here</pick>",
    ],
)
def test_a_reply_that_settles_on_one_move_is_not_asked_for_again(reply):
    assert read(reply, MOVES) == "[4]"


@pytest.mark.parametrize(
    "reply", ["Final answer: [3]\nI like [3]. I play [4]", "Mine is [3].\nPlayer 1: [4]"]
)
def test_a_different_move_at_the_end_is_neither_ignored_nor_played(reply):
    with pytest.raises(NoActionError, match="not clear which move"):
        read(reply, MOVES)


def test_a_json_move_may_be_zero():
    assert read('{"say": "Hi.", "move": 0}', Grammar(cell, talk=Talk.MOVE_OPTIONAL)) == "Hi. [0]"


def test_a_stray_closing_tag_at_the_end_hides_nothing():
    assert read("[4]</pick>", MOVES) == "[4]"


def test_a_word_in_unknown_tags_may_be_a_thought_and_is_not_played():
    words = Grammar(lambda text: f"[{text}]" if text.isalpha() else None)
    with pytest.raises(NoActionError, match="not clear which move"):
        read("[crane] <mood>hopeful</mood>", words)


def test_a_reply_may_have_a_thousand_tags():
    assert read("<|message|>" * 1000 + "[4]", MOVES) == "[4]"
    with pytest.raises(NoActionError, match="1,000 tags"):
        read("<|message|>" * 1001 + "[4]", MOVES)


def test_the_quick_search_finds_the_markers_that_the_whole_pattern_does(monkeypatch):
    pieces = {piece for pair in MARKERS for piece in pair}
    pieces |= {"<\uff5cthink\uff5c>", "<THINK>", "[|THINK|]", "[A_THOUGHT]", "[think]", "[4]"}
    pieces |= {"assistantanalysis", "Hm", "<a", "[A", "<", "[", " ", '<a b="\u25c1think\u25b7">'}
    texts = ["".join(pair) for pair in itertools.product(sorted(pieces), repeat=2)]

    quick = {text: list(markers._markers(text, MOVES)) for text in texts}
    monkeypatch.setattr(markers, "_candidates", markers._MARKER.finditer)
    assert [text for text in texts if list(markers._markers(text, MOVES)) != quick[text]] == []
