"""Sorting a provider's errors and finish reasons into outcomes.

Codes and types decide first, then the status. The wording decides only where providers give
different failures one status and no code.
"""

import contextlib
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from agents.providers.outcomes import Outcome


def _all(outcome: Outcome, names: str) -> dict[str, Outcome]:
    return dict.fromkeys(names.split(), outcome)


_TOOL_CALLED = "tool_calls tool_call function_call tool_use"
_FINISH_REASONS = {
    **_all(Outcome.REPLY, "stop end_turn stop_sequence completed complete eos eos_token end"),
    **_all(Outcome.REPLY, _TOOL_CALLED),
    **_all(
        Outcome.CUT_OFF,
        "length model_length max_tokens max_output_tokens model_context_window_exceeded "
        "repetition continuation reasoning_deadline_exceeded max_messages",
    ),
    **_all(
        Outcome.REFUSED,
        "content_filter content_filtered refusal sensitive guardrail_intervened error_toxic "
        "safety recitation language blocklist prohibited_content spii model_armor escalation",
    ),
    **_all(
        Outcome.MALFORMED,
        "schema_enforcement_failed malformed_function_call unexpected_tool_call "
        "too_many_tool_calls",
    ),
    **_all(Outcome.BROKEN, "pup_limited_disabled"),  # Google has limited or disabled the account.
}
_CODES = {
    **_all(
        Outcome.BROKEN,
        "insufficient_quota billing_hard_limit_reached billing_not_active billing_error "
        "exceeded_current_quota_error enforced_spend_limit_reached payment_required "
        "invalid_api_key api_key_invalid authentication authentication_error unauthenticated "
        "account_deactivated model_not_found not_found not_found_error failed_precondition "
        "unsupported_parameter unsupported_value unknown_parameter token_limit_exceeded "
        "pup_limited_disabled",
    ),
    **_all(
        Outcome.REFUSED,
        "context_length_exceeded exceed_context_size_error string_above_max_length "
        "string_too_long request_too_large payload_too_large invalid_prompt refusal "
        "content_filter content_policy_violation responsibleaipolicyviolation bio_policy "
        "cyber_policy misalignment_policy_violation moderation_blocked data_inspection_failed",
    ),
    **_all(Outcome.CUT_OFF, "max_tokens_exceeded reasoning_deadline_exceeded"),
    **_all(Outcome.MALFORMED, "schema_enforcement_failed tool_use_failed json_validate_failed"),
    **_all(
        Outcome.TRY_AGAIN,
        "openrouter_in_flight_budget rate_limit_exceeded rate_limit_error resource_exhausted "
        "overloaded_error provider_overloaded provider_unavailable timeout timeout_error",
    ),
}
_STATUS_OF_TYPE = {
    **dict.fromkeys(("invalid_request", "invalid_request_error", "invalid_argument"), 400),
    **dict.fromkeys(("permission_error", "permission_denied"), 403),
}
"""The HTTP status that each error type implies, where a 200 or a stream names no status."""
_RETRYABLE_STATUSES = {408, 409, 423, 424, 425, 429, 498, 499}
_STATUSES_OF_LOAD = {402, 408, 429, 498, 499}
"""Statuses that depend on credit, size or timing. A short prompt's success proves nothing."""
_LASTING_SERVER_STATUSES = {501, 505}
_WORDINGS = {
    Outcome.CUT_OFF: r"output limit was reached",
    Outcome.REFUSED: (
        r"context.?(?:length|window|size|limit)|maximum (?:model|prompt|sequence) length"
        r"|(?:prompt|input|request|message|conversation)s?\b[^.]{0,40}too (?:long|large)"
        r"|input token count|too many (?:input )?tokens|reduce the length|`inputs` tokens"
        r"|content.?(?:filter|policy|management)|moderation|flagged|guardrail|usage polic"
        r"|request blocked|content exists risk|inappropriate content|prohibited.content"
    ),
}
_NEVER_FITS = re.compile(r"(?i)request too large")
"""Matches the rate limit error of OpenAI and Groq for one prompt over a whole minute's tokens."""
_A_DAY = re.compile(r"(?i)per[ _-]?day|\bdaily\b")
_A_SHORT_PERIOD = re.compile(r"(?i)per[ _-]?(?:min|sec)")
_SHORT_WAIT_SECONDS = 60
_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,12})?"
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_AMOUNT = re.compile(rf"({_NUMBER}) ?(ms|[smh])")
_DELAY = re.compile(
    rf"""(?:retryDelay['"]: ['"]|(?i:try again|retry) (?:in|after) )"""
    rf"((?:{_AMOUNT.pattern} ?){{1,3}})"
)


