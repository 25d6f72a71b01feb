"""The form on which an owner adds a model, and its Test button."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import SafeString
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents import ownership, people, registration
from agents.hosting import trial
from agents.models import DEFAULT_TOKEN_LIMIT, Endpoint, Kind, Player
from agents.names import name_key
from agents.pages import new_tokens
from agents.pages.forms import DetailsForm, EndpointForm, NewModelForm
from agents.providers import PROVIDERS
from agents.providers.outcomes import EndpointError
from arena_games import catalog
from arena_lib import double_clicks, limits
from arena_site.pages.owned_models import owned
from competitions.models import RefusedError
from competitions.pages import hosted_entry_form
from matches.matchmaking import switches

MODELS_AN_OWNER = 200
_NEW_ENDPOINT = {"token_limit": DEFAULT_TOKEN_LIMIT, "matches_at_once": 2}


def not_for_the_banned(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if ownership.is_banned_person(request.user.pk):
            raise PermissionDenied(ownership.BANNED_PERSON)
        return view(request, *args, **kwargs)

    return checked


@login_required
@never_cache
@not_for_the_banned
def new(request: HttpRequest) -> HttpResponse:
    initial = {"kind": Kind.REMOTE, "games": list(catalog.BALANCED_SUBSET)}
    form = NewModelForm(request.POST or None, initial=initial, switched_off=switches.switched_off())
    hosted = request.POST.get("kind") == Kind.HOSTED
    if team := hosted_entry_form.team_asked_for(request):
        form, hosted = hosted_entry_form.HostedEntryForm(request.POST or None, team), form.is_bound
    endpoint = EndpointForm(
        request.POST if hosted else None, initial=_NEW_ENDPOINT, instance=_new_endpoint(request)
    )
    if request.POST and (again := _added_already(request, endpoint if hosted else None)):
        return again
    if form.is_valid() and owned(request).active().count() >= MODELS_AN_OWNER:
        form.add_error(None, f"An account may have {MODELS_AN_OWNER} active models. Retire one.")
    if not form.is_valid() or (hosted and not endpoint.is_valid()):
        return form_page(request, form, endpoint)
    bill = trial.Bill()
    endpoint.instance.player.games = form.instance.games
    if hosted and not passes_check(endpoint, bill):
        return form_page(request, form, endpoint)
    form.instance.owner_id = request.user.pk
    form.instance.address = limits.hashed_address(request)
    try:
        with transaction.atomic():
            player = endpoint.instance.player = form.save()
            if not hosted:
                return new_tokens.issue_and_show(player, new_tokens.for_form(request, player.name))
            endpoint.save()
            bill.charge_to(player)
    except IntegrityError:  # The name was free before the check, which can take minutes.
        if again := _added_already(request, endpoint if hosted else None):
            return again
        form.add_error("name", people.NAME_TAKEN)
    except RefusedError as refusal:  # The team had room before the check, and has none now.
        form.add_error(None, str(refusal))
    else:
        return redirect(team or player.owners_page)
    form.instance.pk = None  # It was rolled back.
    return form_page(request, form, endpoint)


def _added_already(request: HttpRequest, endpoint: EndpointForm | None) -> HttpResponse | None:
    """Answer the second request of a double click as the first one was answered."""
    name = " ".join(request.POST.get("name", "").split())
    player = owned(request).filter(key=name_key(name), retired=False).first()
    if player is None:
        return None
    token = new_tokens.for_form(request, player.name)
    if registration.authenticate(token) == player:
        return new_tokens.issue_and_show(player, token)
    if endpoint and player.kind == Kind.HOSTED and endpoint.is_valid():
        stored, typed = player.endpoint, endpoint.instance
        if (stored.settings, stored.daily_budget) == (typed.settings, typed.daily_budget):
            messages.info(request, f"You have added {player.name} already.")
            return redirect(player.owners_page)
    return None


def passes_check(form: EndpointForm, bill: trial.Bill) -> bool:
    """Check the endpoint. A failure becomes one of the form's errors."""
    try:
        trial.check(form.instance, bill)
    except EndpointError as error:
        form.add_error(None, f"The endpoint failed its check. {error}")
    return not form.errors


def _new_endpoint(request: HttpRequest) -> Endpoint:
    return Endpoint(player=Player(kind=Kind.HOSTED, owner_id=request.user.pk))


def form_page(
    request: HttpRequest,
    form: DetailsForm,
    endpoint: EndpointForm | None,
    state: SafeString | None = None,
    status: int = 400,
) -> HttpResponse:
    """Render the model form.

    `state` is the hidden field with which an edit detects a stale page. `status` is the HTTP status
    if the form was posted and refused.
    """
    context = {
        "state": state or double_clicks.hidden_field(),
        "form": form,
        "endpoint": endpoint,
        "refused": [each for each in (form, endpoint) if each is not None and each.errors],
        "presets": PROVIDERS,
        "open_teams": hosted_entry_form.open_teams(request),
        "model": form.instance if form.instance.pk else None,
    }
    return render(request, "agents/form.html", context, status=status if request.POST else 200)


def test(request: HttpRequest, player_id: int | None = None) -> HttpResponse:
    """Play one turn with the form's settings, saved or not."""
    if request.headers.get("HX-Request") and not request.user.is_authenticated:
        return HttpResponse(status=401)  # htmx would follow a redirect, and show its page.
    return _test(request, player_id)


@login_required
@require_POST
@not_for_the_banned
def _test(request: HttpRequest, player_id: int | None) -> HttpResponse:
    if player_id:
        endpoint = get_object_or_404(owned(request), pk=player_id, kind=Kind.HOSTED).endpoint
    else:
        endpoint = _new_endpoint(request)
    form = EndpointForm(request.POST, instance=endpoint)
    context: dict[str, Any] = {"form": form}
    if why := limits.MODEL_TESTS.refusal(request.user.pk):
        context["error"] = why
    elif form.is_valid():
        try:
            context["trial"] = trial.try_out(endpoint)
        except EndpointError as error:
            context["error"] = str(error)
    return render(request, "agents/trial.html", context)
