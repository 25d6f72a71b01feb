import json

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from arena_lib.admin_lists import ReadOnly
from tournaments import deal_secrecy
from tournaments.models import Run
from tournaments.pages.publishing import set_published


@admin.register(Run)
class RunAdmin(ReadOnly, admin.ModelAdmin[Run]):
    list_display = ["id", "label", "kind", "status", "published", "cost", "created_at"]
    list_display_links = ["id", "label"]
    list_filter = ["published", "kind", "status"]
    search_fields = ["label"]
    actions = ["publish", "unpublish"]
    exclude = ["profile"]
    readonly_fields = ["shown_profile"]

    @admin.display(description="Profile")
    def shown_profile(self, run: Run) -> str:
        return json.dumps(deal_secrecy.shown_profile(run), ensure_ascii=False)

    @admin.action(description="Publish the selected runs, with their prompts and replays")
    def publish(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        self._set_published(request, runs, published=True)

    @admin.action(description="Unpublish the selected runs")
    def unpublish(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        self._set_published(request, runs, published=False)

    def _set_published(self, request: HttpRequest, runs: QuerySet[Run], published: bool) -> None:
        done = "published" if published else "unpublished"
        for run in runs:
            set_published(run, published)
            self.log_change(request, run, f"{done.capitalize()}.")
        self.message_user(request, f"{len(runs)} {done}.")
