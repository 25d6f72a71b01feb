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


_FINISH_REASONS = {
    **_all(Outcome.REPLY, "stop end_turn stop_sequence completed complete eos eos_token end"),
    **_all(
        Outcome.CUT_OFF,
        "length model_length max_tokens max_output_tokens model_context_window_exceeded "
        "repetition continuation",
    ),
    **_all(
        Outcome.REFUSED,
        "content_filter content_filtered refusal sensitive guardrail_intervened error_toxic "
        "safety recitation language blocklist prohibited_content spii model_armor escalation "
        # A turn offers no tools, so a call to one is no answer.
        "tool_calls function_call tool_use unexpected_tool_call",
    ),
}
_CODES = {
    **_all(
        Outcome.BROKEN,
        "insufficient_quota billing_hard_limit_reached billing_not_active billing_error "
        "exceeded_current_quota_error enforced_spend_limit_reached payment_required "
        "invalid_api_key api_key_invalid authentication authentication_error unauthenticated "
        "account_deactivated model_not_found not_found not_found_error failed_precondition "
        "unsupported_parameter unsupported_value unknown_parameter token_limit_exceeded",
    ),
    **_all(
        Outcome.REFUSED,
        "context_length_exceeded exceed_context_size_error string_above_max_length "
        "string_too_long request_too_large payload_too_large invalid_prompt refusal "
        "content_filter content_policy_violation responsibleaipolicyviolation bio_policy "
        "cyber_policy misalignment_policy_violation moderation_blocked data_inspection_failed",
    ),
    **_all(Outcome.CUT_OFF, "max_tokens_exceeded"),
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
"""For an error inside a 200 or a stream that names no status."""
_RETRYABLE_STATUSES = {408, 409, 423, 424, 425, 429, 498, 499}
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
"""OpenAI and Groq call it a rate limit when one prompt is over a whole minute's tokens."""
_DAILY_QUOTA = re.compile(r"PerDay")
_DELAY = re.compile(
    r"""retryDelay['"]: ['"]([\d.]{1,12})s|(?i:try again|retry) in (\d[\d.]{0,9})s"""
)


def of_finish(reason: str) -> Outcome:
    """An unknown reason is not a normal end, so its text is never played."""
    name = reason.partition(":")[0].strip().lower()  # Gemini writes "content_filter: SAFETY".
    return _FINISH_REASONS.get(name, Outcome.TRY_AGAIN) if name else Outcome.REPLY


def of_error(status: int, error: Mapping[str, Any]) -> Outcome:
    codes, message = _codes(error), str(error.get("message", ""))[:2000]
    if status == 200:
        named = (int(code) if code.isdecimal() else _STATUS_OF_TYPE.get(code, 0) for code in codes)
        status = next((code for code in named if 400 <= code < 600), 500)
    if status in (413, 429) and _NEVER_FITS.match(message):
        return Outcome.REFUSED
    if status == 429 and _DAILY_QUOTA.search(str(error.get("details"))):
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


def _codes(error: Mapping[str, Any]) -> list[str]:
    """Every code that the error gives, the most exact first."""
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
    """In seconds. The header holds seconds or a date, and Gemini gives its delay in the body."""
    with contextlib.suppress(ValueError, OverflowError):
        if header := headers.get("retry-after", ""):
            if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", header):
                return float(header)
            return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
        if delay := _DELAY.search(str(error)[:20_000]):
            return float(delay[1] or delay[2])
    return 0.0
