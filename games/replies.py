"""Reading an action out of a reply. Every transport's replies come through here.

Replies are long and may be hostile, so each pattern runs in linear time, and a game's own
patterns only ever see MAX_MOVE_LENGTH characters.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import Enum, auto

from games.steps import Invalid

MAX_REPLY_LENGTH = 100_000
MAX_SPEECH_LENGTH = 4_000
MAX_MOVE_LENGTH = 300
_BRACKETS_SEARCHED = 200

_WIDE_BRACKETS = str.maketrans("\uff3b\uff3d\u3010\u3011\u27e6\u27e7", "[][][]")
_ROUND_BRACKETS = str.maketrans("[]", "()")
_THINK_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
_BRACKETED = re.compile(r"\[([^\[\]]*+)\]")
_BOXED = re.compile(r"\\boxed\s?\{((?:[^{}]++|\{[^{}]*+\})*+)\}")
_FINAL_ANSWER = re.compile(
    r"final answer[*_ ]{0,4}(?:(?:is ?)?[:\uff1a]|(?P<in_passing>is\b))[*_\s]*+(?=([^\n]{0,1000}))",
    re.IGNORECASE,
)
_LATEX = re.compile(r"\\(?:text|math)[a-z]{0,4}|\\[,;! ]|\\(?=[\[\]()])|[{}]")
_COMMENTARY = re.compile(r" \(|[.,;!] | [-\u2013\u2014] | because | since ")
_BETWEEN_MOVES = re.compile(r"(?:[\s,;&+*_`'\"-]|and|then|\d{1,2}[.)])*+", re.IGNORECASE)
_LINE_BREAKS = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_UNSEEN = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\u202a-\u202e\u2060-\u2069\ufeff]")
_SPEAKER_TAG = re.compile(r"(?im)^[^\w\[\n]*+\[[^\]\n]*+\]?|\[\s*+(?:game|player\s*+\d++)\s*+\]")
_HARMLESS_TAG = re.compile(r"\W*+\d[\d\W]*+")


class Talk(Enum):
    """What a turn takes."""

    NONE = auto()
    ONLY = auto()
    WITH_MOVE = auto()
    MOVE_OPTIONAL = auto()


@dataclass(frozen=True)
class Grammar:
    spell: Callable[[str], str | None]
    """The game's own spelling of a move, legal or not, or None if the text is no move."""
    several: bool = False
    talk: Talk = Talk.NONE
    speakers: Collection[str] = ()
    """Other names that the game gives its seats."""


