"""Finding a reply's bracketed moves, and telling from the nearby words which one is meant."""

import re
from collections import deque

from arena_games.replies.grammar import MAX_MOVE_LENGTH, Found, Grammar, Talk, ambiguous

BRACKETED = re.compile(r"\[([^\[\]]*+)\]")

_BRACKETS_SEARCHED = 200
_NEARBY = 200
"""How many characters beside a move are read as its context."""
_DECORATION = " \t\r*_`'\"$"

_SPEAKER = re.compile(r"game|player ?\d+", re.IGNORECASE)
_SPEECH_AFTER_LABEL = re.compile(r" ?:| +[A-Z\[\"]")
_RULED_OUT = re.compile(r"(?i)(?:\bnot|rather than|instead of|better than)[\s*_`'\"]*\Z")
_CHOSEN = re.compile(
    r"(?i)(?<!if )(?<!suppose )\b(?:(?:i|i'll|i will|let's|let me) (?:now |therefore )?"
    r"(?:play|choose|pick|select|take|go with|vote|vote for|bid|guess|move)"
    r"|my (?:final )?(?:move|vote|choice|answer|guess|bid)s?(?: is| are)?)[\s:*_`'\"]*\Z"
)
_EXPLAINS = re.compile(r"(?i)\b(?:because|since|which|block|threat|prevent|stop|forc|avoid|deny)")
_CONTRASTS = re.compile(r"(?i)\b(?:but|instead|however|better)\b")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_OPENS_A_SENTENCE = re.compile(r"(?:\A|[.!?:,]|\bI|\bI(?:'ll| will))[\s*_`]*+\Z")
_CLOSES_A_SENTENCE = re.compile(r"[*_`]*+(?:[.!]|[ \t\r]*+\n| ++[A-Z]| (?:your|the|that|it)\b)")
_TAKES_BACK = re.compile(r"(?i)\b(?:instead\b|wait[,.!]|actually\b|second thought|correction\b)")
_ALTERNATIVES = re.compile(r"(?i)(?:[ ,/*_`'\"]|or\b|and\b)*+")
_OR = re.compile(r"(?i)[\s,*_`'\"]*+(?:or|/)[\s*_`'\"]*+")
_BETWEEN_PARTS = re.compile(r"(?i)(?:[ \t,;&+*_`'\"-]|and|then|also|next|finally|\d{1,2}[.)])*+")
_LIST_ITEM = re.compile(
    r"(?i)(?:[\s#>*_`'\"+\u2022-]|\d{1,2}[.)]|and\b|then\b)*+"
    r"(?:(?P<label>[^\n:.!?\[\]]{1,60}?) ?(?::|->|\u2192| [-\u2013\u2014] ))?[\s*_`'\"]*+"
)
_GOES_ON = re.compile(r"(?i)\W*+(?:and|then|also)\b")
_HEADING = re.compile(r"\s*+(?:#.*|[*_].*[*_]|.{1,60}:)?\s*+")
_FINAL_LABEL = re.compile(r"(?i)\b(?:final|answer|therefore|summary|all|this turn|my \w+s)\b")
_OTHER_TURN_LABEL = re.compile(r"(?i)\b(?:last|previous|next) (?:turn|round)|reject|consider")
_OPTION_LABEL = re.compile(r"(?i)\b(?:option|alternative|either|or)\b|\bplan [a-c1-3]\b")


def all_moves(text: str, grammar: Grammar, start: int = 0) -> list[Found]:
    """Return the bracketed moves in order, without speakers' labels or moves the text rules out."""
    moves: list[Found] = []
    for bracket in deque(BRACKETED.finditer(text, start), _BRACKETS_SEARCHED):
        if len(bracket[1]) > MAX_MOVE_LENGTH:
            moves.clear()  # It may be meant as the move, so no earlier one may stand in for it.
        elif _is_label(text, bracket, grammar) or _RULED_OUT.search(_before(text, bracket.start())):
            continue
        elif action := grammar.move_in(bracket[1]):
            moves.append(Found(action, *bracket.span()))
    return moves


def last_move(text: str, grammar: Grammar, start: int = 0) -> Found | None:
    """Return the move, or the turn of several, that the text ends on. Raises if it is ambiguous."""
    moves = all_moves(text, grammar, start)
    if not moves:
        return None
    return _last_turn(text, moves, grammar) if grammar.several else _last_single(text, moves)


def is_chosen(text: str, move: Found) -> bool:
    """Return whether the move follows words such as "I play", or has a line to itself."""
    return bool(_CHOSEN.search(_before(text, move.start))) or _stands_alone(text, move)


def is_explanation(text: str, earlier_end: int, move: Found) -> bool:
    """Return whether the move only explains another, as [5] in "I play [4], which blocks [5]"."""
    return bool(_EXPLAINS.search(text, earlier_end, move.start)) and not is_chosen(text, move)


