from django.contrib import admin

from arena_site.models import Announcement


@admin.register(Announcement)
class AnnouncementAdmin(admin.ModelAdmin[Announcement]):
    list_display = ["text", "shown"]
    list_editable = ["shown"]
