"""Error messages for a user's settings, which never repeat a key that was pasted there."""

import difflib
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

SECRET = re.compile(
    r"\b(?:sk-|xai-|AIza)[\w-]{4,}|(?=[A-Za-z]*\d)[A-Za-z0-9]{20,}|[A-Za-z0-9]{30,}"
)

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""
Fault = tuple[Place, str]
M = TypeVar("M", bound=BaseModel)


class FaultsError(Exception):
    """Every mistake in some settings, each with its place."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        super().__init__(" ".join(problem for _, problem in faults))
        self.faults = faults


def validated(
    model: type[M], explain: Callable[[ErrorDetails], str], data: Any, context: Any = None
) -> M:
    """Return the data as the model, or raise `FaultsError` in the words of `explain`."""
    try:
        return model.model_validate(data, context=context)
    except ValidationError as invalid:
        raise FaultsError([(each["loc"], explain(each)) for each in causes(invalid)]) from None


def causes(invalid: ValidationError) -> list[ErrorDetails]:
    """Return the errors, but not that a list is too short once its faulty items are left out."""
    errors = invalid.errors()
    parents = {error["loc"][:end] for error in errors for end in range(len(error["loc"]))}
    return [each for each in errors if each["type"] != "too_short" or each["loc"] not in parents]


def looks_secret(text: str) -> bool:
    return bool(SECRET.search(text))


def quoted(value: object) -> str:
    """Quote a value for a message, or hide it if it looks like a key.

    Messages end up in CI logs and bug reports.
    """
    text = str(value)[:200]
    return "(hidden: it looks like a key)" if looks_secret(text) else repr(text[:80])


def choice(value: object, choices: Collection[str]) -> str:
    if (name := str(value).strip().casefold()) in choices:
        return name
    fix = did_you_mean(value, choices) or f"Choose from {', '.join(choices)}."
    raise ValueError(f"{quoted(value)} is unknown. {fix}")


def did_you_mean(value: object, choices: Collection[str]) -> str:
    spelt = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(str(value)[:100].casefold(), spelt, n=1)
    return f"Did you mean {spelt[close[0]]}?" if close else ""


def describe(error: ErrorDetails) -> str:
    """Return a pydantic error in plain words, to follow the setting's name."""
    match error["type"]:
        case "value_error":
            return str(error["ctx"]["error"])
        case "missing":
            return "this key is required. Add it."
        case "dict_type":
            return 'must be a mapping, like {"reasoning_effort": "low"}.'
        case "float_parsing":
            return "must be a plain number, like 0.5, with no unit or comma."
        case "int_parsing":
            return "must be a whole number, like 1000, with no unit or comma."
        case "bool_parsing":
            return "must be true or false."
    if error["input"] is None:
        return "has no value. Give one, or remove the key."
    return error["msg"].replace("Input should", "must") + "."
