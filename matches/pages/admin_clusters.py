"""The admin's page of suspected win-farming clusters, from which their matches can be voided."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from agents.models import Player
from arena_lib import stale_pages
from leaderboard import clusters
from matches.actions import ending
from matches.models import Match

CLUSTERS_A_PAGE = 20
FEEDERS_SHOWN = 500
"""The most feeders that the page lists, since a form may have only 1,000 fields."""
MATCHES_AT_ONCE = 1000


class _Chosen(forms.Form):
    winner = forms.ModelChoiceField(Player.objects.all())
    feeders = forms.ModelMultipleChoiceField(Player.objects.all())


def page(request: HttpRequest, matches: admin.ModelAdmin[Match]) -> HttpResponse:
    user: Any = request.user
    if not user.has_perms(["matches.change_match", "agents.view_player"]):
        raise PermissionDenied
    context = matches.admin_site.each_context(request) | {"title": "Players that feed one player"}
    if request.method != "POST":
        context["page"] = Paginator(clusters.find(), CLUSTERS_A_PAGE).get_page(request.GET.get("p"))
        context |= {"shown": f":{FEEDERS_SHOWN}", "lost_share": round(100 * clusters.LOST_SHARE)}
        return render(request, "admin/matches/clusters.html", context)
    chosen = _Chosen(request.POST)
    if not chosen.is_valid():
        matches.message_user(request, "Tick at least one player.", "error")
        return redirect(request.path)
    winner = chosen.cleaned_data["winner"]
    feeders = chosen.cleaned_data["feeders"].exclude(pk=winner.pk)
    found = clusters.matches_between(winner.pk, [each.pk for each in feeders], MATCHES_AT_ONCE + 1)
    found, more = found[:MATCHES_AT_ONCE], len(found) > MATCHES_AT_ONCE
    state, is_confirmed = {"the matches between them": found}, "confirmed" in request.POST
    try:
        stale_pages.check(request.POST, state)
    except stale_pages.StalePageError as error:
        matches.message_user(request, str(error), "warning")
        is_confirmed = False
    if not is_confirmed:
        context |= {"winner": winner, "feeders": feeders, "count": len(found), "more": more}
        context["shown_state"] = stale_pages.hidden_field(state)
        return render(request, "admin/matches/void_cluster.html", context)
    ending.annul(*found)
    for match in Match.objects.filter(pk__in=found):
        matches.log_change(request, match, f"Voided as part of a cluster that fed {winner}.")
    rest = " Repeat this for the rest." if more else ""
    matches.message_user(request, f"{len(found)} voided. The list follows within a minute.{rest}")
    return redirect(request.path)
