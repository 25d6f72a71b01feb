"""Sorting a seat's messages into the parts of a prompt: rules, events, board and request."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from arena_games.game import Game
from arena_games.prompts.history import SeatHistory, Turn
from arena_games.steps import GAME, Line, MessageType

_LISTS_MOVES = (
    r"(?:available|valid|legal|your(?: available| possible)?) (?:moves|actions|options|targets)"
)
_LINE_OF_MOVES = re.compile(rf"(?im)^ *{_LISTS_MOVES}(?: are)?:.*\n?")
_TRAILING_MOVES = re.compile(rf"(?is) *{_LISTS_MOVES}(?: are)?:.*")
# Plain numbers, which compare faster than members of an enum.
_PROMPT, _ACTION, _DESCRIPTION, _ANNOUNCED, _BOARD = (kind.value for kind in [*MessageType][:5])
_ONLY_MOVES = re.compile(r"(?:\[[^\[\]\n]*\] ?)+")

# This wording was chosen by trial (benchmarks/legal_replies.py). It leaves a strong model free to
# reason, and ends on a question that a very small one answers with a move.
_PRIVATE_REASONING = "If you reason first, do it inside <think></think>, which stays private."
_CHOOSE = "Which of the valid moves do you play? Answer with one move, in square brackets."
_ASK = {
    "none": "What is your move?",
    "only": "What do you say? Other players will read your answer.",
    "with_move": "What is your move? Other players will read your whole answer.",
    "move_optional": "What do you say or do? Other players will read your whole answer.",
}


@dataclass
class Parts:
    """The parts of a prompt. Each is a template placeholder, and is empty with nothing to show."""

    rules: str
    events: str
    board: str
    legal_moves: str
    refusal: str
    request: str


@dataclass(slots=True)
class _SortedMessages:
    """The messages of some turns, by kind. Every text starts with its separator."""

    legal_moves: bool
    turns: int = 0
    rules: str = ""
    events: str = ""
    undescribed: str = ""
    """The events without the game's descriptions of moves."""
    board: str = ""

    def then(self, later: "_SortedMessages") -> "_SortedMessages":
        return _SortedMessages(
            self.legal_moves,
            self.turns + later.turns,
            self.rules + later.rules,
            self.events + later.events,
            self.undescribed + later.undescribed,
            later.board or self.board,
        )


def gather(history: SeatHistory, turns: Sequence[Turn], *, legal_moves: bool) -> Parts:
    """Return the parts of a prompt that covers these turns and asks for a reply to the last one."""
    game, view, own = history.game, turns[-1].view, turns[-1].after
    legal_moves = legal_moves and not game.prompting.hides_moves
    last_valid = len(turns) - 1
    while last_valid and (not (move := turns[last_valid].after) or move.invalid):
        last_valid -= 1
    old, new = (
        _before(history, turns, last_valid, legal_moves),
        _sort(history, turns[last_valid], legal_moves),
    )
    for turn in turns[last_valid + 1 :]:
        new = new.then(_sort(history, turn, legal_moves))
    board = new.board or old.board
    # With nothing hidden, the board and the list of moves say all that old descriptions did.
    is_open = board and not (game.hidden or game.talk)
    for name, key in game.prompting.facts.items():
        board += f"\n{name}: {view[key]}" if key in view else ""
    listed = ", ".join(view.get("legal") or ()) if legal_moves else ""
    return Parts(
        (old.rules + new.rules)[2:],
        ((old.undescribed if is_open else old.events) + new.events)[1:],
        board[1:],
        listed,
        _reason(own.why_invalid) if own and own.is_asked_again else "",
        _request(game, view.get("talk", "none"), listed),
    )


def lay_out(parts: Parts, history: SeatHistory) -> str:
    text = f"{parts.rules}\n\n" if parts.rules else ""
    if parts.events:
        text += f"What has happened:\n{parts.events}\n\n"
    if parts.board:
        text += f"{parts.board}\n\n"
    if parts.refusal:
        text += f"Your last reply was refused. {parts.refusal}\n\n"
    if parts.legal_moves:
        title = "Valid moves include" if history.game.prompting.lists_some_moves else "Valid moves"
        text += f"{title}: {parts.legal_moves}\n\n"
    return text + parts.request