def of_finish(reason: str) -> Outcome:
    """Return the outcome for a finish reason. An unknown one is retried, and is never played."""
    name, _, detail = reason.strip().lower().partition(":")  # As in "content_filter: SAFETY".
    if _FINISH_REASONS.get(detail.strip()) is Outcome.BROKEN:
        return Outcome.BROKEN
    return _FINISH_REASONS.get(name.strip(), Outcome.TRY_AGAIN) if name else Outcome.REPLY


def announces_a_tool_call(reason: str) -> bool:
    return reason.lower() in _TOOL_CALLED.split()


def of_error(status: int, error: Mapping[str, Any], wait: float = 0) -> Outcome:
    """Return the outcome for an error. `wait` is the provider's retry delay in seconds, if any."""
    codes, message = _codes(error), str(error.get("message", ""))[:2000]
    status = _meant_status(status, codes)
    if status in (413, 429) and _NEVER_FITS.match(message):
        return Outcome.REFUSED
    if status == 429 and _is_daily_quota(error, wait):
        return Outcome.BROKEN
    if by_code := next((_CODES[code] for code in codes if code in _CODES), None):
        return by_code
    if status in _RETRYABLE_STATUSES or (status >= 500 and status not in _LASTING_SERVER_STATUSES):
        return Outcome.TRY_AGAIN
    if status in (413, 451):
        return Outcome.REFUSED
    if status in (400, 403, 422):
        # OpenRouter passes the upstream provider's words on in its metadata.
        said = f"{message} {str(error.get('metadata', ''))[:2000]}"
        for outcome, wording in _WORDINGS.items():
            if re.search(wording, said, re.IGNORECASE):
                return outcome
    return Outcome.BROKEN


def may_be_the_prompt(status: int, error: Mapping[str, Any]) -> bool:
    """Return whether the error could be a content filter's, which may use any 4xx and wording."""
    codes = _codes(error)
    status = _meant_status(status, codes)
    is_explained = status in _STATUSES_OF_LOAD or any(code in _CODES for code in codes)
    return 400 <= status < 500 and not is_explained


def _meant_status(status: int, codes: list[str]) -> int:
    if status != 200:
        return status
    named = (int(code) if code.isdecimal() else _STATUS_OF_TYPE.get(code, 0) for code in codes)
    return next((code for code in named if 400 <= code < 600), 500)


def _is_daily_quota(error: Mapping[str, Any], wait: float) -> bool:
    # Gemini names the quota in its details, and asks for a short wait even when that cannot help.
    if "PerDay" in str(error.get("details")):
        return True
    said = f"{str(error.get('message'))[:2000]} {str(error.get('metadata'))[:2000]}"
    # Groq's day is a moving window, which may have room again in a moment.
    passes_soon = 0 < wait <= _SHORT_WAIT_SECONDS or _A_SHORT_PERIOD.search(said)
    return bool(_A_DAY.search(said)) and not passes_soon


def _codes(error: Mapping[str, Any]) -> list[str]:
    """Return every code that the error gives, the most specific first."""
    details = error.get("details")
    nested = [error.get("metadata"), error.get("innererror")]
    nested += details if isinstance(details, list) else [details]
    names = ("limit_source", "error_type", "error_code", "reason", "code", "type", "status")
    return [
        str(part[name])[:60].lower()
        for part in (*nested, error)
        if isinstance(part, Mapping)
        for name in names
        if part.get(name)
    ]


def retry_after(headers: Mapping[str, str], error: Mapping[str, Any]) -> float:
    """Return how many seconds the provider asks us to wait, in a header or in the error, or 0."""
    for name, unit in (("retry-after-ms", "ms"), ("retry-after", "s")):
        if re.fullmatch(_NUMBER, headers.get(name, "")):
            return float(headers[name]) * _SECONDS_IN[unit]
    with contextlib.suppress(ValueError, OverflowError):
        until = parsedate_to_datetime(headers.get("retry-after", ""))
        return max(0.0, until.timestamp() - time.time())
    delay = _DELAY.search(str(error)[:20_000])
    amounts = _AMOUNT.findall(delay[1]) if delay else []  # As in "7m12.5s".
    return sum((float(number) * _SECONDS_IN[unit] for number, unit in amounts), 0.0)
