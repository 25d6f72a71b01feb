"""The health check at `/healthz`, and the Prometheus metrics at `/metrics`."""

from collections.abc import Callable, Iterator
from typing import Any

import redis
from asgiref.sync import iscoroutinefunction, markcoroutinefunction
from django.conf import settings
from django.db import DatabaseError, connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.utils.decorators import sync_and_async_middleware
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from arena_lib import failures
from matches.matchmaking import load
from matches.models import Match
from matches.runtime import sweeper
from matches.sockets import connection_limits

SWEEPER_SILENCE_SECONDS = 10


@sync_and_async_middleware
def for_any_host(respond: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    """Return middleware that lets `/healthz` and `/metrics` answer under any Host header.

    A probe names the site by its container or its address, and neither view uses the host name.
    """

    def middleware(request: HttpRequest) -> Any:
        if request.path in ("/healthz", "/metrics"):
            request.META["HTTP_HOST"] = "localhost"
        return respond(request)

    return markcoroutinefunction(middleware) if iscoroutinefunction(respond) else middleware


def healthz(request: HttpRequest) -> JsonResponse:
    checks: dict[str, Callable[[], bool]] = {
        "database": _database_answers,
        "storage": lambda: not failures.are_recent(),
        "broker": _broker_answers,
        "sweeper": lambda: sweeper.seconds_since_sweep() < SWEEPER_SILENCE_SECONDS,
    }
    if down := [part for part, check in checks.items() if not check()]:
        return JsonResponse({"status": "down", "down": down}, status=503)
    return JsonResponse({"status": "ok"})


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return False
    return True


def _broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    try:
        with redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1
        ) as broker:
            return bool(broker.ping())
    except redis.RedisError:
        return False


class _SiteCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        gauges = {
            "open_matches": (
                "Waiting or live, on the whole site.",
                Match.objects.from_the_queue().open().count(),
            ),
            "waiting_tickets": ("In the queue, on the whole site.", load.waiting()),
            "open_sockets": (
                "In this process.",
                sum(list(connection_limits.open_sockets.values())),
            ),
            "seconds_since_sweep": ("In this process.", sweeper.seconds_since_sweep()),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"arena_{name}", meaning, value)


def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.ARENA_METRICS_TOKEN, request.headers.get("Authorization", "")
    if not ((token and constant_time_compare(given, f"Bearer {token}")) or request.user.is_staff):
        raise Http404
    site = CollectorRegistry()
    site.register(_SiteCollector())
    return HttpResponse(generate_latest(REGISTRY) + generate_latest(site), CONTENT_TYPE_LATEST)
