"""A game as an OpenEnv server. Each connection to `/ws` has a match of its own."""

import socket
import uuid
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from openenv.core import env_server
from openenv.core.env_server.types import EnvironmentMetadata
from pydantic import Field

from arena_games import Reply, prompts
from arena_games.training.episodes import Episodes

MOST_SESSIONS = 10_000


class ArenaAction(env_server.Action):
    reply: str = Field(description="The model's whole reply, reasoning and all.")
    cut_off: bool = Field(False, description="It reached its token limit, so it is invalid.")
    refused: bool = Field(False, description="The model refused, so it is invalid.")


class ArenaObservation(env_server.Observation):
    prompt: str = Field(description="All the messages but the system prompt, as one text.")
    messages: list[dict[str, str]] = Field(description="What the site would send to a model.")
    legal_moves: list[str] | None = Field(description="Null where they cannot be listed.")
    seat: int
    role: str
    action: str | None = Field(None, description="What was read from the last reply.")
    invalid: str | None = Field(None, description="unreadable, illegal or cut_off.")
    regret: float | None = Field(None, description="Of the last move, if regret has a weight.")
    reason: str | None = Field(None, description="Why the match ended.")


class ArenaState(env_server.State):
    game: str
    seed: int | None = Field(None, description="It gives away the deal, so show it to no model.")


class ArenaEnv(env_server.Environment[ArenaAction, ArenaObservation, ArenaState]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, game: str, **options: Any) -> None:
        super().__init__()
        self._episodes = Episodes(game, **options)
        self._match = self._episodes.env
        self._state = ArenaState(game=self._match.game.id)

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        seat: int | None = None,
        **unknown: Any,
    ) -> ArenaObservation:
        if unknown:
            raise ValueError(f"reset takes seed, episode_id and seat, not {min(unknown)!r:.80}.")
        if not (seed is None or type(seed) is int):
            raise ValueError(f"A seed must be a whole number, not {seed!r:.80}.")
        info = self._episodes.reset(seed, seat)
        self._state = ArenaState(
            episode_id=episode_id or str(uuid.uuid4()), game=self._state.game, seed=self._match.seed
        )
        return self._observe(info)

    def step(
        self, action: ArenaAction, timeout_s: float | None = None, **_: Any
    ) -> ArenaObservation:
        if self._state.seed is None:
            raise ValueError(
                "Call reset first, on the same connection to /ws. HTTP keeps no match."
            )
        reply = Reply(action.reply, cut_off=action.cut_off, refused=action.refused)
        reward, is_over, info = self._episodes.step(reply)
        self._state.step_count += 1
        return self._observe(info | {"reward": reward, "done": is_over})

    @property
    def state(self) -> ArenaState:
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        game = self._match.game
        return EnvironmentMetadata(
            name=game.id, description=game.description, version=str(game.rules_version)
        )

    def _observe(self, fields: dict[str, Any]) -> ArenaObservation:
        messages = self._match.get_messages()
        return ArenaObservation(prompt=prompts.as_one_text(messages), messages=messages, **fields)


def app(game: str, *, sessions: int = 64, **options: Any) -> FastAPI:
    """Return an ASGI app. `options` are those of the Gymnasium environment."""
    if not 1 <= sessions <= MOST_SESSIONS:
        raise ValueError(f"sessions must be from 1 to {MOST_SESSIONS:,}, not {sessions}.")
    make = partial(ArenaEnv, game, **options)
    trial = make()
    trial.reset()  # A mistake in the options should stop the server, and not each client.
    served = env_server.create_app(
        make,
        ArenaAction,
        ArenaObservation,
        env_name=trial.state.game,
        max_concurrent_envs=sessions,
        state_cls=ArenaState,
    )
    served.add_exception_handler(
        ValueError, lambda _, error: JSONResponse({"detail": str(error)}, 422)
    )
    return served


def serve(served: FastAPI, host: str, port: int) -> None:
    """Print the server's address, and serve until the process is stopped."""
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    with socket.create_server((host, port), family=family) as listener, suppress(KeyboardInterrupt):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"Serving OpenEnv at http://{shown}:{listener.getsockname()[1]}", flush=True)
        # A client that is generating may not answer pings for minutes.
        config = uvicorn.Config(served, log_level="warning", ws_ping_timeout=None)
        uvicorn.Server(config).run([listener])
