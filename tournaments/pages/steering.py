"""The buttons on a run's page: stop, resume, publish and unpublish."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from arena_lib import stale_pages
from tournaments import owned_runs
from tournaments.analysis.cells import usd
from tournaments.models import Run
from tournaments.pages.forms import CapForm
from tournaments.pages.refusals import as_form_errors
from tournaments.publishing import managed_runs, set_published


def state_of(run: Run) -> stale_pages.State:
    """Describe what Resume acts on."""
    cap = run.profile.get("budget_usd")
    return {"its cap": "none" if cap is None else usd(cap)}


@require_POST
def stop(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    owned_runs.stop(run, request.user)
    return redirect(run)


@require_POST
def resume(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    try:
        with as_form_errors(), transaction.atomic():
            run.lock()
            if not run.is_live:  # Skipped for a repeated click.
                stale_pages.check(request.POST, state_of(run))
                owned_runs.resume(run, _new_cap(request))
    except ValidationError as error:
        messages.error(request, f"It was not resumed. {error.message}")
    return redirect(run)


def _new_cap(request: HttpRequest) -> float | None:
    if not request.POST.get("cap"):
        return None
    if not (form := CapForm(request.POST)).is_valid():
        raise ValidationError(f"The cap: {form.errors['cap'][0]}")
    return float(form.cleaned_data["cap"])


@require_POST
def publish(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    if (wanted := request.POST.get("published")) not in ("0", "1"):
        return HttpResponseBadRequest("published must be 1 or 0.")
    set_published(run, wanted == "1")
    return redirect(run)
