"""What a model was sent for each of its moves: building it, storing it and reading it back.

The text itself is stored, so it stays exact whatever becomes of the builder or the catalog.
"""

import json
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import F

from agents.models import Kind, Player
from arena_games import prompts
from arena_games.prompts import ChatMessage
from arena_games.steps import Line, as_prompt, lines_for
from matches import queries
from matches.models import Match, Move, Seat, SentPrompt
from matches.records.private_prompts import Audience, Withheld


class LatestTexts:
    """Rebuilds full prompts from one match's stored differences, which must be added in order."""

    def __init__(self) -> None:
        self._by_seat: dict[int, str] = {}

    def add(self, stored: SentPrompt) -> str:
        text = self._by_seat[stored.seat] = stored.after(self._by_seat.get(stored.seat, ""))
        return text


class PromptWriter:
    """Stores one seat's prompts. It remembers the earlier ones, and so reads each only once."""

    def __init__(self) -> None:
        self._previous, self._read_until = "", 0

    def store(self, match: Match, seat: int, messages: Sequence[ChatMessage]) -> None:
        # What we stored last is read back too, since another worker may have replaced it.
        number, text = match.move_count + 1, json.dumps(messages, ensure_ascii=False)
        for stored in queries.prompts_between(match.pk, seat, self._read_until, number):
            self._previous = stored.after(self._previous)
        self._read_until, starts_with = match.move_count, self._previous.startswith
        shared = bisect(range(1, len(text) + 1), False, key=lambda end: not starts_with(text[:end]))
        queries.store_prompt(match.pk, number, seat, shared, text[shared:])


def erase(player: Player) -> None:
    """Delete all that this player was sent."""
    SentPrompt.objects.filter(match__seats__player=player, match__seats__number=F("seat")).delete()


class Sent(NamedTuple):
    """What a model was sent for one move, as far as the reader may see it."""

    messages: list[ChatMessage] | None = None
    """The messages, or None if no model of ours made the move or they are all withheld."""
    is_withheld: bool = False
    """Whether some or all of the messages are private."""


@dataclass
class Reader:
    """Gives the messages sent for each move of one match. Pass it the moves in order."""

    stored: dict[int, SentPrompt] = field(default_factory=dict)
    """The stored prompts, by move number."""
    withheld: dict[int, Withheld] = field(default_factory=dict)
    """What is hidden from the reader, for each seat that a model of ours took."""
    system_prompts: dict[int, str] = field(default_factory=dict)
    """The system prompt of each seat whose hosted model uses the `log` prompt format."""
    _texts: LatestTexts = field(default_factory=LatestTexts)
    _lines: dict[int, list[Line]] = field(default_factory=lambda: defaultdict(list))

    def next(self, move: Move) -> Sent:
        sent: list[ChatMessage] | None = None
        if stored := self.stored.get(move.number):
            sent = json.loads(self._texts.add(stored))
        elif move.seat in self.system_prompts:
            # Release 0.1.0 stored no prompts. It sent the log, which the moves still hold.
            system, log = self.system_prompts[move.seat], as_prompt(self._lines[move.seat])
            sent = prompts.with_system(system, log)
        for seat in self.system_prompts:
            self._lines[seat] += lines_for(seat, move.messages)
        if sent is None or move.seat is None or move.by_stand_in:
            return Sent()
        shown = self.withheld.get(move.seat, Withheld.NOTHING).applied_to(sent)
        return Sent(shown, is_withheld=shown != sent)


def readers(matches: Sequence[Match], audience: Audience) -> dict[int, Reader]:
    found = {match.pk: Reader() for match in matches}
    for prompt in SentPrompt.objects.filter(match__in=matches):
        found[prompt.match_id].stored[prompt.move_number] = prompt
    prompted = [match for match in matches if match.worker_seats or found[match.pk].stored]
    seats = Seat.objects.filter(match__in=prompted, player__kind__in=(Kind.HOSTED, Kind.VARIANT))
    for seat in seats.select_related("player__endpoint"):
        reader, player = found[seat.match_id], seat.player
        reader.withheld[seat.number] = audience.withheld_of(player)
        if player.kind == Kind.HOSTED and player.endpoint.prompt == "log":
            reader.system_prompts[seat.number] = player.endpoint.system_prompt
    return found


def of_move(match: Match, moves: Sequence[Move], audience: Audience) -> Sent:
    """Return what was sent for the last of these moves, which run from the opening."""
    reader, sent = readers([match], audience)[match.pk], Sent()
    for move in moves:
        sent = reader.next(move)
    return sent
