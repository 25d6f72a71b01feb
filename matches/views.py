from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from agents.house import can_play, house_players
from agents.people import admit, visitor
from games import catalog
from games.steps import MessageType, lines_for
from matches import queue, transcripts
from matches.forms import PlayForm
from matches.models import Match
from matches.wishes import Wish, open_match_of


@never_cache
def play(request: HttpRequest) -> HttpResponse:
    player = visitor(request.session, request.user)
    if player and (unfinished := open_match_of(player)):
        return redirect(unfinished)
    form = PlayForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        admit(request.session, request.user)
        form.wish.remember(request.session)
        return redirect("queue")
    playable = queue.playable_games()
    games = [game for game in catalog.core_games() if game.id in playable]
    context = {"form": form, "games": games, "player": player}
    return render(request, "matches/play.html", context, status=400 if form.errors else 200)


@never_cache
def waiting(request: HttpRequest) -> HttpResponse:
    wish = Wish.recall(request.session)
    if wish is None:
        return redirect("play")
    able = [player for player in house_players() if can_play(player, wish.game)]
    context = {
        "wish": wish,
        "house_can_fill": len(able) >= wish.game.seats - 1,
        "house_seconds": settings.ARENA_BOT_WAIT_SECONDS,
    }
    return render(request, "matches/queue.html", context)


@never_cache
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match.objects.public(), pk=match_id)
    player = visitor(request.session, request.user)
    if player and not match.ended and match.seats.filter(player=player, left="").exists():
        return render(request, "matches/table.html", {"match": match})
    stream = match.moves.values_list("messages", flat=True)
    lines = [line for messages in stream for line in lines_for(None, messages)]
    boards = [text for _, text, kind in lines if kind == MessageType.BOARD]
    context = {
        "match": transcripts.for_public(match),
        "ended": match.ended,
        "board": boards[-1] if boards else "",
        "log": [line for line in lines if line[2] != MessageType.BOARD],
    }
    return render(request, "matches/match.html", context)
