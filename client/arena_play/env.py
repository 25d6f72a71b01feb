"""An online match with the interface of a TextArena environment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from types import SimpleNamespace
from typing import Any

from arena_play.match import GAME, Match, as_prompt, find_match
from arena_play.prompts import prompt_options
from arena_play.registration import Identity, identify
from arena_play.server import ArenaError

_GAME_MESSAGE = 4


class _Prompt(str):
    """A prompt string that yields the new messages when iterated, for TextArena's wrappers."""

    messages: list[Any]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.messages)


class OnlineEnv:
    def __init__(
        self,
        who: Identity,
        games: str | Sequence[str],
        *,
        prompts: bool,
        options: Mapping[str, str] = {},
    ) -> None:
        self.state = SimpleNamespace(role_mapping={GAME: "GAME"})  # The wrappers read this.
        self.match: Match | None = None
        self._who, self._games, self._prompts = who, games, prompts
        self._options = options
        self._handed_out = 0

    def reset(self, num_players: int | None = None, seed: int | None = None) -> None:
        """Queue, and wait for the first turn. The site chooses the players and the seed."""
        self.close()
        self.match = find_match(
            self._who, self._games, known_up=self.match is not None, options=self._options
        )
        self._handed_out = 0
        self.match.advance()
        if self.match.result:
            over = f"The match ended before your first turn. {self.match.result.reason}"
            self.match.seen.append((GAME, over, _GAME_MESSAGE))

    def get_observation(self) -> tuple[int, Any]:
        from textarena import ObservationType  # Slow to import, and `play` does without it.

        match = self._started()
        if self._options:
            return match.seat or 0, match.prompt
        new = match.seen[self._handed_out :]
        self._handed_out = len(match.seen)
        messages = [(sender, text, ObservationType(kind)) for sender, text, kind in new]
        if not self._prompts:
            return match.seat or 0, messages
        prompt = _Prompt(as_prompt(match.seen))
        prompt.messages = messages
        return match.seat or 0, prompt

    def step(self, action: str) -> tuple[bool, dict[str, Any]]:
        match = self._started()
        if match.result is None:
            match.advance(action)
        info = asdict(match.result) if match.result else {}
        return match.result is not None, info | (
            {"invalid": match.invalid} if match.invalid else {}
        )

    def close(self) -> tuple[dict[int, float | None], dict[int, dict[str, Any]]]:
        """Resign the match if it is unfinished, and return the seat's reward and result."""
        if self.match:
            self.match.resign()
        if not (self.match and self.match.result):
            return {}, {}
        seat, result = self.match.seat or 0, self.match.result
        return {seat: result.reward}, {seat: asdict(result)}

    def _started(self) -> Match:
        if self.match is None:
            raise ArenaError("Call reset() first.")
        return self.match


def make_online(
    env_id: str | Sequence[str],
    model_name: str,
    model_description: str | None = None,
    email: str | None = None,
    model_token: str | None = None,
    agent: object = None,
    server: str | None = None,
    *,
    prompt: str | None = None,
    legal_moves: bool = True,
    tools: bool = False,
) -> OnlineEnv:
    """Return an environment whose `reset` finds an online match. `server` defaults to ARENA_URL."""
    options = prompt_options(prompt, legal_moves)
    who = identify(server, model_name, model_description, email, model_token, tools=tools)
    return OnlineEnv(who, env_id, prompts=agent is not None, options=options)
