from django.contrib import admin
from django.http import HttpRequest

from competitions.models import Competition


@admin.register(Competition)
class CompetitionAdmin(admin.ModelAdmin[Competition]):
    """Everything else is done on the competition's own pages, which keep its public record."""

    list_display = ["__str__", "slug", "listed", "created_at", "released_at"]
    fields = ["slug", "organisers", "listed", "created_at", "released_at"]
    readonly_fields = ["slug", "created_at", "released_at"]
    autocomplete_fields = ["organisers"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False
