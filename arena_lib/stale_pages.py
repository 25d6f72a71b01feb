"""Keeps a form from acting on a state other than the one that its page showed.

A view describes what a form acts on as a mapping from a label, in the visitor's words, to a value.
The page carries a fingerprint of each value in a hidden field. When the form is sent, the view
locks its rows, describes them again and calls `check`. As with HTTP's If-Match, a request that
carries no fingerprints asks for no check.
"""

from collections.abc import Mapping

from django.http import QueryDict
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from django.utils.safestring import SafeString

FIELD = "shown_state"
LONGEST_QUOTED_VALUE = 60

State = Mapping[str, object]
"""What a form acts on, as values by their labels.

Values are compared by their `str`. Short texts and numbers are quoted, so pass no secret.
"""


class StalePageError(Exception):
    """The form was not acted on. The message tells the visitor what has changed."""


def hidden_field(state: State) -> SafeString:
    """Return the input that a form must hold for `check` to work."""
    marks = " ".join(_fingerprint(label, value) for label, value in state.items())
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, marks)


def check(posted: QueryDict, state: State) -> None:
    """Raise StalePageError if any of `state` differs from what the form's page showed."""
    if FIELD not in posted:
        return
    changes = [
        _change(label, value)
        for label, value in state.items()
        if not was_shown(posted, label, value)
    ]
    if changes:
        raise StalePageError(
            f"Nothing was done, because the page was out of date: {'; '.join(changes).rstrip('.')}."
        )


def was_shown(posted: QueryDict, label: str, value: object) -> bool:
    """Return whether the form's page showed this value under this label."""
    return _fingerprint(label, value) in posted.get(FIELD, "").split()


def _fingerprint(label: str, value: object) -> str:
    return salted_hmac(__name__, f"{label}\n{value}", algorithm="sha256").hexdigest()[:12]


def _change(label: str, value: object) -> str:
    is_quotable = isinstance(value, str | int | float) and not isinstance(value, bool)
    if is_quotable and 0 < len(str(value)) <= LONGEST_QUOTED_VALUE:
        return f"{label} is now {value}"
    return f"{label} changed"
