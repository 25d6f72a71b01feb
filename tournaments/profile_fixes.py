"""Words for what is wrong in a profile, with the likely fix."""

import difflib
import re
from collections.abc import Collection

from pydantic_core import ErrorDetails

from tournaments.profile_file import Place, quoted


def explain(error: ErrorDetails, top_keys: Collection[str], variant_keys: Collection[str]) -> str:
    match error["type"]:
        case "extra_forbidden":
            return f"unknown key. {_instead_of(error['loc'], top_keys, variant_keys)}"
        case "value_error":
            return str(error["ctx"]["error"])
        case "missing":
            return "this key is required. Add it."
        case "model_type" | "tuple_type":
            return "write each variant as a list item, like `- {name: baseline, bot: random}`."
        case "float_parsing":
            return "must be a plain number, like 0.5, with no unit or comma."
        case "int_parsing":
            return "must be a whole number, like 1000, with no unit or comma."
        case "bool_parsing":
            return "must be true or false."
    if error["input"] is None:
        return "has no value. Give one, or remove the key."
    return error["msg"].replace("Input should", "must") + "."


def _instead_of(place: Place, top_keys: Collection[str], variant_keys: Collection[str]) -> str:
    key, in_variant = str(place[-1]), len(place) > 1
    here, elsewhere = (variant_keys, top_keys) if in_variant else (top_keys, variant_keys)
    if key in elsewhere:
        return f"It belongs {'at the top level' if in_variant else 'in a variant, under profiles'}."
    if re.fullmatch(r"(api.?)?(key|token)", key, re.IGNORECASE):
        return "Put the key in an environment variable, and name that in a variant's api_key_env."
    return did_you_mean(key, here) or f"The keys are {', '.join(here)}."


def choice(value: object, choices: Collection[str]) -> str:
    if (name := str(value).strip().casefold()) in choices:
        return name
    fix = did_you_mean(value, choices) or f"Choose from {', '.join(choices)}."
    raise ValueError(f"{quoted(value)} is unknown. {fix}")


def did_you_mean(value: object, choices: Collection[str]) -> str:
    spelt = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(value)[:100].casefold(), spelt, n=1)
    return f"Did you mean {spelt[close[0]]}?" if close else ""
