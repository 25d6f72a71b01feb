"""The pages on which an owner starts an evaluation or a comparison."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from agents import ownership
from agents.hosting.charges import ASSUMED_PRICES
from agents.models import Kind, Player, Players
from arena_games import catalog
from arena_lib import double_clicks, signed_in, stale_pages
from tournaments import actions, owned_runs
from tournaments.analysis import estimates
from tournaments.config import suites
from tournaments.definitions import Definition, RunRefusedError
from tournaments.models import Run, RunKind
from tournaments.pages import forms, wording
from tournaments.pages.refusals import as_form_errors
from tournaments.playing.contestants import settings_of
from tournaments.scheduling import schedules


@dataclass(frozen=True)
class Offer:
    """A run that could be started, with its forecast, or else why it could not."""

    forecast: estimates.Forecast | None = None
    is_adaptive: bool = False
    refusal: str = ""


@login_required
@never_cache
def evaluate(request: HttpRequest, player_id: int) -> HttpResponse:
    user = signed_in.account(request)
    model = get_object_or_404(owned_runs.models_of(user) | _retired_of(user), pk=player_id)
    if model.retired:  # The model's page explains that it is retired.
        return redirect(model.owners_page)
    form = forms.EvaluationForm(request.POST or None, initial=_asked_for(request, model))
    if form.is_valid():
        try:
            with as_form_errors():
                definition = forms.evaluation_of(model, form.cleaned_data["suite"])
                return redirect(_start(request, definition, form.cleaned_data["cap"]))
        except ValidationError as error:
            form.add_error(None, error)
    offers = {name: _offer(user, forms.evaluation_of(model, name)) for name in suites.NAMES}
    listed = [
        (name, wording.about_suite(suites.find(name)), offer) for name, offer in offers.items()
    ]
    listed.sort(key=lambda each: each[0] != form.fields["suite"].initial)
    refusals = {offer.refusal for offer in offers.values()}
    context = {
        "model": model,
        "suites": listed,
        "refusal": refusals.pop() if len(refusals) == 1 else "",
    }
    return render(request, "tournaments/evaluate.html", context | _form_context(form, [model]))


@login_required
@never_cache
def compare(request: HttpRequest) -> HttpResponse:
    user = signed_in.account(request)
    initial = {"models": request.GET.getlist("model"), "bots": ["random"]}
    form = forms.ComparisonForm(user, request.POST or None, initial=initial)
    if form.is_valid() and "estimate" not in request.POST:
        try:
            with as_form_errors():
                return redirect(_start(request, form.definition(), form.cleaned_data["cap"]))
        except ValidationError as error:
            form.add_error(None, error)
    if "estimate" in request.POST:
        return render(request, "tournaments/comparison_estimate.html", _estimate(user, form))
    return render(
        request, "tournaments/compare.html", _form_context(form, form.models_offered.values())
    )


def _estimate(user: User, form: forms.ComparisonForm) -> dict[str, Any]:
    try:
        if form.errors:
            name, errors = next(iter(form.errors.items()))
            is_number = name in ("rounds", "cap")
            raise ValidationError(f"{form[name].label}: {errors[0]}" if is_number else errors[0])
        with as_form_errors():
            offer = _offer(user, form.definition())
    except ValidationError as error:
        return {"offer": Offer(refusal=error.messages[0])}
    cap, models = form.cleaned_data["cap"], form.chosen()
    return {
        "offer": offer,
        "cap": owned_runs.usual_cap(models) if cap is None else cap,
        "is_hosted": any(model.kind == Kind.HOSTED for model in models),
        "assumed_prices": ASSUMED_PRICES,
    }


def _retired_of(user: User) -> Players:
    return Player.objects.filter(kind__in=(Kind.HOSTED, Kind.REMOTE), retired=True, owner=user)


def _asked_for(request: HttpRequest, model: Player) -> dict[str, Any]:
    suite = request.GET.get("suite")
    return {"cap": owned_runs.usual_cap([model])} | ({"suite": suite} if suite else {})


def _form_context(form: Any, models: Iterable[Player]) -> dict[str, Any]:
    return {
        "form": form,
        "state": stale_pages.hidden_field(_state_of(models)),
        "nonce": double_clicks.hidden_field(),
        "assumed_prices": ASSUMED_PRICES,
    }


def _state_of(models: Iterable[Player]) -> stale_pages.State:
    """Describe the settings that an estimate was made for."""
    return {f"the setup of {model.name}": [settings_of(model).model_dump()] for model in models}


def _offer(user: User, definition: Definition) -> Offer:
    one_round = definition.profile.model_copy(update={"rounds": 1, "precision": None})
    remote = [name for name, model in definition.models.items() if model.kind == Kind.REMOTE]
    try:
        with as_form_errors():
            owned_runs.check(user, definition)
            if definition.kind == RunKind.EVALUATE:
                fixtures = schedules.suite(one_round)
            else:
                fixtures = schedules.fixtures(definition.kind, one_round)
            for each in fixtures:
                if any(each.lineup.count(name) > 1 for name in remote):
                    raise RunRefusedError(
                        f"A remote model takes one seat, and {catalog.game_title(each.game)} "
                        "needs it to be a whole team."
                    )
    except ValidationError as error:
        return Offer(refusal=error.messages[0])
    return Offer(estimates.forecast(definition, fixtures), bool(definition.profile.precision))


def _start(request: HttpRequest, definition: Definition, cap: float | None) -> Run:
    """Start the run, or return the one that the same copy of the form has already started."""
    user, chosen = signed_in.account(request), sorted(request.POST.lists())
    mark = double_clicks.secret_for(request, repr(chosen)).hex()
    owned_runs.check(user, definition)
    definition = replace(definition, fixtures=actions.fixtures_of(definition))
    models = sorted(set(definition.models.values()), key=lambda model: model.pk)
    with transaction.atomic():
        run = owned_runs.start(user, definition, cap, owned_runs.Idempotency(mark, mark))
        # Checked last, since an account is locked before its models. A change undoes the start.
        stale_pages.check(request.POST, _state_of(map(ownership.lock, models)))
    return run
