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
from matches.matchmaking import switches
from matches.models import GameSwitch, Match, Report, Seat, Status
from matches.pages import admin_clusters

SEARCHED_PLAYERS = 20
SEARCHED_MATCHES = 1000
"""How many of each matching player's latest matches a search covers."""


def _players_like(term: str, named: list[Player]) -> list[Player]:
    """Return the player with exactly this name, its later versions, then names that contain it."""
    is_first = named and named[0].first_version_id is None
    versions = Player.objects.versions_of(named[0]).order_by("-id") if is_first else []
    similar = Player.objects.filter(key__contains=name_key(term))[:SEARCHED_PLAYERS]
    return list(dict.fromkeys([*named, *versions, *similar]))[:SEARCHED_PLAYERS]


def _games_called(term: str) -> list[str]:
    """Return the game with this id or title, or all the variants of the family with this name."""
    wanted = catalog.name_key(term)
    return [
        game.id
        for game in catalog.games().values()
        if wanted in map(catalog.name_key, (game.id, game.title, game.family, game.family_title))
    ]


def _latest_matches(players: list[Player]) -> list[int]:
    found: list[int] = []
    for player in players:
        latest = player.seats.order_by("-match_id").values_list("match_id", flat=True)
        found += latest[:SEARCHED_MATCHES]
    return found


def _tell_how_many(
    page: admin.ModelAdmin[Any],
    request: HttpRequest,
    changed: int,
    asked: int,
    done: str,
    state: str,
) -> None:
    news = [f"{changed} {done}."] if changed else []
    if same := asked - changed:
        news.append(f"{same} {'was' if same == 1 else 'were'} {state} already.")
    page.message_user(request, " ".join(news), "success" if changed else "warning")


class SeatInline(ReadOnly, admin.TabularInline[Seat, Match]):
    model = Seat
    fields = ["number", "player", "role", "left", "stand_in", "reward", "outcome"]


@admin.register(Match)
class MatchAdmin(ReadOnly, LongList, admin.ModelAdmin[Match]):
    list_display = [
        "id",
        "title",
        "players",
        "status",
        "rated",
        "move_count",
        "created_at",
        "reason",
    ]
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
        """Search by number, game or player through indexes. Django's default scans every match."""
        term = search_term.strip().replace("\0", "")
        if not term:
            return queryset, False
        named = list(Player.objects.filter(key=name_key(term)))
        if term.isdecimal() and len(term) < 19:
            return queryset.filter(pk__in=[int(term), *_latest_matches(named)]), False
        if not (games := _games_called(term)):
            return queryset.filter(pk__in=_latest_matches(_players_like(term, named))), False
        return queryset.filter(Q(game__in=games) | Q(pk__in=_latest_matches(named))), False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return super().get_queryset(request).prefetch_related("seats__player")

    @admin.display(description="Game")
    def title(self, match: Match) -> str:
        return catalog.game_title(match.game)

    @admin.display(description="Players")
    def players(self, match: Match) -> str:
        return ", ".join(seat.player.name for seat in match.seats.all())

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
        chosen = [match for match in matches if match.status != Status.VOID]
        if chosen and "confirmed" not in request.POST:
            void_already = len(matches) - len(chosen)
            context = {"title": "Are you sure?", "matches": chosen, "void_already": void_already}
            return render(
                request, "admin/matches/void.html", self.admin_site.each_context(request) | context
            )
        if chosen:
            ending.annul(*(match.pk for match in chosen))
            log_each(request, chosen, "Voided.")
        _tell_how_many(self, request, len(chosen), len(matches), "voided", "void")
        return None


@admin.register(GameSwitch)
class GameSwitchAdmin(RefusesStaleForms, admin.ModelAdmin[GameSwitch]):
    list_display = ["game", "title", "enabled"]
    # Not `list_editable`, which would save every row as an old tab had it.
    actions = ["switch_on", "switch_off"]
    list_filter = ["enabled"]
    search_fields = ["game"]
    readonly_fields = ["game"]
    ordering = ["game"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[GameSwitch], search_term: str
    ) -> tuple[QuerySet[GameSwitch], bool]:
        by_id, _ = super().get_search_results(request, queryset, search_term)
        return by_id | queryset.filter(game__in=_games_called(search_term)), False

    def get_queryset(self, request: HttpRequest) -> QuerySet[GameSwitch]:
        games: QuerySet[GameSwitch] = super().get_queryset(request)
        return games.annotate(off_with_main_game=Q(enabled=True, game__in=switches.switched_off()))

    @admin.display(description="Title")
    def title(self, switch: Any) -> str:
        note = ", off with its main game" if switch.off_with_main_game else ""
        return catalog.game_title(switch.game) + note

    @admin.action(description="Switch the selected games on", permissions=["change"])
    def switch_on(self, request: HttpRequest, games: QuerySet[GameSwitch]) -> None:
        self._switch(request, games, enabled=True)

    @admin.action(
        description="Switch the selected games off, with their variants", permissions=["change"]
    )
    def switch_off(self, request: HttpRequest, games: QuerySet[GameSwitch]) -> None:
        self._switch(request, games, enabled=False)

    def _switch(self, request: HttpRequest, games: QuerySet[GameSwitch], *, enabled: bool) -> None:
        state, asked = "on" if enabled else "off", list(games)
        changing = [game for game in asked if game.enabled != enabled]
        log_each(request, changing, f"Switched {state}.")
        games.update(enabled=enabled)
        _tell_how_many(self, request, len(changing), len(asked), f"switched {state}", state)
        if enabled and switches.switched_off() & {game.game for game in asked}:
            self.message_user(request, "A variant stays off while its main game is.", "warning")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: GameSwitch | None = None) -> bool:
        """Forbid deletion: a game with no row is on, so deleting a row would switch its game on."""
        return False


@admin.register(Report)
class ReportAdmin(RefusesStaleForms, LongList, admin.ModelAdmin[Report]):
    list_display = ["summary", "match", "created_at", "handled"]
    list_filter = ["handled"]
    list_select_related = ["match"]
    readonly_fields = ["match", "summary", "detail"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
