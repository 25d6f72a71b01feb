"""Mixins for the admin's lists, shared by every app."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest

COUNTED_ROWS = 10_000


class ReadOnly:
    """An admin mixin that forbids all edits, for records that only the site itself may write."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class _CappedPaginator(Paginator[Any]):
    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.values("pk")[:COUNTED_ROWS].count())


class LongList:
    """An admin mixin for tables of millions: newest first, and never counted or sorted whole."""

    paginator: Any = _CappedPaginator
    show_full_result_count: Any = False
    show_facets: Any = admin.ShowFacets.NEVER
    sortable_by: Any = ()
    ordering: Any = ["-id"]
