from typing import Any

from django.http import HttpRequest

from arena_site.models import Announcement


def current(request: HttpRequest) -> dict[str, Any]:
    return {"announcements": Announcement.objects.filter(shown=True).order_by("-id")}
