import json

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from arena_lib import signed_in
from arena_lib.admin_lists import ReadOnly
from tournaments import actions, deal_secrecy, leagues, owned_runs
from tournaments.analysis.cells import usd
from tournaments.definitions import Overrides
from tournaments.models import Run
from tournaments.pages import wording
from tournaments.pages.forms import CapForm, LeagueForm
from tournaments.pages.refusals import as_form_errors
from tournaments.publishing import managed_runs, set_published


@admin.register(Run)
class RunAdmin(ReadOnly, admin.ModelAdmin[Run]):
    list_display = [
        *("id", "title", "kind", "owner", "state"),
        *("published", "spent", "shown_cap", "created_at"),
    ]
    list_display_links = ["id", "title"]
    list_filter = ["published", "kind", "status"]
    list_select_related = ["owner"]
    search_fields = ["label", "owner__username", "contestants__name"]
    actions = ["stop", "cap", "publish", "unpublish"]
    exclude = ["profile"]
    readonly_fields = ["shown_profile"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return managed_runs(request.user)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.start_league)
        return [path("league/", view, name="start_league"), *super().get_urls()]

    def title(self, run: Run) -> str:
        return wording.title(run)

    def state(self, run: Run) -> str:
        return wording.state(run)

    @admin.display(description="Cost", ordering="cost")
    def spent(self, run: Run) -> str:
        return usd(run.cost)

    @admin.display(description="Cap")
    def shown_cap(self, run: Run) -> str:
        return "none" if (cap := run.profile.get("budget_usd")) is None else usd(cap)

    @admin.action(description="Stop the selected runs")
    def stop(self, request: HttpRequest, runs: QuerySet[Run]) -> None:
        live = [run for run in runs if run.is_live]
        for run in live:
            owned_runs.stop(run, request.user)
            self.log_change(request, run, "Stopped.")
        self.message_user(request, f"{len(live)} stopped.")

    @admin.action(description="Set the cap of the selected runs")
    def cap(self, request: HttpRequest, runs: QuerySet[Run]) -> HttpResponse | None:
        form = CapForm(request.POST if "confirmed" in request.POST else None)
        if not form.is_valid():
            return self._form_page(request, "Set the cap", form=form, runs=runs)
        cap = form.cleaned_data["cap"]
        for run in runs:
            try:
                with as_form_errors(), transaction.atomic():
                    run.lock()
                    actions.set_profile(run, Overrides(cap).applied_to(run.profile))
            except ValidationError as error:
                self.message_user(request, f"{run} keeps its cap. {error.message}", messages.ERROR)
            else:
                self.log_change(request, run, f"Capped at {usd(cap)}.")
                self.message_user(request, f"{run} is capped at {usd(cap)}.")
        return None

    def start_league(self, request: HttpRequest) -> HttpResponse:
        form = LeagueForm(request.POST or None)
        if form.is_valid():
            try:
                with as_form_errors():
                    run = _play_league(request, form.cleaned_data["name"], form.changes())
            except ValidationError as error:
                form.add_error(None, error)
            else:
                self.log_change(request, run, "Started.")
                return redirect(run)
        return self._form_page(request, "Start a league", form=form)

    def _form_page(self, request: HttpRequest, title: str, **context: object) -> HttpResponse:
        shared = self.admin_site.each_context(request) | {"title": title}
        return render(request, "admin/tournaments/form.html", shared | context)

    @admin.display(description="Profile")
    def shown_profile(self, run: Run) -> str:
        return json.dumps(deal_secrecy.shown_profile(run), ensure_ascii=False)

    @admin.action(description="Publish the selected runs, with their replays")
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


@transaction.atomic
def _play_league(request: HttpRequest, name: str, changes: leagues.Changes) -> Run:
    """Begin the league of this name, or add to it, and have the workers play what it lacks."""
    # The second half of a double click waits here, and then finds the league.
    User.objects.select_for_update(no_key=True).get(pk=signed_in.account(request).pk)
    if (run := leagues.find(name)) is None:
        run = actions.create(leagues.definition(name, changes))
        actions.start(run)
        return run
    run.lock()
    with leagues.growing(run, changes):
        actions.start(run)
    return run
