"""A hosted model's turn on a ladder. What its opponents say must not be able to end its match."""

import time

from agents.hosting import budget, turns
from agents.models import Endpoint
from agents.providers.outcomes import Completion, EndpointError
from arena_games import prompts
from arena_games.prompts import ChatMessage, SeatHistory
from matches.actions import banning, ending
from matches.actions.moving import submit_move
from matches.models import Left, Match, Seat
from matches.records import sent_prompts

SHORTENED_SPEECH = (400, 0)
"""The characters kept of each speech by others, at the second and the third attempt."""


def play(match: Match, seat: Seat, endpoint: Endpoint, *, may_restart: bool = True) -> None:
    """If its settings are corrected while it is failing, the turn starts again, but only once."""
    if endpoint.player.is_stopped:
        banning.remove_from_match(seat)
        return
    moves = match.moves.filter(number__lte=match.move_count)
    history = sent_prompts.history_of(match, seat.number, moves)
    try:
        completion = _ask(match, seat, endpoint, _prompts(history, endpoint))
    except EndpointError as error:
        if may_restart and endpoint.differs_from_stored() and _still_on(match):
            play(match, seat, Endpoint.objects.get(pk=endpoint.pk), may_restart=False)
        else:
            _give_up(match, seat, error)
        return
    submit_move(seat, match.next_turn(seat.number), completion.reply, verdict=completion.verdict)


def _give_up(match: Match, seat: Seat, error: EndpointError) -> None:
    turn, detail = (match.pk, match.move_count), f"{seat.player}: {error}"
    over_budget = isinstance(error, turns.OverBudgetError)
    if seat.player.is_operators and over_budget:
        ending.relieve(*turn, "A hosted model's budget ran out.", detail)
    elif seat.player.is_operators:
        ending.abandon(*turn, "A hosted model's endpoint kept failing.", detail)
    elif over_budget:
        ending.forfeit_turn(*turn, Left.RESIGNED, f"{seat} resigned: its daily budget ran out.")
    else:
        ending.forfeit_turn(*turn, Left.FAILED)


def _still_on(match: Match) -> bool:
    """Whether the match is still waiting for this move."""
    return Match.objects.open().filter(pk=match.pk, move_count=match.move_count).exists()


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
    deadline = time.monotonic() + match.turn_seconds

    def ask(messages: list[ChatMessage], *, final: bool) -> Completion:
        sent_prompts.store(match, seat.number, messages)
        return turns.ask(
            endpoint,
            messages,
            max(1, deadline - time.monotonic()),
            match.pk,
            match.move_count + 1,
            may_retry=lambda _: _still_on(match) and not endpoint.differs_from_stored(),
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
