"""The `Turn` that a class-based agent is given on each turn, as it is under `arena rank`."""

from dataclasses import dataclass

from arena_play.prompts import Prompt


@dataclass(frozen=True, kw_only=True)
class Turn:
    prompt: Prompt
    messages: list[dict[str, str]]
    legal_moves: list[str] | None
    """The legal moves, or None if they cannot be listed or were left out of the prompt."""
    game: str
    match_id: int
    seat: int
    number: int
    """The number of this turn among the seat's own turns, counted from 1."""
    seconds_left: float

    def reserve(self, usd: float) -> None:
        self.prompt.reserve(usd)

    def report_cost(self, usd: float) -> None:
        self.prompt.report_cost(usd)
