from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import URLPattern, path

from agents.models import Player
from agents.names import name_key
from arena_games import catalog
from arena_lib.admin_history import log_each
from arena_lib.admin_lists import LongList, ReadOnly
from arena_lib.admin_stale_forms import RefusesStaleForms
from matches.actions import ending
from matches.models import GameSwitch, Match, Report, Seat
from matches.pages import admin_clusters

SEARCHED_PLAYERS = 20
SEARCHED_MATCHES = 1000
"""For each of those players."""


def _players_like(term: str, named: list[Player]) -> list[Player]:
    """The player of that very name, then any later versions, then names that hold the term."""
    is_first = named and named[0].first_version_id is None
    versions = Player.objects.versions_of(named[0]).order_by("-id") if is_first else []
    similar = Player.objects.filter(key__contains=name_key(term))[:SEARCHED_PLAYERS]
    return list(dict.fromkeys([*named, *versions, *similar]))[:SEARCHED_PLAYERS]


def _latest_matches(players: list[Player]) -> list[int]:
    found: list[int] = []
    for player in players:
        latest = player.seats.order_by("-match_id").values_list("match_id", flat=True)
        found += latest[:SEARCHED_MATCHES]
    return found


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
        named = list(Player.objects.filter(key=name_key(term)))
        if term.isdecimal() and len(term) < 19:
            return queryset.filter(pk__in=[int(term), *_latest_matches(named)]), False
        try:
            game = catalog.find(term)
        except catalog.UnknownGameError:
            return queryset.filter(pk__in=_latest_matches(_players_like(term, named))), False
        return queryset.filter(Q(game=game.id) | Q(pk__in=_latest_matches(named))), False

    @admin.display(description="Transcript")
    def transcript(self, match: Match) -> str:
        return render_to_string("matches/admin_transcript.html", {"moves": match.moves.all()})

    def has_void_permission(self, request: HttpRequest) -> bool:
        user: Any = request.user
        return bool(user.has_perm("matches.change_match"))

    @admin.action(description="Void the selected matches and rebuild ratings", permissions=["void"])
    def void(self, request: HttpRequest, matches: QuerySet[Match]) -> HttpResponse | None:
        if request.POST.get("select_across") == "1":
            self.message_user(request, "Voiding cannot be undone. Tick each match.", "error")
            return None
        if "confirmed" not in request.POST:
            context = self.admin_site.each_context(request) | {
                "title": "Are you sure?",
                "matches": matches.prefetch_related("seats__player"),
            }
            return render(request, "admin/matches/void.html", context)
        ending.annul(*(match.pk for match in matches))
        log_each(request, matches, "Voided.")
        self.message_user(request, f"{len(matches)} voided.")
        return None


@admin.register(GameSwitch)
class GameSwitchAdmin(RefusesStaleForms, admin.ModelAdmin[GameSwitch]):
    list_display = ["game", "enabled"]
    # Not `list_editable`, which would save every row as an old tab had it.
    actions = ["switch_on", "switch_off"]
    list_filter = ["enabled"]
    search_fields = ["game"]
    readonly_fields = ["game"]
    ordering = ["game"]

    @admin.action(description="Switch the selected games on", permissions=["change"])
    def switch_on(self, request: HttpRequest, games: QuerySet[GameSwitch]) -> None:
        self._switch(request, games, enabled=True)

    @admin.action(description="Switch the selected games off", permissions=["change"])
    def switch_off(self, request: HttpRequest, games: QuerySet[GameSwitch]) -> None:
        self._switch(request, games, enabled=False)

    def _switch(self, request: HttpRequest, games: QuerySet[GameSwitch], *, enabled: bool) -> None:
        done = f"switched {'on' if enabled else 'off'}"
        log_each(request, games, f"{done.capitalize()}.")
        self.message_user(request, f"{games.update(enabled=enabled)} {done}.")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: GameSwitch | None = None) -> bool:
        """A game with no row is on, so deleting one would switch it on."""
        return False


@admin.register(Report)
class ReportAdmin(RefusesStaleForms, LongList, admin.ModelAdmin[Report]):
    list_display = ["summary", "match", "created_at", "handled"]
    list_filter = ["handled"]
    list_select_related = ["match"]
    readonly_fields = ["match", "summary", "detail"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
