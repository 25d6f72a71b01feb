"""Finding where a model's own turn ends.

A base model, or one that is served without its stop tokens, runs on and invents the rest of the
match. None of that may be played or shown.
"""

import re
from itertools import islice

from arena_games.replies import answers, brackets
from arena_games.replies.grammar import Grammar, Talk, ambiguous

_END_TOKEN = re.compile(
    r"""(?:  # Each choice starts with a plain character, which makes the search much quicker.
      <[|\uff5c](?:
          im_end | eot(?:_id)? | eos | endoftext | end_of_(?:text|turn) | END_OF_TURN_TOKEN
        | end\u2581of\u2581sentence | return | call | assistant_end | role_end
        | [uU]ser | im_user | user_start | USER_TOKEN | observation
      )[|\uff5c]>
    | <\|(?:im_start|start|start_header_id|header_start|start_of_role)\|>\s?user
    | <(?:start_of_turn|\|turn)>user
    | <(?:end_of_turn|turn\||eos|seed:eos|extra_id_1)>
    | \[INST\] | \[\|(?:endofturn|user)\|\] | \[e~\[
    | </s(?P<or_html>>)
    | <\|end\|(?P<or_reasoning>>)
    )""",
    re.VERBOSE,
)
"""The tokens that end the assistant's turn, or open the user's, in the common chat templates."""
_OPENS_REASONING = re.compile(r"<\|(?:channel\|>\s?(?:analysis|commentary)|think\|>)")
_ROLE_LABEL = re.compile(
    r"(?m)^(?:[#*_ ]{0,6}(?:User|Human|Assistant|USER|HUMAN|ASSISTANT)[*_]{0,2}:|### Instruction:"
    r"|(?:user|assistant)$)"
)
"""A pattern for a line that opens a chat role's turn, such as "User:".

A bare "user" or "assistant" is what is left of a chat template when a server strips its special
tokens.
"""
_LOG_LABEL = re.compile(
    r"""(?mx)^(?: \[(?:GAME|Player\ \d{1,2})\](?=\ ?[:\[A-Z])
    | Player\ \d{1,2}(?:\ \(you\)(?:\ said)?:|\ said:\ ")
    | (?P<in_prose_too>Player\ \d{1,2}:) )"""
)
"""A pattern for the speaker's label that begins a line of the `log` or the `compact` prompt."""
_LABELS_TRIED = 20
_LONGEST_LINE = 1_000


def before_end_token(reply: str) -> str:
    """Return the reply up to the first special token that ends its turn."""
    struck_out, searched = reply.find("<s>"), 0
    for token in _END_TOKEN.finditer(reply):
        if token["or_html"] and 0 <= struck_out < token.start():
            continue
        if token["or_reasoning"] and _ends_reasoning(reply[searched : token.start()], token):
            searched = token.end()
            continue
        return reply[: token.start()]
    return reply


def _ends_reasoning(message: str, token: re.Match[str]) -> bool:
    """Return whether an <|end|> token closes only the reasoning, and not the turn.

    Some model families end their reasoning with the same token as their answer.
    """
    if "<|channel|>final" in message:
        return False
    goes_on = token.string.startswith(("<|start|>", "<|begin|>"), token.end())
    return goes_on or bool(_OPENS_REASONING.search(message))


def before_role_label(text: str) -> str:
    """Return the text up to a line such as "User: ...", unless the text opens with that line."""
    label = _ROLE_LABEL.search(text, 1)
    return text[: label.start()].rstrip() if label else text


def before_invented_turns(text: str, grammar: Grammar) -> str:
    """Return the text up to the first line that it writes for the user, the game or another seat.

    A reply may also quote such lines before it answers. Raises if it is not clear which it does.
    """
    own = before_role_label(text)
    has_more_moves = own != text and brackets.all_moves(text, grammar, len(own))
    if has_more_moves and grammar.talk is Talk.NONE and not _ends_on_its_move(own, grammar):
        raise ambiguous()
    for label in islice(_LOG_LABEL.finditer(own, 1), _LABELS_TRIED):
        head = own[: label.start()].rstrip()
        if not _is_a_whole_turn(head, grammar, strictly=bool(label["in_prose_too"])):
            continue
        if answers.has_final_answer(own[label.start() :]) and not answers.has_final_answer(head):
            if grammar.talk is Talk.NONE:
                raise ambiguous()
            continue
        return head
    return own


def _is_a_whole_turn(head: str, grammar: Grammar, *, strictly: bool) -> bool:
    """Return whether the text before a speaker's label is a complete turn.

    With `strictly`, the label may be ordinary prose, so only a lone move counts as a turn.
    """
    if strictly:
        return bool(grammar.move_in(head.removeprefix("[").removesuffix("]")))
    last_line = head[-_LONGEST_LINE:].rpartition("\n")[2]
    if last_line.endswith(":") or (_LOG_LABEL.match(last_line) and last_line != head):
        return False  # It introduces a quotation, or is part of one.
    if grammar.talk is Talk.NONE:
        return _ends_on_its_move(head, grammar)
    return grammar.talk is not Talk.WITH_MOVE or bool(brackets.all_moves(head, grammar))


def _ends_on_its_move(head: str, grammar: Grammar) -> bool:
    line = head[-_LONGEST_LINE:].rpartition("\n")[2]
    if answers.has_final_answer(line) or (grammar.move_in(line) and not grammar.takes_any_word):
        return True
    moves = brackets.all_moves(line, grammar)
    if grammar.several:
        return bool(moves) and not line[: moves[0].start].strip()
    return bool(moves) and brackets.is_chosen(line, moves[-1])
