"""From choosing a game to waiting for its match."""

from collections.abc import Sequence

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents.house import can_play, house_players
from agents.models import Player
from agents.people import admit, visitor
from arena_games import catalog
from arena_games.game import LENGTHS, SKILLS, Game
from arena_lib import limits
from matches.actions import starting
from matches.matchmaking import queue
from matches.matchmaking.play_requests import PlayRequest, open_match_of
from matches.models import Match, Report, Seat
from matches.pages import game_search
from matches.pages.forms import PlayForm

MAX_REPORT_LENGTH = 2_000


@never_cache
def play(request: HttpRequest) -> HttpResponse:
    player = visitor(request.session, request.user)
    if player and (unfinished := open_match_of(player)):
        return redirect(unfinished)
    form = PlayForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _queue_for(request, form.play_request)
    playable = queue.playable_games()
    cards = [
        {
            "game": game,
            "length": game.length,
            "minutes": LENGTHS[game.length],
            "skills": " ".join(game_search.main_skills(game)),
            "words": " ".join(game_search.words_of(game.id)),
            "fillable": house_can_fill(game, form.house),
            "core": game.id in catalog.CORE,
        }
        for game in catalog.families()
        if game.id in playable
    ]
    context = {"form": form, "cards": cards, "player": player, "lengths": LENGTHS, "skills": SKILLS}
    return render(request, "matches/play.html", context, status=400 if form.errors else 200)


def house_can_fill(game: Game, house: Sequence[Player]) -> bool:
    return sum(can_play(player, game) for player in house) >= game.seats - 1


@never_cache
def waiting(request: HttpRequest) -> HttpResponse:
    play_request = PlayRequest.recall(request.session)
    if play_request is None:
        return redirect("play")
    house = house_players()
    link = reverse("invitation", args=[play_request.invitation]) if play_request.invitation else ""
    context = {
        "play_request": play_request,
        "opponent": Player.objects.filter(pk=play_request.opponent).first()
        if play_request.opponent
        else None,
        "link": link and request.build_absolute_uri(link),
        "house_can_fill": any(house_can_fill(game, house) for game in play_request.games),
        "house_seconds": settings.ARENA_BOT_WAIT_SECONDS,
    }
    return render(request, "matches/queue.html", context)


@never_cache
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    """Joining takes a click, so that a chat app's preview of the link takes no seat."""
    play_request = PlayRequest.from_invitation(code)
    if play_request is None:
        raise Http404
    if request.method == "POST":
        return _queue_for(request, play_request)
    return render(request, "matches/invitation.html", {"play_request": play_request})


@require_POST
def rematch(request: HttpRequest, match_id: int) -> HttpResponse:
    seat = _own_seat(request, match_id)
    match, *others = seat.match, *seat.match.seats.exclude(pk=seat.pk)
    if len(others) != 1 or not match.ended:
        return _queue_for(request, PlayRequest([match.game]))
    starting.offer_rematch(seat)
    return _queue_for(request, PlayRequest.rematch(match, others[0].player))


@require_POST
def report(request: HttpRequest, match_id: int) -> HttpResponse:
    seat = _own_seat(request, match_id)
    detail = request.POST.get("detail", "").replace("\r\n", "\n").replace("\0", "").strip()
    if 0 < len(detail) <= MAX_REPORT_LENGTH:
        summary = f"Reported by {seat.player}"
        Report.objects.update_or_create(
            match=seat.match, summary=summary, defaults={"detail": detail, "handled": False}
        )
        messages.success(request, "Thank you. The admins have your report.")
    else:
        messages.error(request, f"A report needs 1 to {MAX_REPORT_LENGTH:,} characters.")
    return redirect(seat.match)


def _own_seat(request: HttpRequest, match_id: int) -> Seat:
    match = get_object_or_404(Match.objects.public(), pk=match_id)
    return get_object_or_404(match.seats, player=_unbanned_visitor(request))


def _unbanned_visitor(request: HttpRequest) -> Player | None:
    player = visitor(request.session, request.user)
    if player and player.banned:
        raise PermissionDenied(player.why_idle)
    return player


def _queue_for(request: HttpRequest, play_request: PlayRequest) -> HttpResponse:
    if _unbanned_visitor(request) is None:
        if why := limits.NEW_GUESTS.refusal(limits.address_of(request)):
            return render(request, "429.html", {"why": why}, status=429)
        admit(request.session, request.user, limits.hashed_address(request))
    play_request.remember(request.session)
    return redirect("queue")
