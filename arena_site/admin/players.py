from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from agents import erasing, ownership
from agents.models import UNCHECKED, Endpoint, Kind, Player
from arena_lib.admin_history import log_each
from arena_lib.admin_lists import LongList
from arena_lib.admin_stale_forms import RefusesStaleForms
from arena_site.admin.accounts import stop_accounts
from competitions.actions import entries
from matches.actions import banning, retiring

PAUSED = "An admin paused it."
KEY_ERASED = f"{UNCHECKED} It was retired, which erases a key and extra headers."


class EndpointInline(admin.StackedInline[Endpoint, Player]):
    model = Endpoint
    max_num = 0
    can_delete = False
    readonly_fields = [
        *("base_url", "model", "api", "params", "temperature"),
        *("system_prompt", "prompt", "legal_moves", "template", "answer_format"),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        is_finalist = obj and Endpoint.objects.filter(pk=obj.pk, frozen=True).exists()
        return [*self.readonly_fields, *(["token_limit"] if is_finalist else [])]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Forbid editing a retired model, which keeps the settings that earned its rating."""
        return not (obj and obj.retired) and super().has_change_permission(request, obj)


@admin.register(Player)
class PlayerAdmin(RefusesStaleForms, LongList, admin.ModelAdmin[Player]):
    list_display = ["name", "kind", "owner", "standard", "banned", "retired", "paused_because"]
    list_filter = ["kind", "standard", "small", "tools", "vouched", "banned", "retired"]
    list_select_related = ["owner"]
    search_fields = ["name", "email", "owner__username", "owner__email"]
    readonly_fields = ["name", "kind", "policy", "owner", "games", "version", "first_version"]
    inlines = [EndpointInline]
    actions = ["ban", "unban", "stop_owners", "mark_standard", "vouch", "withdraw"]
    change_list_template = "admin/matches/with_clusters.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_stop_permission(self, request: HttpRequest) -> bool:
        user: Any = request.user
        return bool(user.has_perm("auth.change_user"))

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> list[str]:
        """Lock "Banned" for a stopped account's players. Only restoring the account lifts it."""
        stopped = obj and obj.owner and not obj.owner.is_active
        stopped_fields = ["banned", "retired"] if obj and obj.deleted else ["banned"]
        return [*self.readonly_fields, *(stopped_fields if stopped else [])]

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        """Save the player. Changing "Banned" bans it or lifts the ban, just as the actions do."""
        changed, this = form.changed_data, Player.objects.filter(pk=obj.pk)
        if "paused_because" in changed and obj.paused_because and not obj.paused_by_admin:
            obj.paused_because = f"{PAUSED} {obj.paused_because}"[:600]  # Mark it as an admin's.
        if "retired" in changed and not obj.retired and obj.kind == Kind.HOSTED:
            obj.paused_because = obj.paused_because or KEY_ERASED
        super().save_model(request, obj, form, change)
        if "banned" in changed:
            (banning.ban if obj.banned else banning.lift_bans)(this)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        transaction.on_commit(retiring.erase_keys)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        """Save the endpoint. A new token limit affects play, so it starts a new version."""
        for endpoint in formset.save(commit=False):
            if (saved := ownership.revise(endpoint)).pk != form.instance.pk:
                entries.follow_version(form.instance, saved)
                self.message_user(request, f"It is now {saved.name}, with a new rating.")

    @admin.action(description="Ban the selected players", permissions=["change"])
    def ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        banned = banning.ban(players)
        log_each(request, banned, "Banned.")
        self.message_user(request, f"{len(banned)} banned.")

    @admin.action(description="Lift the ban on the selected players", permissions=["change"])
    def unban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        if players.filter(owner__is_active=False).exists():
            advice = "A stopped account's players stay banned. Restore the account under Users."
            self.message_user(request, advice, "warning")
        lifted = banning.lift_bans(players)
        log_each(request, lifted, "Ban lifted.")
        self.message_user(request, f"{len(lifted)} may play again.")

    @admin.action(
        description="Stop these players' accounts, with all their players", permissions=["stop"]
    )
    def stop_owners(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        if players.filter(owner=None).exists():
            self.message_user(request, "A player with no account can only be banned.", "warning")
        stop_accounts(
            self, request, erasing.existing_accounts().filter(pk__in=players.values("owner"))
        )

    @admin.action(description="Mark as standard models", permissions=["change"])
    def mark_standard(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self._set(request, players, "Marked as standard", standard=True)

    @admin.action(description="Vouch for these players and their owners", permissions=["change"])
    def vouch(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self._set(request, players, "Vouched for", vouched=True)

    @admin.action(description="Stop vouching for these players' owners", permissions=["change"])
    def withdraw(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        theirs = Q(pk__in=players) | Q(owner__in=players.exclude(owner=None).values("owner"))
        self._set(request, Player.objects.filter(theirs), "No longer vouched for", vouched=False)

    def _set(
        self, request: HttpRequest, players: QuerySet[Player], what: str, **values: bool
    ) -> None:
        changing = players.exclude(**values)
        log_each(request, changing, f"{what}.")
        self.message_user(request, f"{what}: {changing.update(**values)}.")
