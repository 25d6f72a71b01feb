"""Many matches, several at a time."""

import asyncio
import inspect
import os
import queue
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from tqdm import tqdm

from arena_play.match import Match, Result, find_match
from arena_play.prompts import prompt_options
from arena_play.registration import identify
from arena_play.server import ArenaError

Agent = Callable[[str], str | Awaitable[str]]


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
    prompt: str | None = None,
    legal_moves: bool = True,
) -> list[Result]:
    """Results in the order that the matches ended. `model_name` defaults to ARENA_MODEL_NAME."""
    name = model_name or os.environ.get("ARENA_MODEL_NAME")
    if not name:
        raise ArenaError("Pass model_name= or set ARENA_MODEL_NAME.")
    if matches < 0 or concurrency < 1:
        raise ValueError("matches cannot be negative, and concurrency must be at least 1.")
    options = prompt_options(prompt, legal_moves)
    who = identify(server, name, model_description, email, model_token)
    ended: queue.SimpleQueue[Result | BaseException] = queue.SimpleQueue()
    results: list[Result] = []
    failures: list[BaseException] = []

    def one_match(ask: Callable[[str], str]) -> None:
        try:
            match = find_match(who, games, known_up=bool(results), options=options)
            ended.put(_play_out(match, ask))
        except BaseException as error:
            ended.put(error)

    with _blocking(agent) as ask, tqdm(total=matches, unit="match", disable=not progress) as bar:
        running = 0
        while True:
            while not failures and running < min(concurrency, matches - len(results)):
                threading.Thread(target=one_match, args=[ask], daemon=True).start()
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


def _play_out(match: Match, ask: Callable[[str], str]) -> Result:
    match.advance()
    while match.result is None:
        try:
            match.advance(ask(match.prompt))
        except ArenaError:
            raise
        except BaseException:
            with suppress(ArenaError):
                match.resign()  # Or the opponent would sit out the clock.
            raise
    return match.result


@contextmanager
def _blocking(agent: Agent) -> Iterator[Callable[[str], str]]:
    """An async agent runs on one loop in a thread of its own, whatever loop the caller has."""
    loop = asyncio.new_event_loop()

    def run() -> None:
        loop.run_forever()
        loop.close()

    async def awaited(reply: Awaitable[str]) -> str:
        return await reply

    def ask(prompt: str) -> str:
        reply = agent(prompt)
        if inspect.isawaitable(reply):
            return asyncio.run_coroutine_threadsafe(awaited(reply), loop).result()
        return reply

    threading.Thread(target=run, daemon=True).start()
    try:
        yield ask
    finally:
        loop.call_soon_threadsafe(loop.stop)
