"""The form on which an owner adds or edits a model, and its Test button."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from agents import ownership
from agents.hosting import trial
from agents.models import DEFAULT_TOKEN_LIMIT, Endpoint, Kind, Player
from agents.pages import new_tokens
from agents.pages.forms import DetailsForm, EndpointForm, NewModelForm
from agents.providers import PROVIDERS
from agents.providers.outcomes import EndpointError
from arena_games import catalog
from arena_lib import limits
from arena_site.pages.owned_models import owned, resume
from competitions.actions import entries
from competitions.models import RefusedError
from competitions.pages import hosted_entry_form
from matches.actions import mending

MODELS_AN_OWNER = 200
_NEW_ENDPOINT = {"token_limit": DEFAULT_TOKEN_LIMIT, "matches_at_once": 2}


@login_required
@never_cache
def new(request: HttpRequest) -> HttpResponse:
    initial = {"kind": Kind.REMOTE, "games": list(catalog.BALANCED_SUBSET)}
    form = NewModelForm(request.POST or None, initial=initial)
    hosted = request.POST.get("kind") == Kind.HOSTED
    if team := hosted_entry_form.team_asked_for(request):
        form, hosted = hosted_entry_form.HostedEntryForm(request.POST or None, team), form.is_bound
    endpoint = EndpointForm(
        request.POST if hosted else None, initial=_NEW_ENDPOINT, instance=_new_endpoint(request)
    )
    if form.is_valid() and owned(request).active().count() >= MODELS_AN_OWNER:
        form.add_error(None, f"An account may have {MODELS_AN_OWNER} active models. Retire one.")
    if not form.is_valid() or (hosted and not endpoint.is_valid()):
        return _form_page(request, form, endpoint)
    bill = trial.Bill()
    endpoint.instance.player.games = form.instance.games
    if hosted and not _passes_check(endpoint, bill):
        return _form_page(request, form, endpoint)
    form.instance.owner_id = request.user.pk
    form.instance.address = limits.hashed_address(request)
    try:
        with transaction.atomic():
            player = endpoint.instance.player = form.save()
            if not hosted:
                return new_tokens.issue_and_show(player)
            endpoint.save()
            bill.charge_to(player)
    except IntegrityError:  # The name was free before the check, which can take minutes.
        form.add_error("name", "Another player has that name.")
    except RefusedError as refusal:  # So was the place in the team.
        form.add_error(None, str(refusal))
    else:
        return redirect(team or player.owners_page)
    form.instance.pk = None  # It was rolled back.
    return _form_page(request, form, endpoint)


@login_required
@never_cache
def edit(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(owned(request), pk=player_id, retired=False)
    form = DetailsForm(request.POST or None, instance=player)
    if player.kind == Kind.HOSTED:
        endpoint = EndpointForm(request.POST or None, instance=player.endpoint)
        if form.is_valid() and endpoint.is_valid() and (saved := _save_hosted(request, endpoint)):
            return redirect(saved.owners_page)
        return _form_page(request, form, endpoint)
    if not form.is_valid():
        return _form_page(request, form, None)
    player.save(update_fields=["description", "games"])
    messages.success(request, "Saved.")
    return redirect(player.owners_page)


def _save_hosted(request: HttpRequest, form: EndpointForm) -> Player | None:
    """Returns the version that plays on, or None if the endpoint failed its check."""
    endpoint, before = form.instance, form.instance.player
    was_failing = before.paused_by_failures
    if endpoint.differs_from_stored() or trial.has_longer_games(endpoint):
        if not _passes_check(form, bill := trial.Bill()):
            return None
        try:
            with transaction.atomic():
                saved, voided = mending.save_correction(endpoint)
                if saved.pk != before.pk:
                    entries.follow_version(before, saved)
        except ValidationError as error:
            form.add_error(None, error)
            return None
        bill.charge_to(saved)
    else:
        saved, voided = ownership.revise(endpoint), 0
        if was_failing:
            resume(request, saved)
    if saved.retired:  # In another tab, while the endpoint was being checked.
        return saved
    news = ["Saved."]
    if saved.pk != before.pk:
        news.append(f"It is now {saved.name}, with a new rating.")
    if was_failing and not saved.paused_because:
        news.append("It is no longer paused.")
    if voided:
        lost = f"{voided} match{pluralize(voided, 'es')}"
        news.append(f"It had never made a move, so the site voided the {lost} that it lost.")
    messages.success(request, " ".join(news))
    return saved


def _passes_check(form: EndpointForm, bill: trial.Bill) -> bool:
    """Check the endpoint. A failure becomes one of the form's errors."""
    try:
        trial.check(form.instance, bill)
    except EndpointError as error:
        form.add_error(None, f"The endpoint failed its check. {error}")
    return not form.errors


def _new_endpoint(request: HttpRequest) -> Endpoint:
    return Endpoint(player=Player(kind=Kind.HOSTED, owner_id=request.user.pk))


def _form_page(
    request: HttpRequest, form: DetailsForm, endpoint: EndpointForm | None
) -> HttpResponse:
    context = {
        "form": form,
        "endpoint": endpoint,
        "refused": [each for each in (form, endpoint) if each is not None and each.errors],
        "presets": PROVIDERS,
        "open_teams": hosted_entry_form.open_teams(request),
        "model": form.instance if form.instance.pk else None,
    }
    return render(request, "agents/form.html", context, status=400 if request.POST else 200)


def test(request: HttpRequest, player_id: int | None = None) -> HttpResponse:
    """Play one turn with the form's settings, saved or not."""
    if request.headers.get("HX-Request") and not request.user.is_authenticated:
        return HttpResponse(status=401)  # htmx would follow a redirect, and show its page.
    return _test(request, player_id)


@login_required
@require_POST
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
