"""A model's extra HTTP headers. Their values are secrets, so no error quotes one."""

import os
import re
from collections.abc import Iterable, Mapping

MOST_HEADERS = 20
MAX_LENGTH = 8_000
"""The most characters in all names and values together. Common web servers refuse longer ones."""

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")
_RESERVED_NAMES = re.compile(
    r"host|content-(?:type|length|encoding)|accept-encoding|transfer-encoding|te|trailer"
    r"|connection|keep-alive|upgrade|expect|proxy-.*"
)


def check_names(names: Iterable[str]) -> None:
    """Raise `ValueError` unless a request may carry headers of these names."""
    seen = set[str]()
    for number, name in enumerate(map(str.lower, names), 1):
        if number > MOST_HEADERS:
            raise ValueError(f"a model may have {MOST_HEADERS} extra headers.")
        if not (name.isascii() and _NAME.fullmatch(name)):
            raise ValueError(f"header {number} needs a name of letters, digits and hyphens.")
        if _RESERVED_NAMES.fullmatch(name):
            raise ValueError(f"header {number} is one that Arena controls, as Host is.")
        if name in seen:
            raise ValueError(f"header {number} has the name of an earlier one.")
        seen.add(name)


def parse(text: str) -> dict[str, str]:
    """Read headers that are written one to a line, as `Name: value`, or raise `ValueError`."""
    lines = [line.partition(":") for line in re.split(r"[\r\n]", text) if line.strip()]
    for number, (_, colon, _) in enumerate(lines, 1):
        if not colon:
            raise ValueError(f"header {number} must be written as Name: value.")
    return _checked([(name, value) for name, _, value in lines])


def from_environment(variables: Mapping[str, str]) -> dict[str, str]:
    """Read each header's value from the variable that is named for it, or raise `ValueError`."""
    for name, variable in variables.items():
        if not os.environ.get(variable, "").strip():
            # The variable is not named: people give the value itself by mistake.
            raise ValueError(f"the environment variable for the header {name} is not set.")
    return _checked([(name, os.environ[variable]) for name, variable in variables.items()])


def _checked(pairs: list[tuple[str, str]]) -> dict[str, str]:
    check_names(name.strip() for name, _ in pairs)
    headers = {name.strip().lower(): value.strip() for name, value in pairs}
    for number, value in enumerate(headers.values(), 1):
        if not (value and value.isascii() and value.isprintable()):
            raise ValueError(f"header {number} needs a value of printable ASCII characters.")
    if sum(len(name) + len(value) for name, value in headers.items()) > MAX_LENGTH:
        raise ValueError(f"the headers may have {MAX_LENGTH:,} characters in all.")
    return headers
