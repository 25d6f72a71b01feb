from django.contrib import admin
from django.http import HttpRequest

from agents.admin import ReadOnly
from matches.models import Match, Move, Report, Seat


class SeatInline(ReadOnly, admin.TabularInline[Seat, Match]):
    model = Seat
    fields = ["number", "player", "role", "left", "stand_in", "reward", "outcome"]


class MoveInline(ReadOnly, admin.TabularInline[Move, Match]):
    model = Move
    fields = ["number", "seat", "reply", "action", "invalid", "why_invalid", "seconds"]


@admin.register(Match)
class MatchAdmin(ReadOnly, admin.ModelAdmin[Match]):
    list_display = ["id", "game", "status", "rated", "move_count", "created_at", "reason"]
    list_filter = ["status"]
    fields = [
        *("game", "rules_version", "status", "reason", "rated", "is_clean", "visibility"),
        *("seed", "created_at", "ended_at"),
    ]
    inlines = [SeatInline, MoveInline]


@admin.register(Report)
class ReportAdmin(admin.ModelAdmin[Report]):
    list_display = ["summary", "match", "created_at", "handled"]
    list_filter = ["handled"]
    list_select_related = ["match"]
    readonly_fields = ["match", "summary", "detail"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
