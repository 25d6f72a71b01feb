"""A match as anybody may see it. Until it ends, that is only what every seat knows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from agents.models import Call
from arena_games import catalog
from arena_games.steps import Line, lines_for
from matches.judging import record
from matches.models import Fork, Match, Move, Seat
from matches.records import sent_prompts, sizes
from matches.records.own_seats import OwnSeats
from matches.records.private_prompts import Audience
from matches.records.seating import seats_by_match

FORMAT_VERSION = 1
"""The format of exported transcripts. Raise it when a key is removed or changes its meaning."""


@dataclass
class _Usage:
    """Totals over all the calls that a hosted model made for one move."""

    reasoning: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost: float | None = None
    model_version: str | None = None
    prompt_truncated: bool | None = None


_Usages = dict[tuple[int | None, int | None], _Usage]


def summaries(matches: Sequence[Match]) -> list[dict[str, Any]]:
    """Return each match's record without its moves."""
    seats = seats_by_match(matches)
    forks = Fork.objects.in_bulk([match.pk for match in matches if not match.rated])
    return [_summary(match, seats[match.pk], forks.get(match.pk)) for match in matches]


def for_public(match: Match, *, lazily: bool = False) -> dict[str, Any]:
    """Return the match's transcript as anybody may see it.

    `lazily` makes its `moves` an iterator, which reads a few at a time.
    """
    shown: Iterable[dict[str, Any]]
    if not match.ended:
        public = match.moves.filter(number__lte=match.move_count, public=True)
        shown = map(_action, public.only("seat", "action", "match"))
    else:
        read = _in_stretches(match) if lazily else _at_once([match])[match.pk]
        shown = (_move(move, usages) for move, usages in read if move.seat is not None)
    more = {"verdicts": _verdicts([match])[match.pk], "embargoed": False}
    return summaries([match])[0] | more | {"moves": shown if lazily else list(shown)}


def _at_once(matches: Sequence[Match]) -> dict[int, list[tuple[Move, _Usages]]]:
    read, usages = defaultdict(list), _usages(matches)
    for move in Move.objects.filter(match__in=matches).defer("views"):
        read[move.match_id].append((move, usages))
    return read


def _in_stretches(match: Match) -> Iterator[tuple[Move, _Usages]]:
    for numbers in sizes.stretches(match):
        usages = _usages([match], Q(move_number__range=numbers))
        for move in list(match.moves.filter(number__range=numbers).defer("views")):
            yield move, usages


def for_own_seats(match: Match, own: OwnSeats) -> dict[str, Any]:
    """Return the match's transcript as the players of these seats may see it.

    Another seat's move appears only as an action that every seat was shown.
    """
    if not match.ended:
        return for_public(match)
    usages = _usages([match])
    shown = [
        _move(move, usages) if move.seat in own.numbers else _action(move)
        for move in match.moves.exclude(seat=None).defer("messages", "views")
        if move.public or move.seat in own.numbers
    ]
    return own.summary(summaries([match])[0]) | {"moves": shown}


def _verdicts(matches: Sequence[Match]) -> dict[int, list[dict[str, Any]]]:
    known = catalog.games()
    return record.verdicts_of(
        [m for m in matches if m.ended and (m.game not in known or known[m.game].judged)]
    )


def _action(move: Move) -> dict[str, Any]:
    return dict.fromkeys(_move(Move(), {})) | {"seat": move.seat, "action": move.action}


def for_export(ended: Sequence[Match], audience: Audience) -> Iterator[dict[str, Any]]:
    """Yield the full transcripts of ended matches, each turn with what its seat had just been told.

    `turns` is an iterator, since a long match's prompts are together far larger than the match.
    """
    readers, verdicts = sent_prompts.readers(ended, audience), _verdicts(ended)
    is_large = len(ended) == 1 and sizes.is_large(ended[0])
    read = {ended[0].pk: _in_stretches(ended[0])} if is_large else _at_once(ended)
    for summary in summaries(ended):
        turns = _turns(read[summary["id"]], summary["seats"], readers[summary["id"]])
        yield {
            "format": FORMAT_VERSION,
            **summary,
            "verdicts": verdicts[summary["id"]],
            "turns": turns,
        }


def _turns(
    read: Iterable[tuple[Move, _Usages]], seats: list[dict[str, Any]], reader: sent_prompts.Reader
) -> Iterator[dict[str, Any]]:
    unsent: list[list[Line]] = [[] for _ in seats]
    for move, usages in read:
        sent = reader.next(move)
        if move.seat is not None:
            observation, unsent[move.seat] = unsent[move.seat], []
            reward = seats[move.seat]["reward"]
            yield _move(move, usages) | {
                "move": move.number,
                "observation": observation,
                "reward": reward,
                "messages": sent.messages,
                "prompt_withheld": sent.is_withheld,
            }
        for seat, lines in enumerate(unsent):
            lines += lines_for(seat, move.messages)


def _summary(match: Match, seats: Iterable[Seat], fork: Fork | None) -> dict[str, Any]:
    ended = match.ended
    return {
        "id": match.pk,
        "game": match.game,
        "ladder": match.ladder_id,
        "rules_version": match.rules_version,
        "horizon": match.horizon,
        "fork_of": fork.parent_id if fork else None,
        "fork_after": fork.after if fork else None,
        "status": match.status,
        "rated": match.rated,
        "clean": match.is_clean if ended else None,
        "reason": match.reason if ended else None,
        "seed": match.seed if ended else None,
        "created_at": match.created_at,
        "ended_at": match.ended_at,
        "seats": [_seat(seat, ended) for seat in seats],
    }


def _seat(seat: Seat, ended: bool) -> dict[str, Any]:
    revealed = {
        "name": seat.player.name,
        "slug": seat.player.slug,
        "kind": seat.player.kind,
        "team": seat.team,
        "role": seat.role or None,
        "reward": seat.reward,
        "outcome": seat.outcome or None,
        "left": seat.left or None,
    }
    return {"seat": seat.number} | (revealed if ended else dict.fromkeys(revealed))


def _move(move: Move, usages: _Usages) -> dict[str, Any]:
    # A stand-in's move may have the same number as the failed calls of the model that it replaced.
    usage = None if move.by_stand_in else usages.get((move.match_id, move.number))
    return {
        "seat": move.seat,
        "reply": move.reply,
        "action": move.action,
        "invalid": move.invalid or None,
        "stand_in": move.by_stand_in,
        "seconds": move.seconds,
        **vars(usage or _Usage()),
    }


def _usages(matches: Iterable[Match], *only: Q) -> _Usages:
    """Return the totals of the models' calls, by match id and move number.

    A call's error is never read: it may quote an endpoint's address or key.
    """
    usages: _Usages = defaultdict(_Usage)
    amounts = ("prompt_tokens", "completion_tokens", "cost")
    calls = Call.objects.filter(*only, match_id__in=[match.pk for match in matches])
    facts = ("match_id", "move_number", "reasoning", "model_version", "truncated")
    for call in calls.only(*facts, *amounts).order_by("id"):
        usage = usages[call.match_id, call.move_number]
        usage.reasoning = call.reasoning or usage.reasoning
        usage.model_version = call.model_version or usage.model_version
        usage.prompt_truncated = call.truncated
        for name in amounts:
            if (amount := getattr(call, name)) is not None:
                setattr(usage, name, (getattr(usage, name) or 0) + amount)
    return usages
