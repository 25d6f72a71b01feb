"""Explicit answers, such as "Final answer:" and \\boxed{...}, and how they rank with brackets."""

import re
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

from arena_games.replies import brackets
from arena_games.replies.grammar import END_OF_ANSWER, Found, Grammar, Talk, ambiguous

_LONGEST_ANSWER = 5_000
_FINAL = re.compile(
    r"(?i)final answer[*_ ]{0,4}(?:(?:is ?)?[:\uff1a]|(?P<in_passing>is\b))[*_\s]*+"
)
_BOX = re.compile(r"\\(?:boxed|fbox)\s?\{")
_BRACE = re.compile(r"[{}]")
_DISPLAY = re.compile(r"\\\[([^\[\]]{1,300})\\\]|\$\$([^$]{1,300}+)\$\$")
_LABEL = r"(?im)^[#*_ ]{{0,9}}(?:my |final )?(?:{})[*_ ]{{0,4}}[:\uff1a][*_\s]*+"
_MOVE_LABEL = re.compile(
    _LABEL.format("move|answer|action|vote|choice|guess") + r'|"(?:move|action|answer)" ?: ?'
)
_SPEECH_LABEL = re.compile(
    _LABEL.format("answer|response|reply|speech|statement|(?:public )?message")
)
_LATEX = re.compile(
    r"\\(?:text|math)[a-z]{0,4}|\\(?:boxed|fbox|displaystyle|left|right|[lL]arge|bf)\b"
    r"|\\[,;! ]|\\[()]|[{}]"
)
_MATH_DELIMITER = re.compile(r"\A(?:\s|\$|\\[\])])*+")
_COMMENTARY = re.compile(r" \(|[.,;!] | [-\u2013\u2014] | because | since |\",|,\s*+\Z")
_SECOND_THOUGHT = re.compile(
    r"(?i)(?:[.!?\n]|\A)[\s*_(]{0,9}+(?:no[,.!]|wait\b|actually|oops|sorry|hmm|hold on|scratch that"
    r"|on (?:second thought|reflection)|correct(?:ion|ed)|revis(?:ion|ed)|edit\b|update"
    r"|i meant?\b|let me reconsider|but wait)"
)
_LABELLED_LINE = re.compile(r"(?m)[:\uff1a]([^:\n]{1,60}+)$")


class _Kind(Enum):
    FINAL = auto()
    """An answer that the reply calls final. If it holds no move, no earlier move is played."""
    BOX = auto()
    """A boxed answer. It is treated as FINAL, except that it may also be a step of the working."""
    WEAK = auto()
    """An answer that counts only if it holds a move.

    Examples are "my final answer is", "Move:" and display mathematics.
    """


@dataclass(frozen=True)
class _Answer:
    kind: _Kind
    content: str
    start: int
    end: int


def has_final_answer(text: str) -> bool:
    return bool(_FINAL.search(text) or _BOX.search(text))


def spoken_part(text: str, grammar: Grammar) -> str:
    """Return the part of a reply that the other players hear.

    Text before an explicit answer is the seat's own working, and is left out.
    """
    if label := _last(_FINAL, text) or _last(_SPEECH_LABEL, text):
        if label.lastgroup == "in_passing":
            text = f"My {text[label.start() :]}"
        else:
            said, _, after = text[label.end() :].partition(END_OF_ANSWER)
            before = text[: label.start()].rstrip(" \n")
            text = _earlier_marked_answer(before) + said + _moves_in(after, said, grammar)
    if box := _last_box(text):
        after = _MATH_DELIMITER.sub("", text[box.end :])
        content = _plain(box.content)
        if grammar.talk is not Talk.ONLY and (move := _stated_move(content, grammar)):
            content = content if "[" in content else move
        text = f"{content} {after}"
    return text.strip()


def _earlier_marked_answer(before: str) -> str:
    """Return the marked answer that ends this text, or "" if there is none.

    A reply may mark its speech and its move separately: <say>...</say><move>...</move>.
    """
    if before.endswith(END_OF_ANSWER) and (label := _last(_FINAL, before)):
        return f"{before[label.end() : -1]} "
    return ""


def _moves_in(after: str, said: str, grammar: Grammar) -> str:
    """Return the move that follows marked speech, or "" if the speech has or needs no move."""
    if grammar.talk is Talk.ONLY or brackets.all_moves(said, grammar):
        return ""
    move = brackets.last_move(after, grammar)
    return f" {move.action}" if move else ""


def find_move(text: str, grammar: Grammar) -> Found | None:
    for answer in _answers(text, grammar):
        if action := _stated_move(_plain(answer.content), grammar):
            return _against_later_moves(text, answer, action, grammar)
        if answer.kind is not _Kind.WEAK:
            return brackets.last_move(text, grammar, answer.start) or _bare_line(
                text[answer.end :], grammar, answer.end
            )
    bracketed, bare = brackets.last_move(text, grammar), _bare_line(text, grammar)
    if bare and bracketed and (grammar.takes_any_word or bare.action == bracketed.action):
        return bracketed
    return bare or bracketed


