from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from agents import erasing
from agents.models import Player
from arena_lib.admin_history import log_each
from arena_lib.admin_stale_forms import RefusesStaleForms
from arena_site.accounts import deleting, own_data
from matches.actions import banning

admin.site.unregister([User, Group])


@admin.register(Group)
class GroupAdmin(RefusesStaleForms, auth_admin.GroupAdmin):
    pass


@admin.register(User)
class AccountAdmin(RefusesStaleForms, auth_admin.UserAdmin[User]):
    list_display = ["username", "email", "is_active", "is_staff", "date_joined"]
    actions = ["stop", "restore", "download"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return erasing.existing_accounts()

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """List only the accounts, since their players and matches stay."""
        own = ["Your own account. Delete it on its own page, /account/."] * (request.user in objs)
        return [str(each) for each in objs], {"accounts": len(objs)}, set(), own

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        deleting.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for account in queryset:
            deleting.delete(account)

    @admin.action(description="Download the selected account's data", permissions=["change"])
    def download(self, request: HttpRequest, accounts: QuerySet[User]) -> HttpResponseBase | None:
        if len(accounts) != 1:
            self.message_user(request, "Select one account at a time.", "error")
            return None
        log_each(request, accounts, "Downloaded its data.")
        return own_data.response(request, accounts[0])

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        """Save the account. Changing "Active" stops or restores it, just as the actions do."""
        super().save_model(request, obj, form, change)
        if change and "is_active" in form.changed_data:
            if obj.is_active:
                _restore(request, [obj])
            else:
                _stop(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return ["is_active"] if obj == request.user else []

    @admin.action(
        description="Stop the selected accounts and all their players", permissions=["change"]
    )
    def stop(self, request: HttpRequest, accounts: QuerySet[User]) -> None:
        stop_accounts(self, request, accounts)

    @admin.action(description="Restore the selected accounts", permissions=["change"])
    def restore(self, request: HttpRequest, accounts: QuerySet[User]) -> None:
        stopped = list(accounts.filter(is_active=False))
        _restore(request, stopped)
        log_each(request, stopped, "Restored.")
        self.message_user(request, f"Accounts restored: {len(stopped)}.")


def stop_accounts(
    page: admin.ModelAdmin[Any], request: HttpRequest, accounts: QuerySet[User]
) -> None:
    others = [account for account in accounts if account != request.user]
    if len(others) < accounts.count():
        page.message_user(request, "You cannot stop your own account.", "error")
    players = [player for account in others for player in _stop(request, account)]
    log_each(request, others, "Stopped, with all its players.")
    page.message_user(request, f"Accounts stopped: {len(others)}. Players banned: {len(players)}.")


def _stop(request: HttpRequest, account: User) -> list[Player]:
    players = banning.stop_account(account)
    log_each(request, players, f"Banned with the account {account}.")
    return players


def _restore(request: HttpRequest, accounts: list[User]) -> None:
    for account, players in banning.restore_accounts(accounts).items():
        log_each(request, players, f"Restored with the account {account}.")
