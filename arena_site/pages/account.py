"""`/account/`: an account's API keys, the download of its data, and deleting it."""

from allauth.account.forms import ReauthenticateForm
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from agents import api_keys
from arena_lib import double_clicks, limits, signed_in
from arena_site.accounts import deleting, own_data
from competitions.models import Competition
from matches.models import Match
from tournaments.models import RunStatus


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    owner, new_key = signed_in.account(request), ""
    if revoked := request.POST.get("revoke"):
        for key in api_keys.in_force(owner):
            if str(key.pk) == revoked:
                api_keys.revoke(owner.api_keys.filter(pk=key.pk))
                messages.success(request, f"Revoked: {key}.")
        return redirect("account")
    if "name" in request.POST:
        entropy = double_clicks.secret_for(request, "API key")
        try:
            new_key = api_keys.make(owner, request.POST["name"], entropy)
        except ValidationError as refusal:
            messages.error(request, refusal.message)
            return redirect("account")
    context = {
        "new_key": new_key,
        "keys": api_keys.in_force(owner),
        "most_keys": api_keys.MOST_KEYS,
        "longest_name": api_keys.LONGEST_NAME,
        "nonce": double_clicks.hidden_field(),
        "runs_url": request.build_absolute_uri("/api/v1/runs"),
    }
    return render(request, "agents/account.html", context)


@login_required
@never_cache
def data(request: HttpRequest) -> HttpResponseBase:
    if why := limits.OWN_DATA.refusal(request.user.pk):
        return render(request, "429.html", {"why": why}, status=429)
    return own_data.response(request, signed_in.account(request))


@never_cache
def delete(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and not request.user.is_authenticated:
        return redirect("home")  # It is the second half of a double click.
    return _delete(request)


@login_required
def _delete(request: HttpRequest) -> HttpResponse:
    owner = signed_in.account(request)
    form = ReauthenticateForm(request.POST if request.method == "POST" else None, user=owner)
    if form.is_valid():
        deleting.delete(owner)
        auth.logout(request)
        messages.success(request, "Your account has been deleted.")
        return redirect("home")
    context = {
        "form": form,
        "playing": Match.objects.open()
        .from_the_queue()
        .filter(seats__player__owner=owner)
        .distinct()
        .count(),
        "running": owner.runs.filter(status=RunStatus.RUNNING).count(),
        "organised": Competition.objects.filter(organisers=owner, released_at=None),
    }
    return render(
        request, "agents/delete_account.html", context, status=400 if form.errors else 200
    )
