"""What `arena export sft` gives a trainer."""

import pytest

from matches.records.sft import Examples

ASKED = {"role": "user", "content": "Move."}


def said(reply):
    return {"role": "assistant", "content": reply}


def examples(*, is_chat, **options):
    """Seat 0 errs and then plays. Seat 1 plays twice."""
    turns, chats = [], [[ASKED], [ASKED]]
    for seat, reply in [(1, "[1]"), (0, "[99]"), (0, "[0]"), (1, "[2]")]:
        turn = {"seat": seat, "reply": reply, "action": reply, "move": len(turns) + 1}
        turn |= {"invalid": "illegal" if reply == "[99]" else None, "reasoning": None}
        turn |= {"stand_in": False, "prompt_withheld": False}
        turns.append(turn | {"messages": list(chats[seat]) if is_chat else [ASKED]})
        chats[seat] += [said(reply), ASKED]
    seat = {"slug": "m", "name": "m", "outcome": "draw", "reward": 0, "role": None}
    match = {"id": 1, "game": "g", "seats": [seat | {"seat": n} for n in (0, 1)], "turns": turns}
    chooser = Examples(**options)
    return list(chooser.of([match])), chooser.counts["after_invalid"]


def test_by_default_no_key_teaches_a_reply_that_the_game_refused():
    (first, second), left_out = examples(is_chat=True)
    assert (first["prompt"], first["completion"]) == ([ASKED], [said("[1]")])
    assert second["prompt"] == [ASKED, said("[1]"), ASKED]
    assert second["messages"] == [*second["prompt"], said("[2]")]
    assert left_out == 1


@pytest.mark.parametrize(
    ("options", "actions", "keys"),
    [
        ({"is_chat": False}, "[1] [0] [2]", "messages prompt completion"),
        ({"is_chat": True, "layout": "prompt-completion"}, "[1] [0] [2]", "prompt completion"),
        ({"is_chat": True, "layout": "messages"}, "[1] [2]", "messages"),
        ({"is_chat": True, "validity": "any"}, "[1] [99] [0] [2]", "messages prompt completion"),
    ],
)
def test_a_valid_turn_is_left_out_only_where_it_would_teach_an_error(options, actions, keys):
    found, _ = examples(**options)
    assert [each["action"] for each in found] == actions.split()
    assert found[0].keys() & {"messages", "prompt", "completion"} == set(keys.split())
