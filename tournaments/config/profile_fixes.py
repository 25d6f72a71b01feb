"""Words for what is wrong in a profile, with the likely fix."""

import re
from collections.abc import Collection

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from arena_lib.mistakes import Place, causes, describe, did_you_mean

_NAMES_SHOWN = 6
_PROVIDERS_OWN = re.compile(
    r"reasoning(_effort)?|thinking\w*|top_[pk]|min_p|stop|verbosity|\w+_penalty|extra_body"
    r"|max_(completion|output)_tokens|chat_template_kwargs"
)


def sentences(refusal: Exception) -> list[str]:
    """Say why a run was refused, with one entry for each cause.

    The commands and the API show these words. `refusal` is pydantic's
    `ValidationError`, or any error whose text is meant for the user.
    """
    if not isinstance(refusal, ValidationError):
        return [str(refusal)]
    places: dict[str, list[str]] = {}
    for error in causes(refusal):
        # A form or a request has no list of profiles, so only the setting's own name means much.
        key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
        places.setdefault(describe(error), []).append(key)
    return [
        f"{keys}: {problem}" if (keys := ", ".join(filter(None, dict.fromkeys(at)))) else problem
        for problem, at in places.items()
    ]


def in_words(names: Collection[str], last_joint: str = "and") -> str:
    """Return a list as part of a sentence, cut short if it is long."""
    *first, last = names
    if len(first) > _NAMES_SHOWN:
        first, last = first[:_NAMES_SHOWN], f"{len(names) - _NAMES_SHOWN} more"
    return f"{', '.join(first)} {last_joint} {last}" if first else last


def explain(
    error: ErrorDetails,
    top_keys: Collection[str],
    contestant_keys: Collection[str],
    under: str = "profiles",
) -> str:
    """Describe one validation error with its fix. `under` is the key that lists contestants."""
    match error["type"]:
        case "extra_forbidden":
            return f"unknown key. {_instead_of(error['loc'], top_keys, contestant_keys, under)}"
        case "model_type" | "tuple_type":
            return "write each contestant as a list item, like `- {name: baseline, bot: random}`."
    return describe(error)


def _instead_of(
    place: Place, top_keys: Collection[str], contestant_keys: Collection[str], under: str
) -> str:
    key, in_contestant = str(place[-1]), len(place) > 1
    here, elsewhere = (contestant_keys, top_keys) if in_contestant else (top_keys, contestant_keys)
    if key in elsewhere:
        where = "at the top level" if in_contestant else f"in a contestant, under {under}"
        return f"It belongs {where}."
    if re.fullmatch(r"(api.?)?(key|token)", key, re.IGNORECASE):
        return (
            "Put the key in an environment variable, and name that in a contestant's api_key_env."
        )
    if re.fullmatch(r"((extra|default|http).?)?headers?", key, re.IGNORECASE):
        return "Put each value in an environment variable: `headers_env: {Header-Name: VARIABLE}`."
    if _PROVIDERS_OWN.fullmatch(key):
        return f"A provider's own settings go in a contestant's params: `params: {{{key}: ...}}`."
    return did_you_mean(key, here) or f"The keys are {', '.join(here)}."
