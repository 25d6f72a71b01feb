"""Sorting a seat's messages into the parts of a prompt: rules, events, board and request."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena_games.game import Game
from arena_games.prompts.history import SeatHistory, Turn
from arena_games.steps import GAME, Line, MessageType

_LISTS_MOVES = (
    r"(?:available|valid|legal|your(?: available| possible)?) (?:moves|actions|options|targets)"
)
_LINE_OF_MOVES = re.compile(rf"(?im)^ *{_LISTS_MOVES}(?: are)?:.*\n?")
_TRAILING_MOVES = re.compile(rf"(?is) *{_LISTS_MOVES}(?: are)?:.*")
_ANNOUNCED = MessageType.GAME_MESSAGE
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


@dataclass(frozen=True)
class Parts:
    """Each is a placeholder of a template, and is empty where there is nothing to show."""

    rules: str
    events: str
    board: str
    legal_moves: str
    refusal: str
    request: str


def gather(history: SeatHistory, turns: Sequence[Turn], *, legal_moves: bool) -> Parts:
    """The parts that cover these turns, for the request that ends the last of them."""
    game, view, own = history.game, turns[-1].view, turns[-1].after
    legal_moves = legal_moves and not game.prompting.hides_moves
    sorted_turns = [list(_sorted(history, turn, legal_moves)) for turn in turns]
    lines = [line for turn in sorted_turns for line in turn]
    boards = [text for kind, text in lines if kind == MessageType.BOARD]
    facts = [f"{name}: {view[key]}" for name, key in game.prompting.facts.items() if key in view]
    # With nothing hidden, the board and the list of moves say all that old descriptions did.
    is_open = bool(boards) and not (game.hidden or game.talk)
    last_valid = max(
        (number for number, turn in enumerate(turns) if turn.after and not turn.after.invalid),
        default=0,
    )
    events = [
        text
        for number, turn in enumerate(sorted_turns)
        for kind, text in turn
        if kind not in (MessageType.PROMPT, MessageType.BOARD)
        if not (is_open and kind == MessageType.ACTION_DESCRIPTION and number < last_valid)
    ]
    listed = ", ".join(view.get("legal") or ()) if legal_moves else ""
    return Parts(
        rules="\n\n".join(text for kind, text in lines if kind == MessageType.PROMPT),
        events="\n".join(events),
        board="\n".join(boards[-1:] + facts),
        legal_moves=listed,
        refusal=_reason(own.why_invalid) if own and own.is_asked_again else "",
        request=_request(game, view.get("talk", "none"), listed),
    )


def lay_out(parts: Parts, history: SeatHistory) -> str:
    some = history.game.prompting.lists_some_moves
    sections = (
        ("", parts.rules),
        ("What has happened:\n", parts.events),
        ("", parts.board),
        ("Your last reply was refused. ", parts.refusal),
        ("Valid moves include: " if some else "Valid moves: ", parts.legal_moves),
        ("", parts.request),
    )
    return "\n\n".join(heading + text for heading, text in sections if text)


def _sorted(history: SeatHistory, turn: Turn, legal_moves: bool) -> Iterator[tuple[int, str]]:
    """Each message's type and text, as a prompt shows it."""
    lines, own = turn.lines, turn.after
    if own and own.is_asked_again:
        lines = [line for line in lines[:-1] if not _is_move_of(history.seat, line)]  # No notice.
    if own and own.invalid and own.action:
        refused = (
            f"{_move(history, history.seat, own.action)} (refused: {_reason(own.why_invalid)})"
        )
        yield MessageType.PLAYER_ACTION, refused
    elif own and own.action and not any(_is_move_of(history.seat, line) for line in lines):
        yield MessageType.PLAYER_ACTION, _move(history, history.seat, own.action)
    # The game's own lists of moves stay only where we have none to show in their place.
    keeps_lists = legal_moves and not turn.view.get("legal")
    for sender, text, kind in lines:
        if kind == MessageType.PLAYER_ACTION and sender != GAME:
            yield kind, _move(history, sender, text)
            continue
        if kind == MessageType.BOARD and any(line[1:] == (text, _ANNOUNCED) for line in lines):
            continue
        stays_whole = keeps_lists or sender != GAME or kind == MessageType.PROMPT
        unlisted = text if stays_whole else _LINE_OF_MOVES.sub("", text)
        for part_kind, part in _with_board_apart(history, kind, unlisted):
            if part.strip():
                yield part_kind, part.strip("\n").rstrip()


def _with_board_apart(history: SeatHistory, kind: int, text: str) -> Iterator[tuple[int, str]]:
    hints = history.game.prompting
    if kind == MessageType.BOARD:
        yield _ANNOUNCED if hints.boards_are_events else kind, text
    elif hints.board_starts and (board := re.search(hints.board_starts, text)):
        yield kind, text[: board.start()]
        yield MessageType.BOARD, text[board.start() :]
    else:
        yield kind, text


def _is_move_of(seat: int, line: Line) -> bool:
    return (line[0], line[2]) == (seat, MessageType.PLAYER_ACTION)


def _move(history: SeatHistory, seat: int, action: str) -> str:
    """Speech is quoted on one line, so that it cannot pass for any other part of the prompt."""
    who = f"Player {seat}{' (you)' * (seat == history.seat)}"
    if _ONLY_MOVES.fullmatch(action):
        return f"{who}: {action}"
    return f"{who} said: {json.dumps(action, ensure_ascii=False)}"


def _reason(why_invalid: str) -> str:
    return _TRAILING_MOVES.sub("", why_invalid)


def _request(game: Game, talk: str, listed: str) -> str:
    is_a_choice = listed and talk == "none" and not game.prompting.lists_some_moves
    question = _CHOOSE if is_a_choice else f"{_ASK[talk]} {game.move_format}"
    return f"{_PRIVATE_REASONING}\nIt is your turn. {question}"
