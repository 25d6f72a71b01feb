"""A hosted model's turn on a ladder. What its opponents say must not be able to end its match."""

import time

from agents.hosting import budget, turns
from agents.models import Endpoint
from agents.providers.outcomes import Completion, EndpointError
from arena_games import prompts
from arena_games.prompts import ChatMessage, SeatHistory
from matches.actions import ending
from matches.actions.moving import submit_move
from matches.models import Left, Match, Seat
from matches.records import sent_prompts

SHORTENED_SPEECH = (400, 0)
"""The characters kept of each speech by others, at the second and the third attempt."""


def play(match: Match, seat: Seat, endpoint: Endpoint) -> None:
    moves = match.moves.filter(number__lte=match.move_count)
    history = sent_prompts.history_of(match, seat.number, moves)
    try:
        completion = _ask(match, seat, endpoint, _prompts(history, endpoint))
    except EndpointError as error:
        detail = f"{seat.player}: {error}"
        if not endpoint.player.is_operators:
            ending.forfeit_turn(match.pk, match.move_count, Left.FAILED)
        elif isinstance(error, turns.OverBudgetError):
            ending.relieve(match.pk, match.move_count, "A hosted model's budget ran out.", detail)
        else:
            reason = "A hosted model's endpoint kept failing."
            ending.abandon(match.pk, match.move_count, reason, detail)
        return
    submit_move(seat, match.next_turn(seat.number), completion.reply, verdict=completion.verdict)


def _prompts(history: SeatHistory, endpoint: Endpoint) -> list[list[ChatMessage]]:
    """The whole prompt and then shorter ones, without those that the budget has no room for."""
    style = endpoint.settings.style
    found = [prompts.build(history, style)]
    for most in SHORTENED_SPEECH if history.game.talk else ():
        if (shorter := prompts.build(history.with_speech_cut(most), style)) not in found:
            found.append(shorter)
    texts = ["".join(message["content"] for message in each) for each in found]
    return [
        messages
        for messages, text in zip(found, texts, strict=True)
        if text == texts[-1] or budget.affords_speech(endpoint, text, texts[-1])
    ]


def _ask(
    match: Match, seat: Seat, endpoint: Endpoint, attempts: list[list[ChatMessage]]
) -> Completion:
    this_turn = Match.objects.open().filter(pk=match.pk, move_count=match.move_count)
    deadline = time.monotonic() + match.turn_seconds

    def ask(messages: list[ChatMessage], *, final: bool) -> Completion:
        sent_prompts.store(match, seat.number, messages)
        return turns.ask(
            endpoint,
            messages,
            max(1, deadline - time.monotonic()),
            match.pk,
            match.move_count + 1,
            may_retry=lambda _: this_turn.exists(),
            may_pause=final,
        )

    for messages in attempts[:-1]:
        try:
            completion = ask(messages, final=False)
        except EndpointError as error:
            if error.retryable:  # The clock has run out.
                raise
        else:
            if not (completion.refusal or _filled_the_context(endpoint, completion)):
                return completion
    return ask(attempts[-1], final=True)


def _filled_the_context(endpoint: Endpoint, completion: Completion) -> bool:
    """It was cut off before its own token limit."""
    used, limit = completion.completion_tokens, endpoint.settings.token_limit
    return completion.cut_off and used is not None and limit is not None and used < limit
