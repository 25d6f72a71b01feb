"""Verdicts for checks and sample prompts, which need a match to go on. No real match gets one."""

import zlib

from arena_games.judging.ballots import action_of
from arena_games.steps import Step


def any_verdict(step: Step) -> str:
    """Return an arbitrary valid verdict. The same question always gets the same one."""
    question = step.views["question"]
    allowed = question["answers"] or [str(side["seat"]) for side in question["sides"]]
    return action_of([allowed[zlib.crc32(str(question).encode()) % len(allowed)]])
