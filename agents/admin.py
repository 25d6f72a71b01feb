from django.contrib import admin

from agents.models import Call
from arena_lib.admin_lists import LongList, ReadOnly


@admin.register(Call)
class CallAdmin(ReadOnly, LongList, admin.ModelAdmin[Call]):
    list_display = [
        *("id", "player", "model_version", "match_id", "seconds", "cost"),
        *("finish_reason", "error", "notice"),
    ]
    list_select_related = ["player"]