def _last_single(text: str, moves: list[Found]) -> Found:
    last = moves[-1]
    others = [move for move in moves if move.action != last.action]
    if not others:
        return last
    rival = others[-1]
    if rival is moves[-2]:
        between = text[rival.end : last.start]
        listed = between.strip(_DECORATION) == "\n" and _stands_alone(text, rival)
        if _ALTERNATIVES.fullmatch(between) or (listed and _stands_alone(text, last)):
            raise ambiguous()
    if is_chosen(text, last):
        return last
    if _SPEAKER.fullmatch(_line_before(text, last.start).strip(" []:")):
        raise ambiguous()  # The reply went on to write other seats' lines.
    for move in reversed(others):
        if _SENTENCE_END.search(text, move.end, last.start):
            break
        if is_chosen(text, move):
            if is_explanation(text, move.end, last):
                return move
            raise ambiguous()
    return last


def _last_turn(text: str, moves: list[Found], grammar: Grammar) -> Found:
    """Return the last turn of a game in which a turn may hold several moves.

    Moves belong to one turn if they stand side by side, or on the lines of one list.
    """
    runs = _runs(text, moves)
    turn = runs.pop()
    while runs and _continues_list(text, runs[-1], turn):
        turn = runs.pop() + turn
    if runs and _is_said_apart(text, runs[-1], turn, grammar):
        turn = runs.pop() + turn
    # A game with talk sees the other parts as speech, and objects by itself if they matter.
    if runs and grammar.talk is Talk.NONE and _may_be_more(text, runs[-1], turn):
        raise ambiguous()
    return _joined(turn)


def _runs(text: str, moves: list[Found]) -> list[list[Found]]:
    runs: list[list[Found]] = []
    for move in moves:
        if runs and _BETWEEN_PARTS.fullmatch(text, runs[-1][-1].end, move.start):
            runs[-1].append(move)
        else:
            runs.append([move])
    return runs


def _continues_list(text: str, earlier: list[Found], turn: list[Found]) -> bool:
    above, below = (
        _LIST_ITEM.fullmatch(_line_before(text, run[0].start)) for run in (earlier, turn)
    )
    lines = text[earlier[-1].end : turn[0].start].split("\n")
    if not (above and below and 1 < len(lines) < 9 and all(map(_HEADING.fullmatch, lines[1:-1]))):
        return False
    label, own_label = above["label"] or "", " ".join([*lines[1:-1], below["label"] or ""])
    sums_up = _stands_alone(text, _joined(turn)) and _repeats(turn, earlier) and above[0].strip()
    if sums_up or _FINAL_LABEL.search(own_label) or _OTHER_TURN_LABEL.search(label):
        return False
    if _TAKES_BACK.search(own_label):
        return False
    if _OPTION_LABEL.search(f"{label} {own_label}") or _OTHER_TURN_LABEL.search(own_label):
        raise ambiguous()
    return True


def _is_said_apart(text: str, earlier: list[Found], turn: list[Found], grammar: Grammar) -> bool:
    """Return whether an earlier move that is a sentence by itself belongs to the same turn.

    An example is [Accept] in "Deal. [Accept] Now one from me: [Offer: ...]".
    """
    between = text[earlier[-1].end : turn[0].start]
    return bool(
        grammar.may_precede(earlier[-1].action, turn[0].action)
        and _OPENS_A_SENTENCE.search(_line_before(text, earlier[0].start))
        and _CLOSES_A_SENTENCE.match(between)
        and not (_TAKES_BACK.search(between) or _OPTION_LABEL.search(between))
    )


def _may_be_more(text: str, earlier: list[Found], turn: list[Found]) -> bool:
    """Return whether moves in the prose just before the turn may have been meant as parts of it."""
    between = text[earlier[-1].end : turn[0].start]
    if _OR.fullmatch(between):
        return True
    opening = _line_before(text, turn[0].start)
    starts_a_list = _LIST_ITEM.fullmatch(opening) and not _GOES_ON.match(opening)
    introduced = starts_a_list or is_chosen(text, turn[0]) or _FINAL_LABEL.search(between[-60:])
    return not (introduced or _CONTRASTS.search(between) or _repeats(turn, earlier))


def _repeats(turn: list[Found], earlier: list[Found]) -> bool:
    return {move.action for move in earlier} <= {move.action for move in turn}


def _joined(turn: list[Found]) -> Found:
    return Found(" ".join(move.action for move in turn), turn[0].start, turn[-1].end)


def _is_label(text: str, bracket: re.Match[str], grammar: Grammar) -> bool:
    """Return whether the brackets are a speaker's label, as in "[Player 5] Good game".

    A model writes such labels when it imitates the log.
    """
    return bool(
        (_SPEAKER.fullmatch(bracket[1]) or bracket[1] in grammar.speakers)
        and not _line_before(text, bracket.start()).strip(_DECORATION)
        and _SPEECH_AFTER_LABEL.match(text, bracket.end())
    )


def _stands_alone(text: str, move: Found) -> bool:
    after = text[move.end : move.end + _NEARBY].partition("\n")[0]
    return not (_line_before(text, move.start) + after).strip(f"{_DECORATION}.!")


def _before(text: str, position: int) -> str:
    return text[max(position - 40, 0) : position]


def _line_before(text: str, position: int) -> str:
    return text[max(position - _NEARBY, 0) : position].rpartition("\n")[2]
