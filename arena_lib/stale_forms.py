"""Applies `stale_pages` to Django's forms: a form's state is what each of its fields shows."""

from collections.abc import Iterable, Iterator

from django import forms
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena_lib import stale_pages

MERGED = "The form now has those changes, and what you typed. Check it, and save."


def state_of(stored: Iterable[forms.BaseForm]) -> dict[str, object]:
    """Return the value that each field shows, by its label. Pass unbound forms of stored rows."""
    return {_label(field): _shown(field) for field in _compared_fields(stored)}


def merge(
    posted: QueryDict, typed: Iterable[forms.BaseForm], stored: Iterable[forms.BaseForm]
) -> QueryDict:
    """Return the posted data, with the stored value in each field that the visitor left alone.

    Otherwise saving the refused form again would undo the newer changes after all.
    """
    left_alone = {
        field.html_name
        for field in _compared_fields(typed)
        if stale_pages.was_shown(posted, _label(field), _shown(field))
    }
    merged = posted.copy()
    for field in _compared_fields(stored):
        if field.html_name in left_alone:
            merged.setlist(field.html_name, _as_posted(field))
    return merged


def hidden_field_as_posted(posted: QueryDict) -> SafeString:
    """Return the hidden input for a form that is shown again with errors, and is no newer."""
    if stale_pages.FIELD not in posted:
        return SafeString()
    marks = posted[stale_pages.FIELD]
    return format_html('<input type="hidden" name="{}" value="{}">', stale_pages.FIELD, marks)


def _compared_fields(each: Iterable[forms.BaseForm]) -> Iterator[forms.BoundField]:
    for form in each:
        for field in form.visible_fields():
            is_compound = isinstance(field.field, forms.MultiValueField)
            widget = field.field.widget
            is_secret = field.widget_type == "password" or getattr(widget, "is_secret", False)
            if not (field.field.disabled or is_compound or is_secret):
                yield field


def _label(field: forms.BoundField) -> str:
    return f"\u201c{field.label}\u201d"


def _shown(field: forms.BoundField) -> object:
    values = _as_posted(field)
    if field.widget_type == "checkbox":
        return "on" if values else "off"
    return values[0] if len(values) == 1 else values


def _as_posted(field: forms.BoundField) -> list[str]:
    value = field.value()
    if field.widget_type == "checkbox":
        return ["on"] if value else []
    if isinstance(field.field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
        return sorted(map(str, value or []))
    return ["" if value is None else str(value).replace("\r\n", "\n")]
