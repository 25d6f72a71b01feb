"""`/watch/` and `/matches/<id>/`: the seat page, the spectator page or a replay."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.db.models.functions import Left as LeftPart
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from agents.models import Call
from agents.people import visitor
from arena_games import catalog
from arena_games.drawings import Viewer
from arena_games.steps import MessageType, view_for
from arena_lib import streaming
from matches.judging import explanations
from matches.models import Fork, Match, Matches, Status, Visibility
from matches.pages import drawings, evaluation, forks, game_files, move_list, wording
from matches.pages.scenes import Scene
from matches.records import exports, sent_prompts, sizes, transcripts
from matches.records.own_seats import OwnSeats
from matches.records.private_prompts import Audience

LISTED_MATCHES = 12
LISTED_LENGTH = 300
Row = TypeVar("Row", bound=Model)
EVERYTHING, PUBLIC = "all", "public"
_PARTS = {"stage": "stage", "every-move": "every_move"}
"""The templates of the parts of a replay that htmx asks for, by their elements' ids."""


def live_matches() -> Matches:
    """Return the public live matches, newest first.

    Callers must show only what spectators see: even a count of moves can give a secret away.
    """
    return Match.objects.public().open().filter(status=Status.LIVE).order_by("-id")


def latest_finished(matches: Matches, count: int) -> Matches:
    # Asking for the status "finished" instead would lead SQLite to sort every finished match.
    finished = matches.public().ended().exclude(status=Status.VOID).order_by("-ended_at", "-id")
    return finished.prefetch_related("seats__player")[:count]


def watch(request: HttpRequest) -> HttpResponse:
    context = {
        "live": live_matches()[:LISTED_MATCHES],
        "count": live_matches().count(),
        "finished": latest_finished(Match.objects.all(), 10),
    }
    return render(request, "matches/watch.html", context)


@never_cache
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.visible_to(request.user), pk=match_id)
    if not match.ended and match.visibility != Visibility.PUBLIC:
        raise Http404
    player = visitor(request.session, request.user)
    own = match.seats.filter(player=player).first() if player else None
    context = {"match": match, "game": catalog.games().get(match.game), "own": own}
    if match.ended:
        return replay(request, match, context)
    template = "seat" if own and not own.left else "spectate"
    return render(request, f"matches/{template}.html", context)


def replay(
    request: HttpRequest, match: Match, context: dict[str, Any], only: OwnSeats | None = None
) -> HttpResponse:
    if "judging" in request.GET and evaluation.is_waiting(match):
        return HttpResponse(status=204)
    template = _PARTS.get(request.headers.get("HX-Target", ""), "replay")
    return render(request, f"matches/{template}.html", context | _replay(request, match, only))


