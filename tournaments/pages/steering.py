"""The buttons on a run's page: stop, resume, publish and unpublish."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from arena_lib import stale_pages
from tournaments import actions, owned_runs
from tournaments.analysis.cells import usd
from tournaments.models import Run
from tournaments.pages.forms import CapForm
from tournaments.pages.publishing import managed_runs, set_published
from tournaments.pages.refusals import as_form_errors
from tournaments.playing import spending


def state_of(run: Run) -> stale_pages.State:
    """Describe what Resume acts on."""
    cap = run.profile.get("budget_usd")
    return {"its cap": "none" if cap is None else usd(cap)}


@require_POST
def stop(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    actions.stop(run, "" if run.owner_id == request.user.pk else "An admin stopped it.")
    return redirect(run)


@require_POST
def resume(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    try:
        with as_form_errors(), transaction.atomic():
            run.lock()
            if not run.is_live:  # Skipped for a repeated click.
                stale_pages.check(request.POST, state_of(run))
                owned_runs.resume(run, _new_cap(request, run))
    except ValidationError as error:
        messages.error(request, f"It was not resumed. {error.message}")
    return redirect(run)


def _new_cap(request: HttpRequest, run: Run) -> float | None:
    """Return the cap that was asked for, unless the run could make no call under it."""
    if not request.POST.get("cap"):
        return None
    if not (form := CapForm(request.POST)).is_valid():
        raise ValidationError(f"The cap: {form.errors['cap'][0]}")
    cap, spent = float(form.cleaned_data["cap"]), spending.spent_by(run)
    reached = run.profile["budget_usd"] if "budget" in run.problems else None
    if cap < spent or (reached is not None and cap <= reached):
        raise ValidationError(f"Give it a cap above {usd(max(spent, reached or 0))}.")
    return cap


@require_POST
def publish(request: HttpRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(managed_runs(request.user), pk=run_id)
    if (wanted := request.POST.get("published")) not in ("0", "1"):
        return HttpResponseBadRequest("published must be 1 or 0.")
    set_published(run, wanted == "1")
    return redirect(run)
