"""Playing many matches with one agent, several at a time."""

import asyncio
import inspect
import os
import queue
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Protocol

from tqdm import tqdm

from arena_play.agents import Turn
from arena_play.match import Match, Result, find_match
from arena_play.prompts import prompt_options
from arena_play.registration import identify
from arena_play.server import ArenaError


class Player(Protocol):
    def act(self, turn: Turn) -> str | Awaitable[str]: ...


Agent = Callable[[str], str | Awaitable[str]] | type[Player] | Player
Call = Callable[[Any, object], Any]
"""A function that calls an agent with one argument, and waits for the result if it is async."""


class PlayError(ArenaError):
    def __init__(self, cause: BaseException, results: list[Result]) -> None:
        super().__init__(f"Stopped after {len(results)} matches: {cause!r}")
        self.results = results


def play(
    agent: Agent,
    games: str | Sequence[str],
    matches: int = 100,
    concurrency: int = 8,
    *,
    model_name: str | None = None,
    model_description: str | None = None,
    email: str | None = None,
    model_token: str | None = None,
    server: str | None = None,
    progress: bool = True,
    prompt: str | None = "compact",
    legal_moves: bool = True,
    tools: bool = False,
) -> list[Result]:
    """Play rated matches with an agent, and return the results in the order that they ended.

    `model_name` defaults to ARENA_MODEL_NAME.
    """
    name = model_name or os.environ.get("ARENA_MODEL_NAME")
    if not name:
        raise ArenaError("Pass model_name= or set ARENA_MODEL_NAME.")
    if matches < 0 or concurrency < 1:
        raise ValueError("matches cannot be negative, and concurrency must be at least 1.")
    check_agent(agent)
    options = prompt_options(prompt or "compact", legal_moves)
    who = identify(server, name, model_description, email, model_token, tools=tools)
    ended: queue.SimpleQueue[Result | BaseException] = queue.SimpleQueue()
    results: list[Result] = []
    failures: list[BaseException] = []

    def one_match(call: Call) -> None:
        try:
            match = find_match(who, games, known_up=bool(results), options=options)
            ended.put(play_out(match, agent, call))
        except BaseException as error:
            ended.put(error)

    with agent_caller() as call, tqdm(total=matches, unit="match", disable=not progress) as bar:
        running = 0
        while True:
            while not failures and running < min(concurrency, matches - len(results)):
                threading.Thread(target=one_match, args=[call], daemon=True).start()
                running += 1
            if not running:
                break
            outcome, running = ended.get(), running - 1
            if isinstance(outcome, BaseException):
                failures.append(outcome)
            else:
                results.append(outcome)
                bar.set_postfix(Counter(result.outcome for result in results), refresh=False)
                bar.update()
    if failures:
        raise PlayError(failures[0], results) from failures[0]
    return results


def check_agent(agent: Agent) -> None:
    if not (_takes_prompts(agent) or hasattr(agent, "act")):
        raise TypeError("An agent is a function, or a class with a method act(turn).")


def play_out(match: Match, agent: Agent, call: Call) -> Result:
    takes_prompts, costs = _takes_prompts(agent), list[float]()
    try:
        own: Any = agent() if inspect.isclass(agent) and not takes_prompts else agent
        match.advance()
        while match.result is None:
            turn = match.turn
            reply = call(own, turn.prompt) if takes_prompts else call(own.act, turn)
            costs += [] if turn.prompt.cost is None else [turn.prompt.cost]
            match.advance(reply)
    except ArenaError:
        raise
    except BaseException:
        with suppress(ArenaError):
            match.resign()  # Otherwise the opponent would wait for a timeout.
        raise
    result = replace(match.result, cost=sum(costs) if costs else None)
    if not takes_prompts and hasattr(own, "on_end"):
        call(own.on_end, result)
    return result


def _takes_prompts(agent: Agent) -> bool:
    """Return whether the agent is called with a prompt, and not through `act(turn)`.

    A callable instance takes prompts even if it also has a method `act`.
    """
    return callable(agent) and not (inspect.isclass(agent) and hasattr(agent, "act"))


@contextmanager
def agent_caller() -> Iterator[Call]:
    """Yield a function that calls a sync or async agent and blocks until it returns.

    Async agents all run on one event loop in its own thread, whatever loop the caller has.
    """
    loop = asyncio.new_event_loop()

    def run() -> None:
        loop.run_forever()
        loop.close()

    async def awaited(value: Awaitable[Any]) -> Any:
        return await value

    def call(function: Any, argument: object) -> Any:
        value = function(argument)
        if inspect.isawaitable(value):
            return asyncio.run_coroutine_threadsafe(awaited(value), loop).result()
        return value

    threading.Thread(target=run, daemon=True).start()
    try:
        yield call
    finally:
        loop.call_soon_threadsafe(loop.stop)
