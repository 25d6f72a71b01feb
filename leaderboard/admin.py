from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from arena_lib.admin_lists import LongList, ReadOnly
from arena_lib.admin_stale_forms import RefusesStaleForms
from leaderboard.models import Ladder, Rating, Snapshot


@admin.register(Ladder)
class LadderAdmin(RefusesStaleForms, admin.ModelAdmin[Ladder]):
    list_display = ["name", "slug", "fillers", "active"]
    autocomplete_fields = ["members"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Ladder]:
        """Leave out competitions' ladders, which their competitions manage."""
        return super().get_queryset(request).filter(managed=False)

    def get_readonly_fields(self, request: HttpRequest, obj: Ladder | None = None) -> list[str]:
        return ["slug"] if obj else []

    def has_change_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        """Forbid editing the open ladder, which has no settings."""
        return not (obj and obj.is_open) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        return not (obj and obj.is_open) and super().has_delete_permission(request, obj)


@admin.register(Rating)
class RatingAdmin(ReadOnly, LongList, admin.ModelAdmin[Rating]):
    list_display = ["player", "game", "ladder", "mu", "sigma", "games", "wins", "draws", "losses"]
    list_filter = ["ladder", "game"]
    list_select_related = ["player", "ladder"]
    search_fields = ["player__name"]


@admin.register(Snapshot)
class SnapshotAdmin(admin.ModelAdmin[Snapshot]):
    """Lists cited boards, and lets an admin delete one, which breaks every citation of it."""

    list_display = ["key", "board", "ladder", "until", "size"]
    fields = ["key", "board", "ladder", "clean_only", "verified", "filters", "until", "size"]
    ordering = ["-until"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Snapshot]:
        return super().get_queryset(request).defer("data", "rows")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
