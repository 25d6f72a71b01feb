"""Reading an action out of a reply. Every transport's replies come through here.

Replies are long and may be hostile, so each pattern runs in linear time, and a game's own
patterns only ever see MAX_MOVE_LENGTH characters.
"""

import re

from arena_games.replies import answers, brackets, markers, speech, structured, turn_ends
from arena_games.replies.brackets import BRACKETED
from arena_games.replies.grammar import (
    END_OF_ANSWER,
    MAX_MOVE_LENGTH,
    Found,
    Grammar,
    NoActionError,
    Talk,
    ambiguous,
)
from arena_games.replies.speech import MAX_SPEECH_LENGTH
from arena_games.steps import Invalid

__all__ = [
    "MAX_MOVE_LENGTH",
    "MAX_REPLY_LENGTH",
    "MAX_SPEECH_LENGTH",
    "Grammar",
    "NoActionError",
    "Talk",
    "lone_move",
    "read",
    "read_literally",
    "without_reasoning",
]

MAX_REPLY_LENGTH = 100_000

_PLAIN_SENTENCE = re.compile(r"([A-Za-z][A-Za-z ,.']{0,300} )(\[[^\[\]]{1,300}\])[.!]?")
_GAPS = str.maketrans(",.'", "   ")
_MAY_CHANGE_ITS_SENSE = frozenset({"not", "than", "instead", "answer"})
_WIDE_BRACKETS = dict(zip("\uff3b\uff3d\u3010\u3011\u27e6\u27e7", "[][][]", strict=True))


def lone_move(reply: str) -> str | None:
    """Return the brackets that end a short, plain sentence, as in "I play [4].", or else None.

    If they hold a listed move and the turn has no talk, `read` would find it too, more slowly.
    """
    found = _PLAIN_SENTENCE.fullmatch(reply)
    if found is None or not _MAY_CHANGE_ITS_SENSE.isdisjoint(
        found[1].lower().translate(_GAPS).split()
    ):
        return None
    return found[2]


def read(reply: str, grammar: Grammar) -> str:
    """Return the action in a reply: a move, speech, or speech around a move."""
    parts = _split(_unwrap(_with_plain_brackets(reply).strip(), grammar), grammar)
    text = turn_ends.before_invented_turns(parts.text, grammar)
    text = structured.as_explicit_answer(text, grammar)
    if grammar.talk is not Talk.NONE:
        text = answers.spoken_part(text, grammar)
    move = None if grammar.talk is Talk.ONLY else answers.find_move(text, grammar)
    if grammar.talk is not Talk.ONLY and _may_hide_the_move(parts, move, grammar):
        raise ambiguous()
    if move and grammar.talk is Talk.NONE:
        return move.action
    may_just_talk = grammar.talk in (Talk.ONLY, Talk.MOVE_OPTIONAL)
    if (move or may_just_talk) and (said := speech.clean(text, move, grammar)):
        return said
    if parts.cut_off:
        raise NoActionError(Invalid.CUT_OFF, "The reply was cut off before it gave an answer.")
    if not may_just_talk:
        raise NoActionError(Invalid.UNREADABLE, "No move could be read from the reply.")
    empty = "The reply had no text outside its tags." if reply.strip() else "The reply was empty."
    raise NoActionError(Invalid.UNREADABLE, empty)


def read_literally(reply: str, grammar: Grammar) -> str:
    """Return the action of a page's form, whose speech holds no reasoning, labels or moves.

    The move is in square brackets, and the speech has none.
    """
    text, start = _with_plain_brackets(reply), reply.find("[")
    move = None
    if start >= 0 and grammar.talk is not Talk.ONLY:
        if not (found := brackets.last_move(text[start:], grammar)):
            raise NoActionError(Invalid.UNREADABLE, "That is not a move of this game.")
        move = Found(found.action, start + found.start, start + found.end)
    if move is None and grammar.talk in (Talk.NONE, Talk.WITH_MOVE):
        raise NoActionError(Invalid.UNREADABLE, "This turn needs a move.")
    if move and grammar.talk is Talk.NONE:
        return move.action
    if not (said := speech.clean(text, move, grammar)):
        raise NoActionError(Invalid.UNREADABLE, "The message was empty.")
    return said


def without_reasoning(reply: str) -> str:
    """Return what a chat keeps of a reply: its own turn, without the reasoning."""
    try:
        text = _split(reply, Grammar(lambda _: None)).text
    except NoActionError:
        return ""
    return turn_ends.before_role_label(text).replace(END_OF_ANSWER, "")


def _with_plain_brackets(reply: str) -> str:
    for wide, plain in _WIDE_BRACKETS.items():  # `translate` is slow on a long reply.
        reply = reply.replace(wide, plain)
    return reply


def _split(reply: str, grammar: Grammar) -> markers.Parts:
    own_turn = turn_ends.before_end_token(reply)
    return markers.split(structured.without_tool_call_markers(own_turn), grammar)


def _may_hide_the_move(parts: markers.Parts, move: Found | None, grammar: Grammar) -> bool:
    """Return whether an unknown pair of tags holds a different move, with no move after it."""
    if not parts.unknown_block:
        return False
    if parts.after_block and (not move or answers.find_move(parts.after_block, grammar)):
        return False
    inside = answers.find_move(parts.unknown_block, grammar)
    return inside is not None and (move is None or inside.action != move.action)


def _unwrap(text: str, grammar: Grammar) -> str:
    """Remove the brackets that the stock client puts round a reply, unless they hold a move."""
    whole = BRACKETED.fullmatch(text)
    return whole[1] if whole and not grammar.move_in(whole[1]) else text
