"""Keeps an admin's form in an old tab from undoing newer changes."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from arena_lib import stale_forms, stale_pages

if TYPE_CHECKING:
    _Base = admin.ModelAdmin[Any]
else:
    _Base = object


class RefusesStaleForms(_Base):
    """A `ModelAdmin` mixin that refuses a form if its row has changed since the page was shown."""

    change_form_template = "admin/checked_change_form.html"

    def changeform_view(
        self, request: Any, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if request.method != "POST" or object_id is None:
            return super().changeform_view(request, object_id, *args, **kwargs)
        with transaction.atomic():
            if row := self.get_object(request, unquote(object_id)):
                self._check_page(request, row.pk)
            return super().changeform_view(request, object_id, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form_class: Any = super().get_form(request, *args, **kwargs)
        if not (refusal := getattr(request, "stale_page_refusal", "")):
            return form_class

        def clean(form: forms.BaseForm) -> None:
            raise forms.ValidationError(f"{refusal} {stale_forms.MERGED}")

        return type(form_class)(form_class.__name__, (form_class,), {"clean": clean})

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if request.method == "POST":
            newer = getattr(request, "newer_state", None)
            context["shown_state"] = newer or stale_forms.hidden_field_as_posted(request.POST)
        else:
            inlines = [form for each in context["inline_admin_formsets"] for form in each.formset]
            state = stale_forms.state_of([context["adminform"].form, *inlines])
            context["shown_state"] = stale_pages.hidden_field(state)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_changelist_form(self, request: HttpRequest, **kwargs: Any) -> Any:
        """Have a list's page save only the rows whose fields were changed on that page."""
        form_class = super().get_changelist_form(request, **kwargs)

        class ListForm(form_class):  # type: ignore[valid-type, misc]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **kwargs)
                for name, field in self.fields.items():
                    shown = self.add_initial_prefix(name) in self.data
                    field.show_hidden_initial = shown or not self.is_bound

        return ListForm

    def _check_page(self, request: Any, pk: object) -> None:
        """Lock the row. If the page is out of date, prepare the request to be refused."""
        row = self.model._base_manager.select_for_update(no_key=True).get(pk=pk)
        stored = self._forms(request, row, None)
        state = stale_forms.state_of(stored)
        try:
            stale_pages.check(request.POST, state)
        except stale_pages.StalePageError as change:
            typed = self._forms(request, row, request.POST)
            request.POST = stale_forms.merge(request.POST, typed, stored)
            request.stale_page_refusal = str(change)
            request.newer_state = stale_pages.hidden_field(state)

    def _forms(self, request: HttpRequest, row: Any, data: Any) -> list[forms.BaseForm]:
        found = [self.get_form(request, row, change=True)(data, instance=row)]
        for formset_class, _ in self.get_formsets_with_inlines(request, row):
            found += formset_class(data, instance=row).forms
        return found
