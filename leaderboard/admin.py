from django.contrib import admin

from agents.admin_lists import LongList, ReadOnly
from leaderboard.models import Rating


@admin.register(Rating)
class RatingAdmin(ReadOnly, LongList, admin.ModelAdmin[Rating]):
    list_display = ["player", "game", "mu", "sigma", "games", "wins", "draws", "losses"]
    list_filter = ["game"]
    list_select_related = ["player"]
    search_fields = ["player__name"]
