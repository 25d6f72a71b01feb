"""Editing a model. A form in an old tab undoes nothing that was saved since."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from agents import ownership
from agents.hosting import trial
from agents.models import Kind, Player
from agents.pages.forms import DetailsForm, EndpointForm
from arena_lib import stale_forms, stale_pages
from arena_site.pages.model_forms import form_page, not_for_the_banned, passes_check
from arena_site.pages.owned_models import owned, resume
from competitions.actions import entries
from matches.actions import mending, retiring
from matches.matchmaking import switches


class _Forms:
    """The forms for a freshly loaded copy of a model. A remote model has no endpoint form."""

    def __init__(self, player_id: int, data: QueryDict | None = None) -> None:
        self.player = player = Player.objects.select_related("endpoint").get(pk=player_id)
        self.details = DetailsForm(data, instance=player, switched_off=switches.switched_off())
        is_hosted = player.kind == Kind.HOSTED
        self.endpoint = EndpointForm(data, instance=player.endpoint) if is_hosted else None
        self.both: list[BaseForm] = [self.details, *([self.endpoint] if self.endpoint else [])]

    def state(self) -> stale_pages.State:
        facts: dict[str, object] = {
            "its latest version": ownership.latest_version(self.player).name,
            "its state": "retired" if self.player.retired else "not retired",
        }
        if self.endpoint and not self.player.retired:
            facts["its key"] = [self.player.endpoint.sealed_key]
            facts["its extra headers"] = [self.player.endpoint.sealed_headers]
        return facts | stale_forms.state_of(self.both)


@login_required
@never_cache
@not_for_the_banned
def edit(request: HttpRequest, player_id: int) -> HttpResponse:
    player = get_object_or_404(owned(request), pk=player_id)
    if player.retired and stale_pages.FIELD not in request.POST:
        return _instead_of_editing(request, player)
    forms = _Forms(player.pk, request.POST or None)
    if not request.POST:
        state = stale_pages.hidden_field(forms.state())
        return form_page(request, forms.details, forms.endpoint, state)
    try:
        _check_page(request, player)
        if all(form.is_valid() for form in forms.both) and (saved := _save(request, forms)):
            return redirect(saved.owners_page)
    except stale_pages.StalePageError as change:
        return _refuse(request, ownership.latest_version(player), change)
    state = stale_forms.hidden_field_as_posted(request.POST)
    return form_page(request, forms.details, forms.endpoint, state)


def _instead_of_editing(request: HttpRequest, retired: Player) -> HttpResponse:
    latest = ownership.latest_version(retired)
    if latest.retired:
        messages.info(request, f"{latest.name} is retired, so it cannot be changed.")
        return redirect(latest.owners_page)
    messages.info(request, f"{retired.name} was replaced by {latest.name}, which you edit here.")
    return redirect("edit_model", latest.pk)


def _check_page(request: HttpRequest, player: Player) -> None:
    """Raise `StalePageError` if the model's latest version has changed since the page loaded.

    The latest version is the one that saving would change.
    """
    stale_pages.check(request.POST, _Forms(ownership.latest_version(player).pk).state())


def _refuse(request: HttpRequest, latest: Player, change: Exception) -> HttpResponse:
    """Show the form again, for the latest version, with both the newer and the typed values."""
    if latest.retired:
        messages.error(request, str(change))
        return redirect(latest.owners_page)
    stored, typed = _Forms(latest.pk), _Forms(latest.pk, request.POST)
    merged = _Forms(latest.pk, stale_forms.merge(request.POST, typed.both, stored.both))
    merged.details.add_error(None, f"{change} {stale_forms.MERGED}")
    state = stale_pages.hidden_field(stored.state())
    return form_page(request, merged.details, merged.endpoint, state, status=409)


def _save(request: HttpRequest, forms: _Forms) -> Player | None:
    """Save the forms, and return the model's current version, or None if they now have errors."""
    if forms.endpoint:
        return _save_hosted(request, forms.endpoint)
    with transaction.atomic():
        _check_page(request, ownership.lock(forms.player))
        forms.player.save(update_fields=["description", "games"])
    messages.success(request, "Saved.")
    return forms.player


def _save_hosted(request: HttpRequest, form: EndpointForm) -> Player | None:
    endpoint, before, bill = form.instance, form.instance.player, trial.Bill()
    was_failing = before.paused_by_failures
    is_checked = endpoint.differs_from_stored() or trial.has_longer_games(endpoint)
    if is_checked and not passes_check(form, bill):
        return None
    try:
        with transaction.atomic():
            _check_page(request, ownership.lock(before))  # The check can take minutes.
            if is_checked:
                saved, voided = mending.save_correction(endpoint)
            else:
                saved, voided = ownership.revise(endpoint), 0
            if saved.pk != before.pk:
                entries.follow_version(before, saved)
            bill.charge_to(saved)
    except ValidationError as error:
        form.add_error(None, error)
        return None
    retiring.erase_keys()
    if saved.retired:  # It was retired in another tab while the endpoint was being checked.
        return saved
    if saved.paused_by_failures and not is_checked:
        resume(request, saved)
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
