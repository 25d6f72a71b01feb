"""The flags of `ModelSettings`, for the commands that take a model."""

import json
import math
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from pydantic import ValidationError

from agents.providers.settings import ModelSettings
from arena_lib import mistakes

UNLIMITED = math.inf
"""The value of `--daily-budget unlimited`."""
_SWITCHES = ("stream", "legal_moves")
_METAVARS = {
    "api_key_env": "VAR",
    "template": "FILE",
    "params": "JSON",
    "prompt": "FORMAT",
    "answer_format": "FORMAT",
}
_BARE_WORD = re.compile(r"[\w.:/ -]+")


def add_flags(parser: ArgumentParser, only: Collection[str] = ModelSettings.model_fields) -> None:
    group = parser.add_argument_group("model settings")
    for name in only:
        described = ModelSettings.model_fields[name].description
        if name in _SWITCHES:
            group.add_argument(flag(name), nargs="?", const="true", metavar="BOOL", help=described)
            group.add_argument(
                flag(f"no_{name}"), dest=name, action="store_const", const="false", help="as false"
            )
        elif name == "headers_env":
            group.add_argument(flag(name), action="append", metavar="NAME=VAR", help=described)
        else:
            group.add_argument(flag(name), metavar=_METAVARS.get(name), help=described)
    if "params" in only:
        group.add_argument(
            "--param", action="append", metavar="KEY=JSON", help="one of the params; null drops it"
        )


def add_budget_flag(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--daily-budget", type=_budget, metavar="USD", help=f"{meaning}; or the word unlimited"
    )


def _budget(text: str) -> float:
    if text.strip().lower() == "unlimited":
        return UNLIMITED
    with suppress(ValueError):
        if 0 <= (amount := float(text)) <= 10**6:
            return amount
    raise ArgumentTypeError("must be a number of USD from 0 up to 1,000,000, or the word unlimited")


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def chosen(options: Mapping[str, Any], stored_params: Mapping[str, Any] = {}) -> dict[str, Any]:
    """Return the validated settings that the flags give. A template is read from its file."""
    names = ModelSettings.model_fields
    given = {name: options[name] for name in names if options.get(name) is not None}
    if "params" in given:
        given["params"] = _json("--params", given["params"])
    if "headers_env" in given:
        given["headers_env"] = _header_variables(given["headers_env"])
    if options.get("param") and isinstance(params := given.get("params", stored_params), Mapping):
        given["params"] = {**params, **dict(map(_param, options["param"]))}
    return checked(given, folder=Path()).model_dump(include=set(given))


def checked(values: Mapping[str, Any], folder: Path | None = None) -> ModelSettings:
    try:
        return ModelSettings.model_validate(values, context={"folder": folder})
    except ValidationError as invalid:
        faults = (f"{flag(str(e['loc'][0]))}: {mistakes.describe(e)}" for e in invalid.errors())
        raise CommandError("\n".join(faults)) from None


def _header_variables(pairs: list[str]) -> dict[str, str]:
    """Read each `--headers-env NAME=VAR`. An empty one stands for no headers."""
    parts = [pair.partition("=") for pair in pairs if pair]
    if not all(equals for _, equals, _ in parts):
        raise CommandError(
            "--headers-env takes a header's name and the variable that holds its value, as in "
            "--headers-env anthropic-workspace-id=MY_WORKSPACE."
        )
    return {name.strip(): variable.strip() for name, _, variable in parts}


def _param(pair: str) -> tuple[str, Any]:
    key, equals, value = pair.partition("=")
    if not (key.strip() and equals):
        raise CommandError("--param takes KEY=JSON, as in --param 'reasoning_effort=\"low\"'.")
    return key.strip(), _json(f"--param {mistakes.quoted(key)}", value)


def _json(where: str, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        if text in ("True", "False", "None"):
            raise CommandError(f"{where}: JSON spells these true, false and null.") from None
        if _BARE_WORD.fullmatch(text):  # The shell took the quotes of "low" away.
            return text
        raise CommandError(f"{where}: the value is not JSON ({error}).") from None
