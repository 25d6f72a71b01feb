"""The pages on which an owner sees, pauses, resumes, retires and claims models."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents import ownership, registration
from agents.account_mail import unconfirmed_address
from agents.hosting import budget, charges, trial
from agents.hosting.reservations import total_charge
from agents.models import Endpoint, Kind, Player, Players
from agents.pages import new_tokens
from agents.providers.outcomes import EndpointError
from arena_games import catalog
from arena_lib import double_clicks, stale_pages
from leaderboard.pages import scales
from matches.actions import retiring
from matches.matchmaking.activity import activity_of
from matches.matchmaking.self_queueing import matches_in_progress


def owned(request: HttpRequest) -> Players:
    return Player.objects.listed().filter(owner=request.user.pk).exclude(kind=Kind.HUMAN)


@login_required
def models(request: HttpRequest) -> HttpResponse:
    players = owned(request).select_related("owner", "endpoint").order_by("retired", "-id")
    rows = [(player, activity_of(player)) for player in players]
    context = {"rows": rows, "unconfirmed": unconfirmed_address(request.user)}
    return render(request, "agents/models.html", context)


@login_required
@never_cache
def model(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(owned(request), pk=player_id)
    if request.method != "POST":
        return _model_page(request, player)
    try:
        return _act(request, player)
    except stale_pages.StalePageError as change:
        messages.error(request, str(change))
        return redirect(player.owners_page)


def _act(request: HttpRequest, player: Player) -> HttpResponse:
    response = redirect(player.owners_page)
    match request.POST.get("action"):
        case "token" if player.kind == Kind.REMOTE:
            return _replace_token(request, player)
        case "hide_token":
            new_tokens.forget(response, player)
        case "pause":
            with transaction.atomic():
                _check_page(request, ownership.lock(player))
                ownership.pause(player)
        case "publish_prompt" | "hide_prompt" as action if player.kind == Kind.HOSTED:
            with transaction.atomic():
                locked = ownership.lock(player)
                stale_pages.check(request.POST, _prompt_of(locked))
                ownership.set_prompt_public(locked, public=action == "publish_prompt")
        case "resume":
            _check_page(request, player)
            resume(request, player)
        case "retire":
            with transaction.atomic():
                _check_page(request, ownership.lock(player))
                ownership.retire(player)
            retiring.erase_keys()
    return response


def _state_of(player: Player) -> stale_pages.State:
    """Describe what the buttons on a model's page act on."""
    status = "paused" if player.paused_because else "active"
    return {
        "its state": "retired" if player.retired else "banned" if player.banned else status,
        "its pause": [player.paused_because],
        "its token": [player.token_hash],
        "its latest version": ownership.latest_version(player).name,
    }


def _prompt_of(player: Player) -> stale_pages.State:
    endpoint = Endpoint.objects.get(pk=player.pk)
    return {"its prompt": [endpoint.system_prompt, endpoint.template]}


def _check_page(request: HttpRequest, player: Player) -> None:
    state = dict(_state_of(player))
    if not stale_pages.was_shown(request.POST, "its state", state["its state"]):
        del state["its pause"]  # The change of state says that already.
    stale_pages.check(request.POST, state)


@transaction.atomic
def _replace_token(request: HttpRequest, player: Player) -> HttpResponse:
    player, token = ownership.lock(player), new_tokens.for_form(request, player.name)
    if registration.authenticate(token) != player:  # Skipped for a repeated click.
        _check_page(request, player)
        if "unless_playing" in request.POST and matches_in_progress(player):
            return redirect(f"{player.owners_page}?show=warning")  # A match began after the page.
    return new_tokens.issue_and_show(player, token)


def resume(request: HttpRequest, player: Player) -> None:
    """Resume a paused model, or tell its owner why it stays paused.

    A failing endpoint must pass a check first, or it would only lose another rated match.
    """
    if player.paused_by_admin:
        messages.error(request, "An admin paused it, so only an admin can resume it.")
        return
    try:
        # Another pause, as at a competition's release, may have replaced the one for failures.
        if player.kind == Kind.HOSTED and (
            player.paused_by_failures or player.endpoint.failed_turns
        ):
            trial.check(player.endpoint)
    except EndpointError as error:
        messages.error(request, f"It stays paused, because the check failed. {error}")
        return
    with transaction.atomic():
        if ownership.lock(player).paused_because in (player.paused_because, ""):
            ownership.resume(player)
        else:  # The check can take minutes.
            messages.error(request, "It stays paused, because it was paused again meanwhile.")


def _model_page(request: HttpRequest, player: Player) -> HttpResponse:
    standings = player.standing_set.filter(clean_only=False, verified=False)
    context = {
        "model": player,
        "activity": activity_of(player),
        "versions": Player.objects.versions_of(player).order_by("version"),
        "state": stale_pages.hidden_field(_state_of(player)),
        "nonce": double_clicks.hidden_field(),
        "standings": [
            (each, scales.in_words(each))
            for each in standings.filter(board__in=catalog.games()).order_by("-games", "board")
        ],
    }
    details = _hosted(player) if player.kind == Kind.HOSTED else _remote(request, player)
    return render(request, "agents/model.html", context | details)


def _hosted(player: Player) -> dict[str, Any]:
    answers = budget.calls_of(player).filter(player=player).exclude(model_version="")
    versions = answers.order_by("-started_at").values_list("model_version", flat=True)
    return {
        "spent_today": budget.spent_today(player),
        "spent": total_charge(budget.calls_of(player)),
        "assumed_prices": charges.ASSUMED_PRICES,
        "errors": player.calls.exclude(error="").order_by("-id")[:10],
        "notices": player.calls.exclude(notice="").order_by("-id")[:10],
        "prompt_state": stale_pages.hidden_field(_prompt_of(player)),
        "reported_version": versions.first(),
    }


def _remote(request: HttpRequest, player: Player) -> dict[str, Any]:
    shown = request.GET.get("show")
    token = new_tokens.recall(request, player) if shown == "token" else ""
    subset = set(player.games) == set(catalog.BALANCED_SUBSET) or not player.games
    return {
        "shown": shown,
        "token": token,
        "minutes_shown": new_tokens.MINUTES_SHOWN,
        "playing": matches_in_progress(player),
        "arguments": {
            "games": repr([catalog.BALANCED_SUBSET_ID] if subset else player.games),
            "model_name": repr(player.name),
            "model_token": repr(token or "its token"),
            "server": repr(request.build_absolute_uri("/").rstrip("/")),
        },
    }


@login_required
@require_POST
def claim(request: HttpRequest) -> HttpResponse:
    try:
        player = ownership.claim(int(request.user.pk or 0), request.POST.get("token", "").strip())
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("models")
    messages.success(
        request, "It is yours. The stock client's tokens can be guessed, so replace it."
    )
    return redirect(player.owners_page)
