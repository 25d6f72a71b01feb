"""Finding out that a model's settings are wrong before a run has spent much on it."""

import threading
import time
from collections import Counter
from collections.abc import Sequence

from agents.hosting import context_check, turns
from agents.hosting.completions import Prompt
from agents.providers import requests
from agents.providers.outcomes import Completion, EndpointError
from arena_games.game import Game
from tournaments.config.profiles import Profile
from tournaments.runner.contestants import Contestant

TRIAL_SECONDS = 60
"""The most that a trial waits out a provider's temporary errors."""
UNANSWERED_ALLOWED = 20


def try_out(
    model: Contestant, games: Sequence[Game], profile: Profile, budget: turns.Budget
) -> None:
    """Raise `EndpointError` unless the model answers, and reads these games' longest prompts."""
    assert model.endpoint is not None
    # Advice lengthens the system prompt, and each game has its own.
    advised = (model.endpoint_for(game.id) for game in games)
    endpoint = max(advised, key=lambda each: len(each.system_prompt), default=model.endpoint)

    def ask(prompt: Prompt) -> Completion:
        give_up_at = time.monotonic() + TRIAL_SECONDS

        def may_retry(error: EndpointError) -> bool:
            # Anything but a provider's own error is most likely a wrong address.
            return error.answered and time.monotonic() + error.retry_after < give_up_at

        return turns.ask(endpoint, prompt, profile.turn_seconds, None, None, budget, may_retry)

    if fault := ask(requests.harmless(endpoint.settings)).settings_fault:
        raise EndpointError(fault, retryable=False)
    context_check.check(endpoint.settings, games, ask, profile.turns)


class ModelHealth:
    """Notices a model that passed its short trial, but does not answer real prompts."""

    def __init__(self) -> None:
        self._unanswered: Counter[str] = Counter()
        self._working: set[str] = set()
        self._failed_turns: Counter[str] = Counter()
        self._lock = threading.Lock()

    def note_failure(self, contestant: str) -> int:
        """Returns how many of its turns have failed in a row."""
        with self._lock:
            self._failed_turns[contestant] += 1
            return self._failed_turns[contestant]

    def note(self, contestant: str, completion: Completion) -> None:
        """Raises `EndpointError` if it has never answered, and has had chances enough."""
        with self._lock:
            self._failed_turns[contestant] = 0
            if not completion.settings_fault:
                self._working.add(contestant)
            elif contestant not in self._working:
                self._unanswered[contestant] += 1
                if self._unanswered[contestant] >= UNANSWERED_ALLOWED:
                    why = f"None of its first {UNANSWERED_ALLOWED} prompts got an answer."
                    raise EndpointError(f"{why} {completion.settings_fault}", retryable=False)