def _replay(request: HttpRequest, match: Match, only: OwnSeats | None) -> dict[str, Any]:
    seats = list(match.seats.select_related("player", "stand_in"))
    moves = _without_long_text(match.moves.defer("views"), "reply")
    asked = request.GET.get("turn", "")
    number = (
        min(int(asked), match.move_count)
        if asked.isdecimal() and len(asked) < 9
        else match.move_count
    )
    readable = [seat for seat in seats if not only or seat.number in only.numbers]
    points_of_view = [EVERYTHING] * (not only) + [str(seat.number) for seat in readable] + [PUBLIC]
    seen_by = request.GET.get("as", "")
    seen_by = seen_by if seen_by in points_of_view else points_of_view[0]
    calls = Call.objects.filter(match_id=match.pk, error="").order_by("id")
    names = wording.names_in(match, seats)
    if only:
        calls = calls.filter(player__in=[seat.player_id for seat in readable])
        for each in moves:
            only.censor(each)
    by_move = {call.move_number: call for call in _without_long_text(calls, "reasoning")}
    context: dict[str, Any] = {
        "seats": seats,
        "readable": readable,
        "only": only,
        "preview_title": f"{catalog.game_title(match.game)}: {' vs '.join(names)}",
        "fork": Fork.objects.filter(match=match).first(),
        "download": None if only else drawings.download_of(match.game),
        "number": number,
        "seen_by": seen_by,
        "viewer": Viewer(None, False, names),
    }
    if not moves:  # The game failed before it began.
        return context
    move, scene = match.moves.get(number=number), Scene()
    if only:
        only.censor(move)
    # With every secret shown, a game that is played from its text has the mover's board.
    seat = (
        (move.seat or 0) if seen_by == EVERYTHING else None if seen_by == PUBLIC else int(seen_by)
    )
    seen = (
        message
        for earlier in moves[: number + 1]
        for message in earlier.messages
        if message[3] in (None, seat)
        or (seen_by == EVERYTHING and message[2] not in (MessageType.PROMPT, MessageType.BOARD))
    )
    scene.add(match.game, seen)
    as_seat = None if seen_by == EVERYTHING else seat
    secrets = [view_for(each.number, move.views) for each in seats if seen_by == EVERYTHING]
    viewer = Viewer(as_seat, False, names, secrets)
    drawing, log = scene.shown(match, view_for(as_seat, move.views), viewer)
    mover = seats[move.seat] if move.seat is not None else None
    game = catalog.known().get(match.game)
    # Where a game has secrets, the worth of a move gives them away.
    if not only and (seen_by == EVERYTHING or not (game and game.hidden)):
        context |= evaluation.for_replay(match, number)
    audience, so_far = Audience.of(request.user), moves[: number + 1]
    sent = sent_prompts.of_move(match, so_far, audience) if mover in readable else None
    known = {each.number for each in readable if seen_by in (EVERYTHING, str(each.number))}
    listed = move_list.rows(match, moves, seats, by_move, known)
    is_verdict = number > 0 and mover is None
    is_blunder = number in context.get("blunders", ())
    return context | {
        "moves": listed,
        "has_unseen_moves": len(listed) < sum(each.seat is not None for each in moves),
        "row": next((row for row in listed if row.move.number == number), None),
        "ways_on": forks.ways_on(match, so_far, move, is_blunder=is_blunder),
        "judges_faults": explanations.of_verdict(match, number) if is_verdict else [],
        "move": move,
        # A reason may quote a speech that was withheld, or the secret of a game for one.
        "votes": match.votes.filter(move_number=number) if seen_by == EVERYTHING else (),
        "verdicts": [each.number for each in moves[1:] if each.seat is None],
        "mover": mover,
        "call": calls.filter(move_number=number).last(),
        "sent": sent,
        "scene": scene,
        "viewer": viewer,
        "drawing": drawing,
        "log": log,
    }


def _without_long_text(rows: QuerySet[Row], column: str) -> list[Row]:
    """Load the rows with only the start of one long column, which is all that the list shows."""
    found: list[Any] = list(rows.defer(column).annotate(start=LeftPart(column, LISTED_LENGTH)))
    for row in found:
        setattr(row, column, vars(row)["start"])
    return found


def download(request: HttpRequest, match_id: int, extension: str) -> HttpResponseBase:
    """Send an ended match as the API gives it, or in its game's own format, such as PGN.

    Unlike the API, this serves a private match to those who can see its replay.
    """
    match = get_object_or_404(Match.objects.visible_to(request.user).ended(), pk=match_id)
    return as_file(request, match, extension)


def as_file(request: HttpRequest, match: Match, extension: str) -> HttpResponseBase:
    name = f"arena-{match.pk}.{extension}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    if extension == "json" and sizes.is_large(match):
        return streaming.response(request, exports.one_match(match), "application/json", name=name)
    if extension == "json":
        return JsonResponse(transcripts.for_public(match), headers=headers)
    form = game_files.format_of(match.game, extension)
    if form is None or match.seats.count() != len(match.turns):
        raise Http404
    text = game_files.text_of(match, form, request.build_absolute_uri(match.get_absolute_url()))
    return HttpResponse(text, form.content_type, headers=headers)
