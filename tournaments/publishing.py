"""Who may see a run, and how much of it."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from arena_lib import site_address
from matches.matchmaking import forking
from matches.models import Match, Matches, Visibility
from tournaments import deal_secrecy
from tournaments.models import Run

_DEFAULT_SITE = "http://127.0.0.1:8000"
_PRIVATE_KEYS = {"base_url", "api_key_env", "headers_env", "problems", "crashes"}
_PUBLIC_OF_A_FAILURE = {"match", "match_id", "fixture", "game", "round", "seat"}
"""The keys of a failure event that visitors see.

Any other may quote a provider, and so name an address or a key.
"""


class Role(Enum):
    """A user's relation to a run, which decides how much of it they see."""

    VISITOR = auto()
    OWNER = auto()
    """The owner may stop, resume and publish the run, but sees no deal still to be played."""
    ADMIN = auto()


def visible_runs(user: Any) -> QuerySet[Run]:
    """Return the runs that this user may see. A final is shown by its competition alone."""
    runs = Run.objects.all()
    if user.is_staff:
        return runs
    return runs.filter(Q(published=True) | Q(owner=user.pk or 0))


def managed_runs(user: Any) -> QuerySet[Run]:
    """Return the runs that this user may stop, resume, publish and unpublish."""
    runs = visible_runs(user)
    return runs if user.is_staff else runs.filter(owner=user.pk or 0)


def role_in(run: Run, user: Any) -> Role:
    if user.is_staff:
        return Role.ADMIN
    return Role.OWNER if user.pk is not None and run.owner_id == user.pk else Role.VISITOR


def where_to_see(run: Run) -> str:
    """Return text for a command to print: the run's address, and who can see it."""
    page = f"Its page is {site_address.known() or _DEFAULT_SITE}{run.get_absolute_url()}"
    if not settings.ARENA_PUBLIC_URL:
        page += " while `arena serve` runs here"
    if run.published:
        return f"{page}\nIt is published, so anybody can see it."
    return (
        f"{page}\nOnly admins can see it, until one publishes it there. "
        "`arena createsuperuser` makes an admin."
    )


def may_be_published(run: Run) -> bool:
    """Return whether the run may be published.

    Forks show their parent's moves, so they may be public only while the parent is.
    """
    parent = run.setting.get("parent")
    return parent is None or Match.objects.public().filter(pk=parent).exists()


@transaction.atomic
def set_published(run: Run, published: bool) -> None:
    """Publish or unpublish a run and its matches.

    A match stays private until its deal has been played out, so call this again once more matches
    have ended.
    """
    run.lock()  # A run that ends just now publishes its last matches by what is stored.
    run.published = published and may_be_published(run)
    Run.objects.filter(pk=run.pk).update(published=run.published)
    matches = Match.objects.filter(fixture__run=run)
    if run.published:
        deal_secrecy.showable_matches(run).update(visibility=Visibility.PUBLIC)
    else:
        hidden = forking.hide_forks_of(matches.public())
        Run.objects.filter(fixtures__match__in=hidden).update(published=False)
        matches.update(visibility=Visibility.PRIVATE)


def shown_matches(run: Run, role: Role) -> Matches:
    """Return the run's ended matches that somebody in this role may read."""
    if role == Role.OWNER:
        return deal_secrecy.showable_matches(run)
    ended = Match.objects.filter(fixture__run=run).ended()
    return ended if role == Role.ADMIN else ended.public()


def shown_report(run: Run, report: dict[str, Any], role: Role) -> dict[str, Any]:
    """Return as much of a report as somebody in this role may read."""
    if role == Role.ADMIN:
        return report
    if role == Role.OWNER:
        return deal_secrecy.without_secret_examples(run, report)
    shown: dict[str, Any] = without_private_keys(report)
    return shown if deal_secrecy.is_over(run) else deal_secrecy.without_examples(shown)


def shown_payloads(
    run: Run, events: Sequence[tuple[str, dict[str, Any]]], role: Role
) -> list[object]:
    """Return what somebody in this role may see of these events, each a kind and a payload."""
    in_matches = {payload["match_id"] for _, payload in events if payload.get("match_id")}
    withheld: set[int] = set()
    if role == Role.VISITOR:
        withheld = deal_secrecy.withheld_among(run, in_matches)
    elif role == Role.OWNER:
        withheld = deal_secrecy.secret_among(run, in_matches)
    return [
        deal_secrecy.without_texts(payload)
        if payload.get("match_id") in withheld
        else _shown_payload(run, kind, payload, role)
        for kind, payload in events
    ]


def _shown_payload(run: Run, kind: str, payload: dict[str, Any], role: Role) -> object:
    if kind == "ratings":
        return shown_report(run, payload, role)
    if role != Role.VISITOR:
        return payload
    if kind == "failure":
        payload = {key: value for key, value in payload.items() if key in _PUBLIC_OF_A_FAILURE}
    return without_private_keys(payload)


def without_private_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: without_private_keys(v) for k, v in value.items() if k not in _PRIVATE_KEYS}
    if isinstance(value, list):
        return [without_private_keys(each) for each in value]
    return value
