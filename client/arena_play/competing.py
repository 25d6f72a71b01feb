"""Playing a whole competition for one entry: every track and phase, as the site directs."""

import json
import os
import queue
import threading
import time
import urllib.error
import urllib.request
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from http.client import HTTPException
from urllib.parse import quote, urlencode

from arena_play.batch import Agent, Call, PlayError, agent_caller, check_agent, play_out
from arena_play.match import Match, Result, Ticket
from arena_play.prompts import prompt_options
from arena_play.registration import Identity, identify
from arena_play.server import ArenaError, address, detail_of

RETRY_SECONDS = 5


def compete(
    agent: Agent,
    competition: str,
    model_name: str,
    *,
    team_key: str | None = None,
    tracks: str | Sequence[str] = (),
    concurrency: int = 4,
    model_description: str | None = None,
    server: str | None = None,
    progress: bool = True,
    prompt: str = "compact",
    legal_moves: bool = True,
    tools: bool = False,
) -> list[Result]:
    """Enter the model, play until the competition has nothing more for it, and return the results.

    `competition` is the short name in its address. `team_key` defaults to TEAM_KEY.
    """
    key = "".join((team_key or os.environ.get("TEAM_KEY", "")).split())
    if not (key and key.isascii() and key.isprintable()):
        raise ArenaError(
            "Set the environment variable TEAM_KEY to your team's key, or pass team_key=. "
            "The key was shown when the team was made, and the team's page can replace it."
        )
    if concurrency < 1:
        raise ValueError("concurrency must be at least 1.")
    check_agent(agent)
    options, server = prompt_options(prompt, legal_moves), address(server)
    query = urlencode({"model_name": model_name, "track": tracks}, doseq=True)
    url = f"{server}/api/v1/competitions/{quote(competition, safe='')}/team/next?{query}"
    site = _StepClient(server, url, key, progress)
    while not (step := site.next_step()).may_register:
        site.say(step.message)
        if step.done:
            return []
        time.sleep(step.ask_again_seconds)
    who = identify(server, model_name, model_description, key, None, tools=tools)
    with agent_caller() as call:
        return _EntryRunner(site, who, agent, call, options).play(concurrency)


@dataclass(frozen=True)
class _Step:
    message: str
    games: list[str]
    done: bool
    may_register: bool
    ask_again_seconds: float


class _StepClient:
    """A client that asks the site for the entry's next step, and prints the site's messages."""

    def __init__(self, server: str, url: str, key: str, progress: bool) -> None:
        self._server, self._progress = server, progress
        self._request = urllib.request.Request(url)
        self._request.add_unredirected_header("Authorization", f"Bearer {key}")
        self._known_up, self._said = False, ""

    def next_step(self) -> _Step:
        """Ask the site what the entry should do next.

        Once the site has answered at least once, an outage returns a step that waits and retries.
        """
        try:
            with urllib.request.urlopen(self._request, timeout=30) as response:
                answer = json.load(response)
        except (OSError, HTTPException) as error:
            problem = f"Cannot reach {self._server}: {getattr(error, 'reason', error)}."
            if isinstance(error, urllib.error.HTTPError) and error.code < 500 and error.code != 429:
                raise ArenaError(detail_of(error)) from None
            if not self._known_up:
                raise ArenaError(problem) from None
            return _Step(f"{problem} Trying again.", [], False, False, RETRY_SECONDS)
        self._known_up = True
        return _Step(**{field.name: answer[field.name] for field in fields(_Step)})

    def say(self, news: str) -> None:
        """Print a status message, unless it repeats the previous one."""
        if news != self._said:
            self._said = news
            self.report(news)

    def report(self, line: str) -> None:
        if self._progress:
            print(line, flush=True)


class _EntryRunner:
    """Plays one entry's matches in a competition.

    It holds one place in the queue at a time, so that it starts only the matches that it needs.
    """

    def __init__(
        self, site: _StepClient, who: Identity, agent: Agent, call: Call, options: Mapping[str, str]
    ) -> None:
        self._site, self._who, self._options = site, who, options
        self._agent, self._call = agent, call
        self._ticket: Ticket | None = None
        self._ended: queue.SimpleQueue[Result | BaseException] = queue.SimpleQueue()
        self._running = 0
        self._results: list[Result] = []
        self._failures: list[BaseException] = []

    def play(self, concurrency: int) -> list[Result]:
        try:
            last = self._follow_steps(concurrency)
        except ArenaError as error:
            self._failures.append(error)
        self._leave_queue()
        while self._running:
            self._collect(None)
        if self._failures:
            raise PlayError(self._failures[0], self._results) from self._failures[0]
        count = Counter(result.outcome for result in self._results)
        totals = f"won {count['win']}, drew {count['draw']} and lost {count['loss']}"
        self._site.report(f"{last} Since this program started, it {totals}.")
        return self._results

    def _follow_steps(self, concurrency: int) -> str:
        """Follow the site's steps, and return its last message, or "" if a match failed."""
        while not self._failures:
            step = self._site.next_step()
            if step.done:
                return step.message
            games = step.games if self._running < concurrency else []
            if self._ticket and self._ticket.games != games and self._leave_queue():
                continue  # A match was found first, which this step did not count.
            if games:
                self._queue_for(step)
            else:
                self._site.say(step.message)
                self._collect(step.ask_again_seconds)
            while not self._ended.empty():
                self._collect(None)
        return ""

    def _queue_for(self, step: _Step) -> None:
        ticket = self._ticket or Ticket(self._who, step.games, known_up=True, options=self._options)
        self._ticket = ticket
        try:
            match = ticket.wait(step.ask_again_seconds)
        except ArenaError as refusal:  # The phase may just have closed. The next step will say.
            ticket.close()
            self._ticket = None
            self._site.say(str(refusal))
            self._collect(step.ask_again_seconds)
            return
        self._site.say(step.message)
        if match:
            self._start(match)
            ticket.close()
            self._ticket = None

    def _leave_queue(self) -> bool:
        """Leave the queue, and return whether a match was found first. Such a match is started."""
        ticket, self._ticket = self._ticket, None
        if match := ticket.give_up() if ticket else None:
            self._start(match)
        return match is not None

    def _start(self, match: Match) -> None:
        def play() -> None:
            try:
                self._ended.put(play_out(match, self._agent, self._call))
            except BaseException as error:
                self._ended.put(error)

        self._running += 1
        threading.Thread(target=play, daemon=True).start()

    def _collect(self, seconds: float | None) -> None:
        """Wait up to `seconds` for a match to end, and record its result or its error."""
        with suppress(queue.Empty):
            ending = self._ended.get(timeout=seconds)
            self._running -= 1
            if isinstance(ending, BaseException):
                self._failures.append(ending)
            else:
                self._results.append(ending)
                self._site.report(f"Match {ending.match_id}, {ending.game}: {ending.outcome}.")
