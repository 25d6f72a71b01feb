"""A user's own layout of a prompt: plain text with placeholders such as {board}."""

import dataclasses
import difflib
import re
from pathlib import Path

from arena_games import text_files
from arena_games.prompts.parts import Parts

MAX_TEMPLATE_LENGTH = 50_000
PLACEHOLDERS = ("prompt", *(field.name for field in dataclasses.fields(Parts)), "game", "seat")

_MOST_BYTES = 4 * MAX_TEMPLATE_LENGTH
_TOO_LONG = f"a template may have {MAX_TEMPLATE_LENGTH:,} characters."
_PLACEHOLDER = re.compile(r"\{\{ ?(\w+) ?\}\}|(?<!\\boxed)\{(\w+)\}")


def read(path: Path) -> str:
    """Read and validate a template file. Raises `ValueError`, with a message for the user."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > _MOST_BYTES:
        raise ValueError(_TOO_LONG)
    return check(text_files.decode(data))


def check(template: str) -> str:
    if len(template) > MAX_TEMPLATE_LENGTH:
        raise ValueError(_TOO_LONG)
    if not template.strip():
        raise ValueError("the template is empty.")
    if "\0" in template:
        raise ValueError("the template holds a null character, so it is not text.")
    for found in _PLACEHOLDER.finditer(template):
        if (name := found[1] or found[2]) not in PLACEHOLDERS:
            close = difflib.get_close_matches(name.lower(), PLACEHOLDERS, n=1)
            fix = f"Did you mean {{{close[0]}}}?" if close else f"Use {', '.join(PLACEHOLDERS)}."
            line = template.count("\n", 0, found.start()) + 1
            raise ValueError(f"line {line} of the template has an unknown {found[0][:40]}. {fix}")
    return template


def fill(template: str, values: dict[str, str]) -> str:
    """Fill in the template's placeholders.

    This is done in one pass, so that a placeholder in a player's speech stays text.
    """
    if not _PLACEHOLDER.search(template):
        template = f"{template.rstrip()}\n\n{{prompt}}"  # Or the model would never see the game.
    return _PLACEHOLDER.sub(lambda found: values[found[1] or found[2]], template).strip()
