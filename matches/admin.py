from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import URLPattern, path

from agents.models import Player
from agents.names import name_key
from arena_games import catalog
from arena_lib.admin_lists import LongList, ReadOnly
from matches.actions import ending
from matches.models import GameSwitch, Match, Report, Seat
from matches.pages import admin_clusters

SEARCHED_MATCHES = 1000


class SeatInline(ReadOnly, admin.TabularInline[Seat, Match]):
    model = Seat
    fields = ["number", "player", "role", "left", "stand_in", "reward", "outcome"]


@admin.register(Match)
class MatchAdmin(ReadOnly, LongList, admin.ModelAdmin[Match]):
    list_display = ["id", "game", "status", "rated", "move_count", "created_at", "reason"]
    list_filter = ["status"]
    search_fields = ["id"]
    search_help_text = "A match's number, a game, or part of a player's name (its latest matches)."
    fields = [
        *("game", "ladder", "rules_version", "status", "reason", "rated", "is_clean"),
        *("visibility", "seed", "created_at", "ended_at", "transcript"),
    ]
    inlines = [SeatInline]
    actions = ["void"]
    change_list_template = "admin/matches/with_clusters.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(admin_clusters.page)
        return [path("clusters/", view, {"matches": self}, "clusters"), *super().get_urls()]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Match], search_term: str
    ) -> tuple[QuerySet[Match], bool]:
        """Each kind of search uses an index. Django's default search would scan every match."""
        term = search_term.strip().replace("\0", "")
        if not term:
            return queryset, False
        if term.isdecimal() and len(term) < 19:
            return queryset.filter(pk=int(term)), False
        try:
            return queryset.filter(game=catalog.find(term).id), False
        except catalog.UnknownGameError:
            found: list[int] = []
        players = Player.objects.filter(key=name_key(term)) or Player.objects.filter(
            key__contains=name_key(term)
        )
        for player in players[:10]:
            latest = player.seats.order_by("-match_id").values_list("match_id", flat=True)
            found += latest[:SEARCHED_MATCHES]
        return queryset.filter(pk__in=found), False

    @admin.display(description="Transcript")
    def transcript(self, match: Match) -> str:
        return render_to_string("matches/admin_transcript.html", {"moves": match.moves.all()})

    def has_void_permission(self, request: HttpRequest) -> bool:
        user: Any = request.user
        return bool(user.has_perm("matches.change_match"))

    @admin.action(description="Void the selected matches and rebuild ratings", permissions=["void"])
    def void(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        if request.POST.get("select_across") == "1":
            self.message_user(request, "Voiding cannot be undone. Tick each match.", "error")
            return
        ending.annul(*(match.pk for match in matches))
        for match in matches:
            self.log_change(request, match, "Voided.")
        self.message_user(request, f"{len(matches)} voided.")


@admin.register(GameSwitch)
class GameSwitchAdmin(admin.ModelAdmin[GameSwitch]):
    list_display = ["game", "enabled"]
    list_editable = ["enabled"]
    list_filter = ["enabled"]
    search_fields = ["game"]
    readonly_fields = ["game"]
    ordering = ["game"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Report)
class ReportAdmin(LongList, admin.ModelAdmin[Report]):
    list_display = ["summary", "match", "created_at", "handled"]
    list_filter = ["handled"]
    list_select_related = ["match"]
    readonly_fields = ["match", "summary", "detail"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
