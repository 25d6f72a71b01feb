"""Answers that come as JSON: an object with a move or a speech, or a tool call that holds one."""

import json
import re
from collections import deque
from contextlib import suppress

from arena_games.replies.grammar import END_OF_ANSWER, Grammar, Talk

_MOVE_KEYS = ("final_answer", "move", "moves", "action", "actions", "answer")
_SPEECH_KEYS = ("speech", "message", "say", "statement", "response", "reply")
_CALL_KEYS = ("function", "arguments", "parameters", "input")
_OBJECT = re.compile(r'\{\s*+"')
_OBJECTS_TRIED = 50
_TOOL_CALL_MARKER = re.compile(r"</?tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>")
_DECODER = json.JSONDecoder(strict=False)


def without_tool_call_markers(reply: str) -> str:
    """Return the reply without the markers that a server with no tool parser leaves in it."""
    return _TOOL_CALL_MARKER.sub(" ", reply)


def is_answer(fields: object) -> bool:
    """Return whether decoded JSON holds a move or a speech, whatever the game."""
    return _answer_in(fields, Grammar(lambda _: None, talk=Talk.MOVE_OPTIONAL)) is not None


def as_explicit_answer(text: str, grammar: Grammar) -> str:
    """Rewrite the text's last JSON answer as "Final answer: ...".

    Its other keys, such as "reasoning", are dropped, so that they are neither played nor shown.
    """
    rewritten, read_until = text, 0
    for opening in deque(_OBJECT.finditer(text), _OBJECTS_TRIED):
        if opening.start() < read_until:
            continue
        with suppress(ValueError, RecursionError):
            fields, read_until = _DECODER.raw_decode(text, opening.start())
            if (answer := _answer_in(fields, grammar)) is not None:
                before, after = text[: opening.start()], text[read_until:]
                rewritten = f"{before}\nFinal answer: {answer}{END_OF_ANSWER}{after}"
    return rewritten


def _answer_in(fields: object, grammar: Grammar) -> str | None:
    if not isinstance(fields, dict):
        return None
    named = {key.lower().replace(" ", "_"): value for key, value in fields.items()}
    move = next((named[key] for key in _MOVE_KEYS if named.get(key) is not None), None)
    speech = next((named[key] for key in _SPEECH_KEYS if isinstance(named.get(key), str)), None)
    if move is None and (speech is None or grammar.talk is Talk.NONE):
        return _answer_in_call(named, grammar)
    if grammar.talk is Talk.ONLY:
        return str(move) if speech is None else speech
    played = "" if move is None else _as_move(move, grammar)
    if grammar.talk is Talk.NONE or not speech:
        return played
    return f"{' '.join(speech.split())} {played}".strip()


def _answer_in_call(call: dict[str, object], grammar: Grammar) -> str | None:
    inner = next((call[key] for key in _CALL_KEYS if key in call), None)
    return _answer_in(json.loads(inner) if isinstance(inner, str) else inner, grammar)


def _as_move(value: object, grammar: Grammar) -> str:
    """Return a JSON value as the text of a move.

    A list is several moves in a game whose turns have several, and otherwise the parts of one move.
    """
    parts = value if isinstance(value, list) else [value]
    texts = [" ".join(str(part).split()) for part in parts]
    if not grammar.several:
        texts = [" ".join(texts)]
    return " ".join(f"[{text}]" if grammar.move_in(text) else text for text in texts)
