"""For tests that walk every route."""

import re

from django.apps import apps
from django.contrib.admindocs.views import simplify_regex
from django.urls import URLResolver, get_resolver

from competitions.models import Standings


def routes(patterns=None, prefix=""):
    for each in patterns or get_resolver().url_patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield re.sub(r"<\w+:", "<", simplify_regex(prefix + str(each.pattern)))


def text_of(answer):
    return (b"".join(answer) if answer.streaming else answer.content).decode(errors="replace")


def stored():
    """Every row but those of sessions and sign-ins, and the standings that a visit may refit."""
    models = [m for m in apps.get_models() if m._meta.app_label not in ("sessions", "account")]
    models.remove(Standings)
    return {model: list(model.objects.order_by("pk").values()) for model in models}
