"""Logging changes made by the admin's actions. Django logs only those made in its forms."""

from collections.abc import Iterable

from django.contrib.admin.models import CHANGE, LogEntry
from django.db.models import Model
from django.http import HttpRequest


def log_each(request: HttpRequest, rows: Iterable[Model], message: str) -> None:
    assert request.user.pk is not None
    LogEntry.objects.log_actions(request.user.pk, list(rows), CHANGE, message)
