"""What a model was sent for each of its moves: building it, storing it and reading it back.

The text itself is stored, so it stays exact whatever becomes of the builder or the catalog.
"""

import json
import os
from collections.abc import Iterable, Mapping, Sequence

from agents.models import Endpoint
from arena_games import catalog, prompts
from arena_games.prompts import ChatMessage, SeatHistory
from arena_games.steps import Line, as_prompt, lines_for
from arena_lib import sql
from matches.models import Match, Move, SentPrompt

_EARLIER = "WHERE match_id = %s AND seat = %s AND move_number < %s ORDER BY move_number"
_STORE = """
    INSERT INTO matches_sentprompt (match_id, move_number, seat, shared, rest)
    VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (match_id, move_number) DO UPDATE SET shared = excluded.shared, rest = excluded.rest
"""
"""A turn is taken up again after a crash, or with a shorter prompt."""


class LatestTexts:
    """Each seat's latest prompt in full, when it is shown one match's stored prompts in order."""

    def __init__(self) -> None:
        self._by_seat: dict[int, str] = {}

    def add(self, stored: SentPrompt) -> str:
        text = self._by_seat[stored.seat] = stored.after(self._by_seat.get(stored.seat, ""))
        return text


def history_of(match: Match, seat: int, moves: Iterable[Move]) -> SeatHistory:
    history = SeatHistory(catalog.games()[match.game], seat)
    for move in moves:
        history.add(move, move.seat, move.reply)
    return history


def store(match: Match, seat: int, messages: Sequence[ChatMessage]) -> None:
    number = match.move_count + 1
    earlier = sql.load(SentPrompt, _EARLIER, match.pk, seat, number)
    previous, text = "", json.dumps(messages, ensure_ascii=False)
    texts = LatestTexts()
    for stored in earlier:
        previous = texts.add(stored)
    shared = len(os.path.commonprefix([previous, text]))  # noqa: RUF071 (these are no paths)
    sql.run(_STORE, match.pk, number, seat, shared, text[shared:])


class Reader:
    """Gives each move's messages, when it is shown the moves of one match in order."""

    def __init__(self, stored: Iterable[SentPrompt], system_prompts: Mapping[int, str]) -> None:
        """`system_prompts` has an entry for each seat whose hosted model is sent the log."""
        self._stored = {prompt.move_number: prompt for prompt in stored}
        self._system_prompts = system_prompts
        self._texts = LatestTexts()
        self._lines: dict[int, list[Line]] = {seat: [] for seat in system_prompts}

    def next(self, move: Move) -> list[ChatMessage] | None:
        """None for a move that no hosted model made."""
        sent: list[ChatMessage] | None = None
        if stored := self._stored.get(move.number):
            sent = json.loads(self._texts.add(stored))
        elif move.seat in self._lines:
            # Release 0.1.0 stored no prompts. It sent the log, which the moves still hold.
            system, log = self._system_prompts[move.seat], as_prompt(self._lines[move.seat])
            sent = prompts.with_system(system, log)
        for seat, lines in self._lines.items():
            lines += lines_for(seat, move.messages)
        return None if move.by_stand_in else sent


def readers(matches: Sequence[Match]) -> dict[int, Reader]:
    stored: dict[int, list[SentPrompt]] = {match.pk: [] for match in matches}
    system_prompts: dict[int, dict[int, str]] = {match.pk: {} for match in matches}
    for prompt in SentPrompt.objects.filter(match__in=matches):
        stored[prompt.match_id].append(prompt)
    if with_workers := [match for match in matches if match.worker_seats]:
        hosted = Endpoint.objects.filter(prompt="log", player__seats__match__in=with_workers)
        columns = ("player__seats__match", "player__seats__number", "system_prompt")
        for match_id, seat, system_prompt in hosted.values_list(*columns):
            system_prompts[match_id][seat] = system_prompt
    return {pk: Reader(stored[pk], system_prompts[pk]) for pk in stored}


def of_move(match: Match, moves: Sequence[Move]) -> list[ChatMessage] | None:
    """For the last of these moves, which run from the opening."""
    reader, sent = readers([match])[match.pk], None
    for move in moves:
        sent = reader.next(move)
    return sent
