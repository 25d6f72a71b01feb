"""Words for what is wrong in a profile, with the likely fix."""

import re
from collections.abc import Collection

from pydantic_core import ErrorDetails

from arena_lib.mistakes import describe, did_you_mean
from arena_lib.yaml_file import Place

_PROVIDERS_OWN = re.compile(
    r"reasoning(_effort)?|thinking\w*|top_[pk]|min_p|stop|verbosity|\w+_penalty|extra_body"
    r"|max_(completion|output)_tokens|chat_template_kwargs"
)


def explain(
    error: ErrorDetails,
    top_keys: Collection[str],
    contestant_keys: Collection[str],
    under: str = "profiles",
) -> str:
    """`under` is the key that lists the variants."""
    match error["type"]:
        case "extra_forbidden":
            return f"unknown key. {_instead_of(error['loc'], top_keys, contestant_keys, under)}"
        case "model_type" | "tuple_type":
            return "write each variant as a list item, like `- {name: baseline, bot: random}`."
    return describe(error)


def _instead_of(
    place: Place, top_keys: Collection[str], contestant_keys: Collection[str], under: str
) -> str:
    key, in_contestant = str(place[-1]), len(place) > 1
    here, elsewhere = (contestant_keys, top_keys) if in_contestant else (top_keys, contestant_keys)
    if key in elsewhere:
        return (
            f"It belongs {'at the top level' if in_contestant else f'in a variant, under {under}'}."
        )
    if re.fullmatch(r"(api.?)?(key|token)", key, re.IGNORECASE):
        return "Put the key in an environment variable, and name that in a variant's api_key_env."
    if re.fullmatch(r"((extra|default|http).?)?headers?", key, re.IGNORECASE):
        return "Put each value in an environment variable: `headers_env: {Header-Name: VARIABLE}`."
    if _PROVIDERS_OWN.fullmatch(key):
        return f"A provider's own settings go in a variant's params: `params: {{{key}: ...}}`."
    return did_you_mean(key, here) or f"The keys are {', '.join(here)}."
