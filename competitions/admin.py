from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from arena_lib.admin_stale_forms import RefusesStaleForms
from competitions.models import Competition


@admin.register(Competition)
class CompetitionAdmin(RefusesStaleForms, admin.ModelAdmin[Competition]):
    """Edits a competition's organisers and whether it is listed.

    Everything else is done on the competition's own pages, which keep its public record.
    """

    list_display = ["__str__", "slug", "listed", "created_at", "released_at"]
    fields = ["slug", "organisers", "listed", "created_at", "released_at"]
    readonly_fields = ["slug", "created_at", "released_at"]
    autocomplete_fields = ["organisers"]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """Copy a change of organisers into the definition, and put it on the public record."""
        super().save_related(request, form, formsets, change)
        competition = form.instance
        names = sorted(competition.organisers.values_list("username", flat=True))
        if names != competition.definition.organisers:
            competition.defined["organisers"] = names
            competition.save(update_fields=["defined"])
            what = f"Changed the organisers to {', '.join(names) or 'none'}."
            competition.record(request.user.get_username(), what, "The site's admin did so.")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False