def _before(
    history: SeatHistory, turns: Sequence[Turn], count: int, legal_moves: bool
) -> _SortedMessages:
    """Return the sorted messages of the first `count` turns.

    For a whole history, the work resumes from the previous prompt's cached result.
    """
    is_whole = turns is history.turns
    found: _SortedMessages | None = history.memo if is_whole else None
    if found is None or found.legal_moves != legal_moves or found.turns > count:
        found = _SortedMessages(legal_moves)
    for turn in turns[found.turns : count]:
        found = found.then(_sort(history, turn, legal_moves))
    if is_whole:
        history.memo = found
    return found


def _sort(history: SeatHistory, turn: Turn, legal_moves: bool) -> _SortedMessages:
    """Return one turn's messages as a prompt shows them. Only its last board is kept."""
    found: _SortedMessages | None = turn.memo
    if found is not None and found.legal_moves == legal_moves:
        return found
    lines, own, seat, hints = turn.lines, turn.after, history.seat, history.game.prompting
    if own and own.invalid and not own.fatal:
        # Drop the refused move, and the notice of its refusal, which is the last line.
        lines = [line for line in lines[:-1] if not _is_move_of(seat, line)]
    # The game's own lists of moves stay only where we have none to show in their place.
    keeps_lists = legal_moves and not turn.view.get("legal")
    rules = events = undescribed = board = ""
    has_board = own_move_is_shown = False
    for sender, text, kind in reversed(lines):
        if kind == _ACTION and sender != GAME:
            text = _move(seat, sender, text)
            events, undescribed = text + events, text + undescribed
            own_move_is_shown |= sender == seat
            continue
        starts = hints.board_starts
        if kind == _BOARD:
            if (has_board and not hints.boards_are_events) or (sender, text, _ANNOUNCED) in lines:
                continue
            kind, starts = _ANNOUNCED if hints.boards_are_events else kind, ""
        if ":" in text and not (keeps_lists or sender != GAME or kind == _PROMPT):
            text = _without_lists(text)
        if starts and (inside := re.search(starts, text)):
            within, text = text[inside.start() :].rstrip().lstrip("\n"), text[: inside.start()]
            board = board or (within and f"\n{within}")
        if not (text := text.rstrip().lstrip("\n")):
            continue
        if kind == _DESCRIPTION:
            events = f"\n{text}{events}"
        elif kind == _BOARD:
            board, has_board = board or f"\n{text}", True
        elif kind == _PROMPT:
            rules = f"\n\n{text}{rules}"
        else:
            events, undescribed = f"\n{text}{events}", f"\n{text}{undescribed}"
    if own and own.action and (own.invalid or not own_move_is_shown):
        refused = f" (refused: {_reason(own.why_invalid)})" if own.invalid else ""
        text = _move(seat, seat, own.action) + refused
        events, undescribed = text + events, text + undescribed
    turn.memo = found = _SortedMessages(legal_moves, 1, rules, events, undescribed, board)
    return found


@lru_cache(1024)
def _without_lists(text: str) -> str:
    lowered = text.casefold()
    may_list = "moves" in lowered or "ions" in lowered or "targets" in lowered
    return _LINE_OF_MOVES.sub("", text) if may_list else text  # The pattern is slow to fail.


def _is_move_of(seat: int, line: Line) -> bool:
    return (line[0], line[2]) == (seat, _ACTION)


@lru_cache(1024)
def _move(viewer: int, seat: int, action: str) -> str:
    """Return a move's line. Speech is quoted, so that it cannot pass for a part of the prompt."""
    who = f"\nPlayer {seat}{' (you)' * (seat == viewer)}"
    if _ONLY_MOVES.fullmatch(action):
        return f"{who}: {action}"
    return f"{who} said: {json.dumps(action, ensure_ascii=False)}"


def _reason(why_invalid: str) -> str:
    return _TRAILING_MOVES.sub("", why_invalid)


def _request(game: Game, talk: str, listed: str) -> str:
    is_a_choice = listed and talk == "none" and not game.prompting.lists_some_moves
    question = _CHOOSE if is_a_choice else f"{_ASK[talk]} {game.move_format}"
    return f"{_PRIVATE_REASONING}\nIt is your turn. {question}"
