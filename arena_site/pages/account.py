"""`/account/`: an account's API keys, and the links to its email and password."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from agents import api_keys
from arena_lib import double_clicks, signed_in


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
