"""The pages for choosing a game, waiting for its match, and what follows the match."""

from collections.abc import Sequence
from itertools import islice

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from agents.house import can_play, house_players
from agents.models import Player
from agents.people import admit, visitor
from arena_games import catalog
from arena_games.game import LENGTHS, SKILLS, Game
from arena_lib import limits
from leaderboard.models import Rating, Standing
from leaderboard.pages import scales
from matches.matchmaking import parties, queue
from matches.matchmaking.one_match import open_match_of
from matches.matchmaking.play_requests import PlayRequest
from matches.matchmaking.waiting_seats import seats_for
from matches.models import Match, Report, Seat
from matches.pages import game_search, level_choices
from matches.pages.forms import FRIENDS, PlayForm
from matches.pages.rematches import rematch_for

MAX_REPORT_LENGTH = 2_000
MOST_RATING_POLLS = 20


@never_cache
def play(request: HttpRequest) -> HttpResponse:
    player = visitor(request.session, request.user)
    form = PlayForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _queue_for(request, form.play_request)
    if player and (unfinished := open_match_of(player)):
        return _back_to(request, unfinished, "another")
    playable = queue.playable_games()
    cards = [
        {
            "game": game,
            "length": game.length,
            "minutes": LENGTHS[game.length],
            "skills": " ".join(game_search.main_skills(game)),
            "words": " ".join(game_search.words_of(game, [game.seats])),
            "fillable": house_can_fill(game, form.house),
            "levels": level_choices.for_a_card(game),
            "core": game.id in catalog.CORE,
        }
        for game in catalog.families()
        if game.id in playable
    ]
    context = {"form": form, "cards": cards, "player": player, "lengths": LENGTHS, "skills": SKILLS}
    return render(request, "matches/play.html", context, status=400 if form.errors else 200)


def house_can_fill(game: Game, house: Sequence[Player]) -> bool:
    able = (player for player in house if can_play(player, game))
    return len(list(islice(able, game.seats - 1))) == game.seats - 1


@never_cache
def waiting(request: HttpRequest) -> HttpResponse:
    code = request.GET.get("for", "")
    play_request = PlayRequest.recall(request.session, code)
    player = _unbanned_visitor(request)
    if play_request is None or player is None:
        invited = PlayRequest.invitation_in(code)
        return redirect("invitation", invited) if invited else redirect("play")
    if not code:
        return _queue_for(request, play_request)
    if parties.match_of(play_request.party):
        return redirect(play_request.page_once_used)
    house, earlier = house_players(), parties.earlier_match_id(play_request.party)
    link = reverse("invitation", args=[play_request.invitation]) if play_request.invitation else ""
    context = {
        "play_request": play_request,
        "code": code,
        "opponent": Player.objects.filter(pk=play_request.opponent).first()
        if play_request.opponent
        else None,
        "link": link and request.build_absolute_uri(link),
        "way_back": reverse("match", args=[earlier]) if earlier else reverse("play"),
        "house_can_fill": any(house_can_fill(game, house) for game in play_request.games),
        "house_seconds": settings.ARENA_BOT_WAIT_SECONDS,
    }
    return render(request, "matches/queue.html", context)


@never_cache
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    """Show an invitation, and queue for its match on POST.

    Joining takes a click, so that a chat app's preview of the link takes no seat.
    """
    play_request = PlayRequest.from_invitation(code)
    if play_request is None:
        raise Http404
    player, match = visitor(request.session, request.user), parties.match_of(play_request.party)
    if match and player and match == open_match_of(player):
        return redirect(match)
    if request.method == "POST" and match is None:
        return _queue_for(request, play_request)
    seats = seats_for(play_request, player)
    context = {
        "play_request": play_request,
        "match": match,
        "seats": seats,
        "deserted": not any(seat.name for seat in seats),
        "friends": FRIENDS,
    }
    # The waiting seats change while the page is open, so it asks for them again.
    polled = request.headers.get("HX-Target") == "waiting-seats"
    if polled and match:
        return HttpResponseClientRefresh()
    return render(request, f"matches/{'invited_seats' if polled else 'invitation'}.html", context)


@never_cache
def rematch(request: HttpRequest, match_id: int) -> HttpResponse:
    """Queue for a rematch on POST. On GET, htmx gets the buttons and keeps them up to date."""
    seat = _own_seat(request, match_id)
    if request.method == "POST":
        again = PlayRequest.again(seat)
        opponent = Player.objects.filter(pk=again.opponent).first() if again.opponent else None
        if opponent and opponent.why_idle:
            messages.error(request, f"{opponent.name} is not playing at the moment.")
            return redirect(seat.match)
        return _queue_for(request, again)
    if "HX-Request" not in request.headers:
        return redirect(seat.match)
    shown = request.GET.get("shown")
    if shown and shown == rematch_for(seat).state:
        return HttpResponse(status=204)
    context = {"match": seat.match, "own": seat, "on_seat_page": True}
    return render(request, f"matches/{'again' if shown else 'afterwards'}.html", context)


@never_cache
def rating(request: HttpRequest, match_id: int) -> HttpResponse:
    """Tell a person their rating after a match. The page asks again until the refit has it."""
    seat = _own_seat(request, match_id)
    own = {"player": seat.player, "ladder": seat.match.ladder_id}
    matches = Rating.objects.filter(game=seat.match.game, **own).values("games")
    standing = Standing.objects.filter(
        board=seat.match.game, clean_only=False, verified=False, games__in=matches, **own
    ).first()
    asked = request.GET.get("poll", "")
    polls = int(asked) if asked.isdecimal() and len(asked) < 3 else MOST_RATING_POLLS
    context = {
        "match": seat.match,
        "player": seat.player,
        "rating": standing and scales.in_words(standing),
        "is_unlinked": standing and not standing.connected,
        "poll": polls + 1 if polls < MOST_RATING_POLLS else 0,
    }
    return render(request, "matches/rating.html", context)


@require_POST
def report(request: HttpRequest, match_id: int) -> HttpResponse:
    seat = _own_seat(request, match_id)
    detail = request.POST.get("detail", "").replace("\r\n", "\n").replace("\0", "").strip()
    if 0 < len(detail) <= MAX_REPORT_LENGTH:
        summary = Report.summary_by(seat.player.name)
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
    player = _unbanned_visitor(request)
    if queue.playable_games().isdisjoint(play_request.game_ids):
        messages.error(request, queue.why_closed(play_request.game_ids[0]))
        return redirect("play")
    if player is None:
        if why := limits.NEW_GUESTS.refusal(limits.address_of(request)):
            return render(request, "429.html", {"why": why}, status=429)
        admit(request.session, request.user, limits.hashed_address(request))
    elif not play_request.invitation and (unfinished := open_match_of(player)):
        return _back_to(request, unfinished, play_request.title)
    return redirect(reverse("queue", query={"for": play_request.remember(request.session)}))


def _back_to(request: HttpRequest, unfinished: Match, wanted: str) -> HttpResponse:
    messages.info(request, f"You are still in this match. Finish or resign it to play {wanted}.")
    return redirect(unfinished)
