from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from agents import ownership
from agents.models import Call, Endpoint, Player
from arena_lib.admin_lists import LongList, ReadOnly


class EndpointInline(admin.StackedInline[Endpoint, Player]):
    model = Endpoint
    max_num = 0
    can_delete = False
    readonly_fields = [
        *("base_url", "model", "api", "params", "temperature"),
        *("system_prompt", "prompt", "legal_moves", "template"),
    ]


@admin.register(Player)
class PlayerAdmin(LongList, admin.ModelAdmin[Player]):
    list_display = ["name", "kind", "owner", "standard", "banned", "retired", "paused_because"]
    list_filter = ["kind", "standard", "small", "vouched", "banned", "retired"]
    list_select_related = ["owner"]
    search_fields = ["name", "email", "owner__username", "owner__email"]
    readonly_fields = ["name", "kind", "policy", "owner", "games", "version", "first_version"]
    inlines = [EndpointInline]
    actions = ["ban", "unban", "mark_standard", "vouch", "withdraw"]
    change_list_template = "admin/matches/with_clusters.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        """A new token limit affects play, so it starts a new version, as it does for an owner."""
        for endpoint in formset.save(commit=False):
            if (saved := ownership.revise(endpoint)).pk != form.instance.pk:
                self.message_user(request, f"It plays on as {saved.name}, with a new rating.")

    @admin.action(description="Ban the selected players", permissions=["change"])
    def ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self.message_user(request, f"{players.update(banned=True)} banned.")

    @admin.action(description="Lift the ban on the selected players", permissions=["change"])
    def unban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self.message_user(request, f"{players.update(banned=False)} may play again.")

    @admin.action(description="Mark as standard models", permissions=["change"])
    def mark_standard(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self.message_user(request, f"{players.update(standard=True)} marked as standard.")

    @admin.action(description="Vouch for these players and their owners", permissions=["change"])
    def vouch(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self._set_vouched(request, players, True, "Vouched for")

    @admin.action(description="Stop vouching for these players' owners", permissions=["change"])
    def withdraw(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        theirs = Q(pk__in=players) | Q(owner__in=players.exclude(owner=None).values("owner"))
        self._set_vouched(request, Player.objects.filter(theirs), False, "No longer vouched for")

    def _set_vouched(
        self, request: HttpRequest, players: QuerySet[Player], vouched: bool, what: str
    ) -> None:
        changing = players.exclude(vouched=vouched)
        for player in changing:
            self.log_change(request, player, f"{what}.")
        self.message_user(request, f"{what}: {changing.update(vouched=vouched)}.")


@admin.register(Call)
class CallAdmin(ReadOnly, LongList, admin.ModelAdmin[Call]):
    list_display = [
        *("id", "player", "model_version", "match_id", "seconds", "cost"),
        *("finish_reason", "error", "notice"),
    ]
    list_select_related = ["player"]
