"""The pages on which a researcher adds and looks after models."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents import ownership
from agents.hosting import budget
from agents.hosting.trial import try_out
from agents.models import Endpoint, Kind, Player, Players
from agents.pages.forms import DetailsForm, EndpointForm, NewModelForm
from agents.providers import PROVIDERS
from agents.providers.outcomes import EndpointError
from arena_games import catalog
from arena_lib import limits

MODELS_AN_OWNER = 200
_NEW_ENDPOINT = {"token_limit": 4096, "matches_at_once": 2}
_ACTIONS: dict[str, Callable[[Player], None]] = {
    "pause": ownership.pause,
    "resume": ownership.resume,
    "retire": ownership.retire,
}


def _owned(request: HttpRequest) -> Players:
    return Player.objects.filter(owner=request.user.pk).exclude(kind=Kind.HUMAN)


@login_required
def models(request: HttpRequest) -> HttpResponse:
    return render(
        request, "agents/models.html", {"models": _owned(request).order_by("retired", "-id")}
    )


@login_required
@never_cache
def new(request: HttpRequest) -> HttpResponse:
    initial = {"kind": Kind.REMOTE, "games": list(catalog.BALANCED_SUBSET)}
    form = NewModelForm(request.POST or None, initial=initial)
    hosted = request.POST.get("kind") == Kind.HOSTED
    endpoint = EndpointForm(request.POST if hosted else None, initial=_NEW_ENDPOINT)
    if form.is_valid() and _owned(request).active().count() >= MODELS_AN_OWNER:
        form.add_error(None, f"An account may have {MODELS_AN_OWNER} active models. Retire one.")
    if not form.is_valid() or (hosted and not endpoint.is_valid()):
        return _form_page(request, form, endpoint)
    with transaction.atomic():
        form.instance.owner_id = request.user.pk
        form.instance.address = limits.hashed_address(request)
        player = endpoint.instance.player = form.save()
        if hosted:
            endpoint.save()
            return redirect(player.owners_page)
        return _model_page(request, player, token=ownership.issue_token(player))


@login_required
@never_cache
def edit(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(_owned(request), pk=player_id, retired=False)
    form = DetailsForm(request.POST or None, instance=player)
    endpoint = None
    if player.kind == Kind.HOSTED:
        endpoint = EndpointForm(request.POST or None, instance=player.endpoint)
    if not form.is_valid() or (endpoint and not endpoint.is_valid()):
        return _form_page(request, form, endpoint)
    saved = ownership.revise(endpoint.instance) if endpoint else player
    if endpoint is None:
        player.save(update_fields=["description", "games"])
    news = "Saved." if saved.pk == player_id else f"It plays on as {saved.name}, with a new rating."
    messages.success(request, news)
    return redirect(saved.owners_page)


def _form_page(
    request: HttpRequest, form: DetailsForm, endpoint: EndpointForm | None
) -> HttpResponse:
    if endpoint:
        endpoint.ask_for_key_again()
    context = {"form": form, "endpoint": endpoint, "presets": PROVIDERS, "model": form.instance}
    return render(request, "agents/form.html", context, status=400 if request.POST else 200)


@login_required
@never_cache
def model(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(_owned(request), pk=player_id)
    action = request.POST.get("action", "")
    if action == "token" and player.kind == Kind.REMOTE:
        return _model_page(request, player, token=ownership.issue_token(player))
    if action in _ACTIONS:
        _ACTIONS[action](player)
        return redirect(player.owners_page)
    return _model_page(request, player)


def _model_page(request: HttpRequest, player: Player, token: str = "") -> HttpResponse:
    standings = player.standing_set.filter(clean_only=False, verified=False)
    context: dict[str, Any] = {
        "model": player,
        "token": token,
        "standings": standings.filter(board__in=catalog.games()).order_by("-games", "board"),
    }
    if player.kind == Kind.HOSTED:
        context |= {
            "spent_today": budget.spent_today(player),
            "spent": budget.calls_of(player).aggregate(total=Sum("cost"))["total"] or 0,
            "affords_a_match": budget.affords(player.endpoint, 1),
            "set_aside": budget.set_aside_for_a_match(player.endpoint),
            "errors": player.calls.exclude(error="").order_by("-id")[:10],
            "notices": player.calls.exclude(notice="").order_by("-id")[:10],
            "reported_version": budget.calls_of(player)
            .filter(player=player)
            .exclude(model_version="")
            .order_by("-started_at")
            .values_list("model_version", flat=True)
            .first(),
        }
    else:
        subset = set(player.games) == set(catalog.BALANCED_SUBSET) or not player.games
        context["arguments"] = {
            "games": repr([catalog.BALANCED_SUBSET_ID] if subset else player.games),
            "model_name": repr(player.name),
            "model_token": repr(token or "its token"),
            "server": repr(request.build_absolute_uri("/").rstrip("/")),
        }
    return render(request, "agents/model.html", context)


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


@login_required
@require_POST
def test(request: HttpRequest, player_id: int | None = None) -> HttpResponse:
    """Play one turn with the form's settings, saved or not."""
    if player_id:
        endpoint = get_object_or_404(_owned(request), pk=player_id, kind=Kind.HOSTED).endpoint
    else:
        endpoint = Endpoint(player=Player(kind=Kind.HOSTED, owner_id=request.user.pk))
    form = EndpointForm(request.POST, instance=endpoint)
    context: dict[str, Any] = {"form": form}
    if why := limits.MODEL_TESTS.refusal(request.user.pk):
        context["error"] = why
    elif form.is_valid():
        try:
            context["trial"] = try_out(endpoint)
        except EndpointError as error:
            context["error"] = str(error)
    return render(request, "agents/trial.html", context)
