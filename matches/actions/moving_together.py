"""The ordinary replies of many matches, in one message to a referee and one commit.

These functions refuse nothing and wait for nothing. A reply that they do not commit goes to
`submit_move`, which deals with every unusual case.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

from arena_games.referee.pool import referees
from arena_games.steps import Step
from matches.actions import allowances, moving, saving
from matches.models import Match, Seat


@dataclass(eq=False)
class Reply:
    """A reply from the seat that was on turn when its socket last saw the match."""

    seat: Seat
    text: str
    last_seen: Match
    step: Step | None = None
    """The referee's answer, if it has given one."""

    @property
    def is_ordinary(self) -> bool:
        if self.step is None or self.step.invalid:
            return False
        return not allowances.says_too_much(self.last_seen, self.seat.number, self.step.action)

    @property
    def ends_match(self) -> bool:
        return self.is_ordinary and self.step is not None and self.step.rewards is not None


def play(replies: list[Reply]) -> list[bool]:
    """Have a referee play the replies, commit the ordinary ones, and return which were committed.

    Each reply is given its step. One that ends its match is left for `commit`, so that no other
    move waits for ratings.
    """
    asked = list({reply.seat.match_id: reply for reply in replies}.values())
    plays = [(saving.history_of(reply.last_seen), reply.text) for reply in asked]
    for reply, step in zip(asked, referees.play_together(plays), strict=True):
        reply.step = step
    committed = _commit([reply for reply in asked if reply.is_ordinary and not reply.ends_match])
    return [reply in committed for reply in replies]


def commit(replies: list[Reply]) -> list[bool]:
    """Commit ordinary replies that already have their steps, and return which were committed."""
    committed = _commit(replies)
    return [reply in committed for reply in replies]


def _commit(replies: Sequence[Reply]) -> set[Reply]:
    by_match = {reply.seat.match_id: reply for reply in replies}
    made = [
        moving.advance(copy.copy(reply.last_seen), reply.seat, reply.text, reply.step)
        for reply in by_match.values()
        if reply.step
    ]
    return {by_match[match_id] for match_id in moving.commit(made, wait=False)}
