"""Checks, before a model plays, that its server reads prompts as long as its games reach.

Some servers drop the start of a long prompt and answer as usual. So the check sends a passage of
game text once, then twice, and then as often as makes the full length. The first two calls show
how many tokens the server counts for the passage, and so how many it should count in the third.
"""

import math
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from agents.hosting import truncation
from agents.providers.outcomes import Completion, EndpointError
from agents.providers.requests import Request
from agents.providers.settings import ModelSettings
from arena_games import catalog, prompts
from arena_games.game import Game
from arena_games.prompts import ChatMessage, SeatHistory, Style, samples
from arena_games.referee.pool import GameBrokenError

Ask = Callable[[list[ChatMessage]], Completion]

ALWAYS_FITS = 1_600
"""A prompt of this many characters fits any server's context, so it needs no check."""
CODE_WORD = "marmalade"

_SAMPLE_MATCHES = 3
_SAMPLE_MOVES = 150
"""No further sample match of a game is started after this many moves."""
_SPEECH_A_MOVE = 300
"""Bots say next to nothing, so each move in a game with talk is given this many characters."""
_UNSAMPLED_MOVES = 3_000
"""Characters for the later moves of a game that has no bot to play it to the end."""
_PIECES, _PIECE_LENGTH = 12, 50
_SYSTEM_PROMPT_KEPT = 300
_LEAST_SHARE_COUNTED = 0.95
_CHARACTERS_A_TOKEN = 1.6
"""A ratio measured on game boards, used only if the server's token counts are unavailable."""
_ROOM_FOR_A_REPLY = 1_024
"""The tokens allowed for a reply from a model that has no token limit."""

_sampling = defaultdict[str, threading.Lock](threading.Lock)
"""A lock for each game, so that models which are checked at the same time share its samples."""


@dataclass(frozen=True)
class LongestPrompt:
    game_id: str
    length: int
    """The prompt's length in characters."""
    passage: str
    """A sample from all over the prompt, with about the same ratio of tokens to characters."""


def check(
    settings: ModelSettings,
    games: Iterable[Game],
    ask: Ask,
    horizon: int | None = None,
    map_calls: Callable[..., Iterable[Completion]] = map,
) -> None:
    """Raise `EndpointError`, with the context size that is needed, unless the prompts fit.

    `ask` makes one call and pays for it. It is called three times, or not at all if the games'
    prompts are short. Only the last call is long, and each asks for a reply of one word.
    `map_calls` may make them at the same time.
    """
    longest = longest_prompt(settings.style, games, horizon)
    if longest is None or longest.length <= ALWAYS_FITS:
        return
    repeats = math.ceil(longest.length / len(longest.passage))
    probes = [_probe(settings.style, longest.passage, times) for times in (1, 2, repeats)]
    once, twice, whole = map_calls(ask, probes)
    expected = _expected_tokens(once, twice, repeats)
    if whole.refusal or whole.filled_the_context(settings.token_limit):
        found = f"The server did not take such a prompt. {whole.provider_error}".strip()
    elif not (found := _sign_of_truncation(twice, whole, expected, longest.length)):
        return
    tokens = expected or round(longest.length / _CHARACTERS_A_TOKEN)
    needed = math.ceil((tokens + (settings.token_limit or _ROOM_FOR_A_REPLY)) / 1024) * 1024
    raise EndpointError(
        f"The model needs a context of {needed:,} tokens: its prompts in {longest.game_id} reach "
        f"about {tokens:,}, and a reply needs room too. {found} {truncation.ADVICE}",
        retryable=False,
    )


def longest_prompt(
    style: Style, games: Iterable[Game], horizon: int | None = None
) -> LongestPrompt | None:
    """Estimate the longest prompt of these games, from seeded matches between bots."""
    found = []
    for game in games:
        with _sampling[game.id]:
            found.append(_longest_in(game.id, style, horizon))
    return max(filter(None, found), key=lambda prompt: prompt.length, default=None)


@lru_cache(maxsize=1024)
def _longest_in(game_id: str, style: Style, horizon: int | None) -> LongestPrompt | None:
    game, longest, length, moves_played = catalog.games()[game_id], "", 0, 0
    for seed in range(_SAMPLE_MATCHES):
        seats, moves = _play_sample(game, seed, horizon)
        allowance = _SPEECH_A_MOVE * moves * game.talk + (0 if game.bots else _UNSAMPLED_MOVES)
        for history in seats:
            text = "\n".join(message["content"] for message in prompts.build(history, style))
            if len(text) + allowance > length:
                longest, length = text, len(text) + allowance
        if (moves_played := moves_played + moves) > _SAMPLE_MOVES:
            break
    if not longest:
        return None
    starts = (len(longest) * piece // _PIECES for piece in range(_PIECES))
    passage = "".join(longest[start : start + _PIECE_LENGTH] for start in starts)
    return LongestPrompt(game_id, length, f"{passage.strip()}\n\n")


def _play_sample(game: Game, seed: int, horizon: int | None) -> tuple[list[SeatHistory], int]:
    """Return each seat's history at its last turn, and the number of moves in the match."""
    last_turns: dict[int, SeatHistory] = {}
    moves = 0
    with suppress(GameBrokenError):  # A game's failure says nothing about the model.
        for history, _ in samples.turns_of(game, seed, horizon):
            last_turns[history.seat], moves = history.copy(), moves + 1
    return list(last_turns.values()), moves


def _probe(style: Style, passage: str, times: int) -> list[ChatMessage]:
    """Build a prompt that no server has cached, since some count only what they had not."""
    messages = prompts.with_system(
        style.system_prompt[:_SYSTEM_PROMPT_KEPT],
        f"The code word is {CODE_WORD}.\n\n{passage * times}"
        "This is a test of length, so make no move. Reply with the code word alone.",
    )
    return list(Request(messages).uncached().messages)


def _expected_tokens(once: Completion, twice: Completion, repeats: int) -> int | None:
    """Return the token count to expect for the full-length probe, from the two short ones.

    Return None if the server reports no counts, or counts that do not grow with the prompt.
    """
    first, second = once.prompt_tokens, twice.prompt_tokens
    if not (first and second and second > first):
        return None
    return first + (second - first) * (repeats - 1)


def _sign_of_truncation(
    short: Completion, whole: Completion, expected: int | None, length: int
) -> str:
    counted = whole.prompt_tokens or 0
    too_few = f"The server truncated such a prompt to {counted:,} tokens."
    if counted and expected:
        return too_few if counted < _LEAST_SHARE_COUNTED * expected else ""
    if truncation.is_far_too_few(counted, length):
        return too_few
    # Small models forget things too, so the code word is trusted only where nothing was counted.
    if CODE_WORD in short.text.lower() and not (whole.cut_off or CODE_WORD in whole.text.lower()):
        return "The server seems to have truncated such a prompt: the model did not see its start."
    return ""
