"""The admin's sign-in, and its pages whose actions reach across the apps."""

from django.contrib import admin

from arena_site.admin import accounts, announcements, players, signing_in

__all__ = ["accounts", "announcements", "players"]

admin.site.login_form = signing_in.ThrottledLoginForm
