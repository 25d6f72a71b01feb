from django.contrib import admin
from django.http import HttpRequest

from agents.models import Endpoint, Player


class ReadOnly:
    """For records that only the site's own actions may write."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class EndpointInline(admin.StackedInline[Endpoint, Player]):
    model = Endpoint
    max_num = 0
    can_delete = False
    readonly_fields = ["base_url", "model", "system_prompt"]


@admin.register(Player)
class PlayerAdmin(admin.ModelAdmin[Player]):
    list_display = ["name", "kind", "small", "created_at"]
    list_filter = ["kind", "small"]
    search_fields = ["name", "email"]
    readonly_fields = ["name", "kind", "policy"]
    inlines = [EndpointInline]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
