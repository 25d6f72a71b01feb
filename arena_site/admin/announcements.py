from django.contrib import admin

from arena_lib.admin_stale_forms import RefusesStaleForms
from arena_site.models import Announcement


@admin.register(Announcement)
class AnnouncementAdmin(RefusesStaleForms, admin.ModelAdmin[Announcement]):
    list_display = ["text", "shown"]
    list_editable = ["shown"]