class NoActionError(Exception):
    def __init__(self, kind: Invalid, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


@dataclass(frozen=True)
class _Found:
    action: str
    start: int
    end: int


def read(reply: str, grammar: Grammar) -> str:
    """The action in a reply: a move, speech, or speech round a move."""
    text, cut_off = _drop_reasoning(_unwrap(reply.translate(_WIDE_BRACKETS).strip(), grammar))
    move = None if grammar.talk is Talk.ONLY else _find_move(text, grammar)
    if move and grammar.talk is Talk.NONE:
        return move.action
    may_just_talk = grammar.talk in (Talk.ONLY, Talk.MOVE_OPTIONAL)
    if (move or may_just_talk) and (speech := _speech(text, move, grammar)):
        return speech
    if cut_off:
        raise NoActionError(Invalid.CUT_OFF, "The reply was cut off before it gave an answer.")
    raise NoActionError(
        Invalid.UNREADABLE,
        "The reply was empty." if may_just_talk else "No move could be read from the reply.",
    )


def _unwrap(text: str, grammar: Grammar) -> str:
    """The stock client puts brackets round any reply that has none."""
    whole = _BRACKETED.fullmatch(text)
    return whole[1] if whole and not _spell(whole[1], grammar) else text


def _drop_reasoning(text: str) -> tuple[str, bool]:
    """What is left outside the think tags, and whether the last one was never closed."""
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _THINK_TAG.finditer(text):
        closes = bool(tag[1])
        if not thinking and closes:
            kept.clear()
        elif not thinking:
            kept.append(text[position : tag.start()])
        position, thinking = tag.end(), not closes
    if not thinking:
        kept.append(text[position:])
    return "".join(kept).strip(), thinking


def _find_move(text: str, grammar: Grammar) -> _Found | None:
    if boxes := list(_BOXED.finditer(text)):
        box = boxes[-1]
        if not _FINAL_ANSWER.search(text, box.end()):
            action = _stated_move(box[1], grammar)
            return _Found(action, *box.span()) if action else None
    if answers := list(_FINAL_ANSWER.finditer(text)):
        answer = answers[-1]
        if action := _stated_move(answer[2], grammar):
            # Several moves may run on below. And speech round a bracketed move must stay whole.
            start, end = answer.span(2)
            bracketed = _last_bracketed(text if grammar.several else text[:end], grammar, start)
            if bracketed and (grammar.several or bracketed.action == action):
                return bracketed
            return _Found(action, start, end)
        if not answer["in_passing"]:
            return _last_bracketed(text, grammar, answer.end())
    if found := _last_bracketed(text, grammar):
        return found
    last_line = text.rpartition("\n")[2]
    action = _spell(last_line, grammar)
    return _Found(action, len(text) - len(last_line), len(text)) if action else None


def _stated_move(answer: str, grammar: Grammar) -> str | None:
    """The move that an explicit answer opens with. Whatever follows it is commentary."""
    answer = _LATEX.sub("", answer)
    if grammar.several and (found := _last_bracketed(answer, grammar)):
        return found.action
    candidates = (answer, _COMMENTARY.split(answer, 1)[0], *_BRACKETED.findall(answer))
    return next(filter(None, (_spell(candidate, grammar) for candidate in candidates)), None)


def _last_bracketed(text: str, grammar: Grammar, start: int = 0) -> _Found | None:
    group: list[_Found] = []
    for bracket in reversed(deque(_BRACKETED.finditer(text, start), _BRACKETS_SEARCHED)):
        if group and not _BETWEEN_MOVES.fullmatch(text, bracket.end(), group[-1].start):
            break
        if len(bracket[1]) > MAX_MOVE_LENGTH:
            break  # It may be meant as the move, so no earlier one may stand in for it.
        if action := _spell(bracket[1], grammar):
            group.append(_Found(action, *bracket.span()))
            if not grammar.several:
                break
    if not group:
        return None
    return _Found(" ".join(move.action for move in reversed(group)), group[-1].start, group[0].end)


def _spell(text: str, grammar: Grammar) -> str | None:
    if len(text) > MAX_MOVE_LENGTH:
        return None
    words = unicodedata.normalize("NFKC", _UNSEEN.sub("", text)).split()
    whole = " ".join(words)
    if "[" in whole or "]" in whole:
        return None
    bare = whole.lstrip("*_`'\"$ ").rstrip("*_`'\"$.! ")
    # What looks like emphasis may be part of the move, as in [0 2 *].
    return (grammar.spell(bare) if bare else None) or (
        grammar.spell(whole) if bare != whole else None
    )


def _speech(text: str, move: _Found | None, grammar: Grammar) -> str:
    if len(text) > MAX_SPEECH_LENGTH:
        raise NoActionError(
            Invalid.ILLEGAL,
            f"Speech may be {MAX_SPEECH_LENGTH:,} characters long; this was {len(text):,}.",
        )
    if grammar.talk is Talk.ONLY:
        return _without_speaker_tags(_plain(text), grammar.speakers).strip()
    # The game looks for moves in the speech, so only the chosen one keeps its brackets.
    if move is None:
        return _plain(text).translate(_ROUND_BRACKETS).strip()
    before, after = (
        _plain(part).translate(_ROUND_BRACKETS) for part in (text[: move.start], text[move.end :])
    )
    return f"{before}{move.action}{after}".strip()


def _plain(text: str) -> str:
    return _UNSEEN.sub("", _LINE_BREAKS.sub("\n", text))


def _without_speaker_tags(text: str, speakers: Collection[str]) -> str:
    """A prompt opens each message with `[Speaker]` on a new line. Speech must not."""
    for speaker in speakers:
        text = text.replace(f"[{speaker}]", f"({speaker})")
    return _SPEAKER_TAG.sub(_round_tag, text)


def _round_tag(tag: re.Match[str]) -> str:
    return tag[0] if _HARMLESS_TAG.fullmatch(tag[0]) else tag[0].translate(_ROUND_BRACKETS)
