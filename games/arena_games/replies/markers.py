"""The markers that models put round their reasoning and their answers.

A marker is known by its shape, so a new model family's are usually read without a change here.
Its name then says what it holds: reasoning, an answer, or something unknown, which is kept private.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from arena_games.replies.grammar import END_OF_ANSWER, Grammar, NoActionError, Talk
from arena_games.steps import Invalid

MAX_MARKERS = 1_000

_MARKER = re.compile(
    r"""(?=[<\[\u25c1aHt])(?:  # Looking at one character first makes the search much quicker.
    # Families whose markers are not a named pair: gpt-oss, Gemma, Muse, Inkling, Apertus, Pangu.
      (?P<opens_reasoning>
          <\|channel\|>\s?(?:analysis|commentary) | \A(?:assistant)?analysis(?=[A-Z])
        | <\|channel> | to=self<\|message\|> | <\|content_thinking\|> | <\|inner_prefix\|>
        | \[unused16\])
    | (?P<closes_reasoning>
          <\|channel\|>\s?final(?:[^\n]{0,40}?<\|message\|>)? | assistantfinal | <channel\|>
        | to=user<\|message\|> | <\|content(?:_text)?\|> | <\|inner_suffix\|> | \[unused17\]
        | Here(?:'s|\ is)\ my\ response:)
    | (?P<ends_message><\|(?:end|eom|end_message)\|>)
    | (?P<role><\|(?:start|begin|im_start)\|>(?:assistant)?)
    | <\|(?P<verb>open|close)\|>\ ?(?P<verb_name>\w{1,30})\ ?<\|sep\|>
    | (?P<left>[<\u25c1]|\[(?=/?[\w:|.-]{3}))
      (?P<name>[/|\uff5c]{0,2}[A-Za-z][\w:|.\-\u2581\uff5c]{0,40}+)
      (?:\ [\w-]{1,30}=(?:"[^"\n<>]{0,80}"|'[^'\n<>]{0,80}'))*+\ ?[>\]\u25b7]
    )""",
    re.VERBOSE,
)
_RARE_MARKERS = ("[/", "[unused1", "assistantfinal", "to=self<", "to=user<", " my response:")
_USUAL_START = re.compile(r"<[/|\uff5cA-Za-z]|\u25c1|\[[A-Z|\uff5c][^a-z]")
"""Where a marker can begin in a reply that has none of the rare ones."""
_GRANITE_OPENING = re.compile(r"Here(?:'s| is) my thought process:")
_PLAIN_ANSWER = re.compile(r"(?i)my response:|final answer|\\boxed|\n\W{0,9}\[[^\n]{1,300}\Z")
"""A pattern for the ordinary answer that ends the reasoning after Granite's opening words.

Other models open with those words too.
"""
_REASONING = re.compile(r"think|thought|reason|analys|scratch|reflect|monolog|inner|private|\bcot")
_ANSWER = re.compile(
    r"(?:final |my )?(?:answer|response|reply|solution|output|result|text|box|move|action|choice"
    r"|vote|guess|speech|say|message|public)|final"
)
_FORMATTING = re.compile(r"[abipu]|em|strong|code|pre|span|div|br|hr|su[bp]|[ou]l|li|h\d|t[rdh]")
_END_OF_OUTPUT = re.compile(
    r"s|im|turn|sentence|msg|message model|role|eo[st]( id)?|endoftext|return"
)
_OPENING_WORDS = {"begin", "start", "open"}
_CLOSING_WORDS = {"end", "stop", "close"}


class _Content(Enum):
    REASONING = auto()
    ANSWER = auto()
    UNKNOWN = auto()
    NOTHING = auto()
    """A control token, which is no part of the text."""


@dataclass(frozen=True)
class _Marker:
    start: int
    end: int
    holds: _Content
    name: str
    closes: bool
    is_token: bool = False
    """Whether the marker is written like <|this|>, which ordinary text never is."""


@dataclass
class Parts:
    text: str = ""
    """The reply without its reasoning. A marked answer follows "Final answer:"."""
    cut_off: bool = False
    """Whether the reply ended inside its reasoning."""
    unknown_block: str = ""
    """The text inside the last unknown pair of markers, which may have been meant as the answer."""
    after_block: str = ""


def split(reply: str, grammar: Grammar) -> Parts:
    if _GRANITE_OPENING.match(reply) and not _PLAIN_ANSWER.search(reply):
        return Parts(cut_off=True)
    markers = list(islice(_markers(reply, grammar), MAX_MARKERS + 1))
    if len(markers) > MAX_MARKERS:
        raise NoActionError(Invalid.UNREADABLE, f"A reply may have {MAX_MARKERS:,} tags.")
    closer_of = _closers(markers)
    parts, kept, position, block_at = Parts(), list[str](), 0, 0
    for marker in markers:
        if marker.start < position:
            continue
        kept.append(reply[position : marker.start])
        position, closer = marker.end, closer_of.get(marker)
        if marker.holds is _Content.ANSWER and not marker.closes:
            kept.append("\nFinal answer: ")
        elif marker.holds is _Content.ANSWER:
            kept.append(END_OF_ANSWER)
        elif marker.holds is _Content.NOTHING:
            continue
        elif marker.closes:
            # Some chat templates open the reasoning themselves, so a reply only closes it.
            if marker.holds is _Content.REASONING or position < len(reply):
                parts, kept, block_at = Parts(), [], 0
        elif closer:
            inside, position = reply[marker.end : closer.start], closer.end
            if marker.holds is _Content.UNKNOWN:
                if position == len(reply) and _is_plainly_a_move(inside, grammar):
                    kept.append(f"\nFinal answer: {inside}")
                else:
                    parts.unknown_block, block_at = inside, len(kept)
        elif marker.holds is _Content.REASONING or _opens_a_line(reply, marker):
            parts.cut_off = True
            break
        elif not marker.is_token:
            position = marker.start  # Ordinary text, such as "I suspect <Alice>".
    else:
        kept.append(reply[position:])
    parts.text, parts.after_block = "".join(kept).strip(), "".join(kept[block_at:]).strip()
    return parts


def _is_plainly_a_move(text: str, grammar: Grammar) -> bool:
    """Return whether the text is one move, and cannot be a short thought.

    It never is on a turn with talk, or in a game in which any word is a move.
    """
    if grammar.talk is not Talk.NONE or grammar.takes_any_word:
        return False
    return bool(grammar.move_in(text.strip().removeprefix("[").removesuffix("]")))


def _opens_a_line(reply: str, marker: _Marker) -> bool:
    return marker.end < len(reply) and (marker.start == 0 or reply[marker.start - 1] == "\n")


def _closers(markers: list[_Marker]) -> dict[_Marker, _Marker]:
    """Map each opening marker to the first later marker that closes it."""
    pairs: dict[_Marker, _Marker] = {}
    next_closer: dict[str, _Marker] = {}
    for marker in reversed(markers):
        if marker.closes:
            next_closer[marker.name] = marker
        elif closer := next_closer.get(marker.name) or (
            next_closer.get("") if marker.is_token else None
        ):
            pairs[marker] = closer
    return pairs


def _candidates(reply: str) -> Iterator[re.Match[str]]:
    """Yield what may be markers. Trying the whole pattern everywhere takes ten times as long."""
    if reply.startswith(("analysis", "assistant")) or any(each in reply for each in _RARE_MARKERS):
        yield from _MARKER.finditer(reply)
        return
    position = 0
    while start := _USUAL_START.search(reply, position):
        if found := _MARKER.match(reply, start.start()):
            yield found
        position = found.end() if found else start.start() + 1


def _markers(reply: str, grammar: Grammar) -> Iterator[_Marker]:
    closed_squares = {name.lower() for name in re.findall(r"\[/([\w:|.-]{1,40})\]", reply)}
    for found in _candidates(reply):
        span, kind = found.span(), found.lastgroup
        if kind in ("opens_reasoning", "closes_reasoning"):
            yield _Marker(*span, _Content.REASONING, "", kind == "closes_reasoning", is_token=True)
        elif kind in ("ends_message", "role"):
            yield _Marker(*span, _Content.NOTHING, "", kind == "ends_message")
        elif found["verb"]:
            yield _named(span, f"|{found['verb']}_{found['verb_name']}|")
        elif found["left"] == "[":
            if found["name"].lower().removeprefix("/") in closed_squares or _is_open_square(
                found, grammar
            ):
                yield _named(span, found["name"])
        elif not _FORMATTING.fullmatch(found["name"].lower().removeprefix("/")):
            yield _named(span, found["name"])


def _is_open_square(found: re.Match[str], grammar: Grammar) -> bool:
    """Return whether an unclosed [THINK] opens reasoning. In a word game it may be the move."""
    name, reply = found["name"], found.string
    if not (name.isupper() and _REASONING.search(name.lower())):
        return False
    if not grammar.move_in(name):
        return True
    return found.start() == 0 and (reply[found.end() :][:1].isalpha() or "[" in reply[1:])


def _named(span: tuple[int, int], written: str) -> _Marker:
    words = re.findall(r"[a-z0-9]+", written.lower())
    closes = "/" in written or not _CLOSING_WORDS.isdisjoint(words)
    name = " ".join(word for word in words if word not in {"of", *_OPENING_WORDS, *_CLOSING_WORDS})
    name = name.replace("thinking", "think")
    if _REASONING.search(name):
        holds = _Content.REASONING
    elif _END_OF_OUTPUT.fullmatch(name) or not name or written == "|message|":
        holds = _Content.NOTHING
    else:
        holds = _Content.ANSWER if _ANSWER.fullmatch(name) else _Content.UNKNOWN
    return _Marker(*span, holds, name, closes, is_token=written[0] in "|\uff5c")