def _answers(text: str, grammar: Grammar) -> list[_Answer]:
    """Return the last explicit answer of each kind, in the order in which they are tried."""
    final, label, display = _last(_FINAL, text), _last(_MOVE_LABEL, text), _last(_DISPLAY, text)
    found = [box] if (box := _last_box(text)) else []
    if final:
        found.append(_labelled(final, _Kind.WEAK if final["in_passing"] else _Kind.FINAL))
    found.sort(key=lambda answer: -answer.start)
    if label and not (grammar.several and brackets.BRACKETED.match(text, label.end())):
        found.append(_labelled(label, _Kind.WEAK))
    if display:
        found.append(_Answer(_Kind.WEAK, display[1] or display[2], *display.span()))
    return found


def _labelled(label: re.Match[str], kind: _Kind) -> _Answer:
    rest = label.string[label.end() : label.end() + 1000]
    if display := _DISPLAY.match(rest):
        return _Answer(kind, display[1] or display[2], label.end(), label.end() + display.end())
    line = re.split(f"[\n{END_OF_ANSWER}]", rest, maxsplit=1)[0]
    return _Answer(kind, line, label.end(), label.end() + len(line))


def _last_box(text: str) -> _Answer | None:
    """Return the last boxed answer, if there is one. A box that is never closed is empty."""
    if not (box := _last(_BOX, text)):
        return None
    depth = 1
    for brace in _BRACE.finditer(text, box.end(), box.end() + _LONGEST_ANSWER):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return _Answer(_Kind.BOX, text[box.end() : brace.start()], box.start(), brace.end())
    return _Answer(_Kind.BOX, "", box.start(), len(text))


def _against_later_moves(text: str, answer: _Answer, action: str, grammar: Grammar) -> Found:
    """Return the explicit answer's move, unless the reply goes on to choose another.

    Raises if it is not clear which move is meant.
    """
    if grammar.several:  # The turn may run on below the answer's first line.
        turn = brackets.last_move(text, grammar, answer.start)
        if turn and (turn.start < answer.end or brackets.is_chosen(text, turn)):
            return turn
    # Speech round a bracketed move must stay whole, so the move is found by its own brackets.
    own = brackets.all_moves(text[: answer.end], grammar, answer.start)
    stated = next((move for move in own if move.action == action), None)
    stated = stated or Found(action, answer.start, answer.end)
    later = brackets.all_moves(text, grammar, stated.end)
    if grammar.talk is Talk.NONE and _is_taken_back(text[stated.end :], action, grammar):
        raise ambiguous()
    if not later or later[-1].action in action:
        return stated
    if brackets.is_chosen(text, later[-1]):
        if answer.kind is _Kind.FINAL:
            raise ambiguous()
        return brackets.last_move(text, grammar, stated.end) or stated
    if _is_offered_beside(text, stated, later[0]):
        raise ambiguous()
    if answer.kind is _Kind.FINAL or brackets.is_explanation(text, stated.end, later[-1]):
        return stated
    raise ambiguous()


def _is_taken_back(after: str, action: str, grammar: Grammar) -> bool:
    """Return whether the text after an answer has second thoughts, and ends on another move."""
    if not (doubt := _SECOND_THOUGHT.search(after)):
        return False
    rest = after[doubt.start() :]
    named = [move.action for move in brackets.all_moves(rest, grammar)]
    if not (named or grammar.takes_any_word):
        label, bare = _last(_LABELLED_LINE, rest), _bare_line(rest, grammar)
        unbracketed = bare.action if bare else label and grammar.move_in(label[1])
        named = [unbracketed] if unbracketed else []
    return bool(named) and named[-1] not in action


def _is_offered_beside(text: str, stated: Found, other: Found) -> bool:
    return text[stated.end : other.start].strip(" ,*").lower() in ("", "or", "/")


def _stated_move(answer: str, grammar: Grammar) -> str | None:
    """Return the move that an explicit answer opens with. Whatever follows it is commentary."""
    if grammar.several and (turn := brackets.last_move(answer, grammar)):
        return turn.action
    if action := grammar.move_in(answer) or grammar.move_in(_COMMENTARY.split(answer, 1)[0]):
        return action
    moves = brackets.all_moves(answer, grammar)
    return moves[0].action if moves else None


def _bare_line(text: str, grammar: Grammar, offset: int = 0) -> Found | None:
    """Return the last line as a move, if it is one without brackets."""
    text = text.rstrip(f"`\n {END_OF_ANSWER}")
    line = text.rpartition("\n")[2]
    action = grammar.move_in(_plain(line[-1000:]))
    return Found(action, offset + len(text) - len(line), offset + len(text)) if action else None


def _plain(latex: str) -> str:
    text = latex.replace("\\[", "[").replace("\\]", "]").replace("\\$", "$")
    return re.sub(r"</?\w{1,9}>", "", _LATEX.sub("", text))


def _last(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return next(iter(deque(pattern.finditer(text), 1)), None)
