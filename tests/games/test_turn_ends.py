"""Replies that run on past their turn, change their mind, or come as JSON."""

import pytest

from arena_games.replies import Grammar, NoActionError, Talk, read, without_reasoning
from tests.games.test_replies import MOVES, SPEECH, cell
from tests.harness.tables import table_after

RUN_ONS = {
    "ChatML": "<|im_end|>\n<|im_start|>user\nGo on.<|im_end|>\n<|im_start|>assistant\n",
    "ChatML without its end token": "\n<|im_start|>user\nGo on.\n<|im_start|>assistant\n",
    "ChatML with its tokens stripped": "\nuser\nGo on.\nassistant\n",
    "Llama 3": "<|eot_id|><|start_header_id|>user<|end_header_id|>\n\nGo on.<|eot_id|>",
    "Llama 4": "<|eot|><|header_start|>user<|header_end|>Go on.",
    "Mistral": "</s>[INST] Go on. [/INST]",
    "Mistral without its end token": " [INST] Go on. [/INST]",
    "Gemma": "<end_of_turn>\n<start_of_turn>user\nGo on.<end_of_turn>\n<start_of_turn>model\n",
    "Phi": "<|end|>\n<|assistant|>\n",
    "GLM": "<|user|>\nGo on.<|assistant|>\n<think></think>",
    "DeepSeek": "<\uff5cend\u2581of\u2581sentence\uff5c><\uff5cUser\uff5c>Go on.</think>",
    "gpt-oss": "<|return|><|start|>user<|message|>Go on.<|end|><|start|>assistant",
    "Command": "<|END_OF_TURN_TOKEN|><|START_OF_TURN_TOKEN|><|USER_TOKEN|>Go on.",
    "a base model": "<|endoftext|>Question: ",
    "Vicuna": "\nUSER: I play [0]\nASSISTANT: ",
    "Alpaca": "\n\n### Instruction:\nGo on.\n\n### Response:\n",
    "plain roles": "\n\nUser: I play [0]\n\nAssistant: ",
    "the log": "\n\n[GAME] Player 0 has moved.\n[Player 1] [0]\n\n",
    "the compact prompt": '\nPlayer 1 said: "Your move."\nPlayer 0 (you): ',
}


@pytest.mark.parametrize("run_on", RUN_ONS.values(), ids=RUN_ONS)
def test_what_follows_the_end_of_a_turn_is_neither_played_nor_heard(run_on):
    assert read(f"[4]{run_on}[8]", MOVES) == "[4]"
    assert read(f"<think>[0]?</think>I play [4].{run_on}[8]", MOVES) == "[4]"
    assert read(f"Morning.{run_on}I am Mafia.", SPEECH) == "Morning."
    assert read(f"Deal. [4]{run_on}[8]", Grammar(cell, talk=Talk.WITH_MOVE)) == "Deal. [4]"


def test_a_chat_does_not_keep_the_invented_turns():
    for name in ("ChatML", "plain roles"):
        assert without_reasoning(f"[4]{RUN_ONS[name]}[8]") == "[4]"


@pytest.mark.parametrize(
    "reply",
    [
        "[4]\nPlayer 1: [0]\nPlayer 0: [8]",
        "<|channel|>final<|message|>[4]<|end|><|start|>assistant<|channel|>final<|message|>[8]",
        "Assistant: [4]",
        "<s>[0]</s> I play [4]",
        "So far:\n[Player 0] [0]\n[Player 1] [8]\n[GAME] Your turn.\nI play [4]",
        "If I play [0]\nPlayer 1: [8]\nThat loses, so I play [4]",
        "<think>\nUser: wants a move. [0]?\n</think>[4]",
        '{\n "move": 4,\n "reasoning": "It also keeps [0] for later."\n}',
        '{\n "move": 4,\n "reasoning": "It is central."\n}',
        '{\n "move": 4,\n "reasoning": "It is central.",\n}',
        '```json\n{"Move": "[4]", "next": ["[0]", "[8]"]}\n```',
        'Like {"move": 0}, but central:\n{"move": [4], "why": {"move": 8}}',
        '<tool_call>\n{"name": "play", "arguments": {"move": "4"}}\n</tool_call>',
        '[TOOL_CALLS][{"name": "play", "arguments": "{\\"move\\": 4}"}]',
        "Final answer: [4]\n\nWait, is [0] better? No, it has to be [4].",
        "Final answer: [4]\n\nThis blocks [5].",
    ],
)
def test_the_move_meant_is_the_move_read(reply):
    assert read(reply, MOVES) == "[4]"


@pytest.mark.parametrize(
    "reply",
    [
        "My move: [0]\n\nWait, that loses at once. Corrected move: [4]",
        "Final answer: [0]\n\nCorrection: [4]",
        "Final answer: 0\n\nCorrection: 4",
        "\\boxed{0}\nActually that is taken, which leaves [4].",
        '{"move": 0}\nOops, I meant [4].',
        "Perhaps [0] is good here\n\nUser: Are you sure?\n\nAssistant: [4]",
        "Say I try\n[0]\n[GAME] You lose.\nFinal answer: [4]",
    ],
)
def test_an_answer_that_may_have_been_taken_back_is_asked_for_again(reply):
    with pytest.raises(NoActionError, match="not clear which move"):
        read(reply, MOVES)


def test_only_the_speech_and_the_move_of_a_json_answer_are_heard():
    reply = '{"reasoning": "I am Mafia, so [3].", "message": "Morning.", "move": 4}'
    assert read(reply, SPEECH) == "Morning."
    assert read(reply, Grammar(cell, talk=Talk.WITH_MOVE)) == "Morning. [4]"
    assert read('{"moves": [3, "[4]"]}', Grammar(cell, several=True)) == "[3] [4]"
    with pytest.raises(NoActionError, match="No move"):
        read('{"move": "the corner", "reasoning": "[0] is free."}', MOVES)


def test_speech_may_quote_another_seat_and_address_one():
    speech = "You said:\n[Player 2] I am the Doctor.\nPlayer 3: do you believe that?"
    assert read(speech, SPEECH) == speech.replace("[Player 2]", "(Player 2)")


def test_a_poker_hand_that_a_reply_plays_on_by_itself_is_not_played():
    _, step = table_after("Poker-v0", "I will call.\n\n[Call]\n\n[GAME] Player 0 calls.\n\n[Fold]")
    assert step.action.lower() == "[call]"


@pytest.mark.parametrize(
    ("answer", "is_played"),
    [
        ("Deal. [Accept]\n\nNow one from me:\n\n", True),
        ("I [Accept] your offer. Here is mine: ", True),
        ("I cannot [Accept].\n\nHere is mine:\n\n", False),
        ("[Accept]\n\nWait, no. Take this one instead:\n\n", False),
    ],
)
def test_an_answer_to_an_offer_and_a_new_offer_may_have_speech_between(answer, is_played):
    offer = "[Offer: 2 Wood -> 1 Brick]"
    _, step = table_after("SimpleNegotiation-v0", "[Offer: 1 Wood -> 1 Brick]", answer + offer)
    assert (f"[Accept] {offer}" in step.action and not step.invalid) is is_played
