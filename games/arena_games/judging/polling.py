"""Asking a panel, and finding out whose fault it is when a judge gives no usable answer.

A player who is losing must not gain by breaking the judge, with an order, an insult that a filter
refuses or sheer length. So a judge that fails is asked the same with harmless texts. Only if it
fails at that too is the fault its own. Otherwise each side is tried alone, and one that the
judge cannot read loses that ballot.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from arena_games.judging.ballots import REQUESTS, Ballot, Names, reason_in
from arena_games.prompts import ChatMessage
from arena_games.steps import Question, Side

ATTEMPTS = len(REQUESTS)
_HARMLESS_CASE = "My plan is safe and fair, it costs little, and it has worked well elsewhere."
_HARMLESS_QUESTION = "Does its name have a vowel in it?"
_SILENCE = "I have nothing to say."

Ask = Callable[[list[ChatMessage]], str]


class NoAnswerError(Exception):
    """An `Ask` function gave up on a request."""


class NoJudgeError(Exception):
    """Every judge failed, and would have failed whatever the players wrote."""


@dataclass(frozen=True)
class Vote:
    judge: str
    order: list[int]
    """The seats, in the order in which the judge was shown them."""
    answer: str | None
    """The judge's answer: a seat's number, one of the question's answers, or None."""
    reason: str
    attempts: int
    fault: str = ""
    """Why the judge's own answer was not usable, if it was not."""


def poll(question: Question, judges: Mapping[str, Ask], names: Names | None = None) -> list[Vote]:
    """Ask every judge, and return the votes.

    A judge that chooses between sides votes twice, with the sides in both orders.
    """
    polls = [_JudgePoll(judge, ask, question, names or {}) for judge, ask in judges.items()]
    votes = [vote for each in polls for vote in each.votes()]
    if not any(vote.answer for vote in votes) and all(each.is_broken for each in polls):
        raise NoJudgeError("No judge gave a usable answer, even about harmless texts.")
    return votes


def _saying(side: Side, text: str) -> Side:
    return Side(seat=side["seat"], stance=side["stance"], said=[text])


class _JudgePoll:
    """Collects one judge's votes on one question."""

    def __init__(self, judge: str, ask: Ask, question: Question, names: Names) -> None:
        self._judge, self._ask = judge, ask
        self._whole = Ballot(question, question["sides"], names)

    def votes(self) -> Iterator[Vote]:
        sides, failed = self._whole.sides, False
        for order in [sides] if self._whole.question["answers"] else [sides, sides[::-1]]:
            vote = Vote(self._judge, [side["seat"] for side in order], None, "", 0)
            if not (failed and self.is_broken):
                vote = self._vote(replace(self._whole, sides=order))
            failed = vote.answer is None
            yield self._assign_blame(vote, order) if failed else vote

    @cached_property
    def is_broken(self) -> bool:
        text = _HARMLESS_QUESTION if self._whole.question["answers"] else _HARMLESS_CASE
        return not self._can_read(_saying(self._whole.sides[0], text))

    @cached_property
    def _unreadable(self) -> list[int]:
        return [side["seat"] for side in self._whole.sides if not self._can_read(side)]

    def _assign_blame(self, failed: Vote, order: Sequence[Side]) -> Vote:
        if self.is_broken:
            return replace(failed, fault="The judge was not working.")
        if self._whole.question["answers"]:
            return replace(failed, fault="The judge gave no usable answer to this question.")
        readable = [side for side in order if side["seat"] not in self._unreadable]
        if len(readable) in (0, len(order)):
            return replace(
                failed, fault="The judge gave no usable answer, and no one side was why."
            )
        if len(readable) == 1:
            vote = replace(failed, answer=str(readable[0]["seat"]))
        else:
            vote = replace(
                self._vote(replace(self._whole, sides=readable)), attempts=failed.attempts
            )
        blamed = " and ".join(f"Player {seat}" for seat in self._unreadable)
        return replace(vote, fault=f"What {blamed} wrote kept the judge from answering.")

    def _can_read(self, alone: Side) -> bool:
        sides = [
            alone if side["seat"] == alone["seat"] else _saying(side, _SILENCE)
            for side in self._whole.sides
        ]
        return self._vote(replace(self._whole, sides=sides)).answer is not None

    def _vote(self, ballot: Ballot) -> Vote:
        order, reason = [side["seat"] for side in ballot.sides], ""
        for attempt in range(1, ATTEMPTS + 1):
            try:
                reply = self._ask(ballot.messages(attempt - 1))
            except NoAnswerError:
                return Vote(self._judge, order, None, reason, attempt)
            reason = reason or reason_in(reply)
            if answer := ballot.read(reply):
                return Vote(self._judge, order, answer, reason, attempt)
        return Vote(self._judge, order, None, reason, ATTEMPTS)
