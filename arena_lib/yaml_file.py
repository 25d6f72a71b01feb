"""Reads a YAML file of settings as plain data, and remembers the line of each key.

Every value is read as text, and the models convert it. YAML's own guesses would make
`name: 007` the number 7 and `name: no` false. Only `params` has no model to convert it, so
unquoted values there are read as JSON where they can be.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml

from arena_games import text_files
from arena_lib.mistakes import SECRET, FaultsError, Place, looks_secret, quoted

MAX_BYTES = 2**20
# Counted with aliases expanded. The largest useful profile has under 2,000.
MAX_VALUES = 10_000
MAX_DEPTH = 20
MISTAKES_SHOWN = 30

_NULL, _MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
_FLOAT = "tag:yaml.org,2002:float"
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"

T = TypeVar("T")


class FileMistakeError(ValueError):
    """A mistake in a settings file, with a message for the person who wrote it."""

    line = 0


@dataclass
class Document:
    name: str
    data: Any = None
    lines: dict[Place, int] = field(default_factory=dict)
    values: int = 0
    faults: list[FileMistakeError] = field(default_factory=list)
    """The mistakes found so far that did not stop the rest of the file from being read."""

    def error(self, place: Place, problem: str, line: int | None = None) -> FileMistakeError:
        """Return an error that names the file, the line and the key of a problem.

        A missing key has no line, so it takes that of whatever should hold it.
        """
        holders = (place[:length] for length in range(len(place), 0, -1))
        line = line or next((self.lines[at] for at in holders if at in self.lines), None)
        where = f"{self.name}, line {line}" if line else self.name
        key = "".join(map(_step, place)).removeprefix(".")
        error = FileMistakeError(": ".join(filter(None, [where, key, problem])))
        error.line = line or 0
        return error

    def checked(self, check: Callable[[Any], T]) -> T:
        """Return what `check` makes of the data, or raise one error with a line for each fault."""
        try:
            made = check(self.data)
        except FaultsError as error:
            self.faults += [self.error(place, problem) for place, problem in error.faults]
        if faults := sorted(self.faults, key=lambda fault: fault.line):
            hidden = len(faults) - MISTAKES_SHOWN
            more = [f"There are {hidden} more."] * (hidden > 0)
            raise FileMistakeError("\n".join([*map(str, faults[:MISTAKES_SHOWN]), *more]))
        return made


def read(path: Path, expected: str) -> Document:
    """Read a YAML file into a `Document`, or raise `FileMistakeError`.

    `expected` completes "expected `key: value` lines, ...", for a file that has none.
    """
    try:
        with path.open("rb") as file:
            return parse(file.read(MAX_BYTES + 1), str(path), expected)
    except OSError as error:
        raise Document(str(path)).error((), f"cannot be read: {error.strerror}.") from None


def parse(raw: bytes, name: str, expected: str) -> Document:
    document = Document(name)
    text = _text(document, raw)
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(document, error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise document.error((), "remove the control character.", line) from None
    except RecursionError:
        raise document.error((), "it is nested too deeply.") from None
    except (ValueError, OverflowError):
        raise document.error((), "a backslash escape is invalid. Use single quotes.") from None
    if not isinstance(root, yaml.MappingNode):
        raise document.error((), f"expected `key: value` lines, {expected}.")
    document.data = _plain(document, root, (), 0)
    return document


def _text(document: Document, raw: bytes) -> str:
    if len(raw) > MAX_BYTES:
        raise document.error((), "it is over 1 MB, which is too large.")
    try:
        return text_files.decode(raw)
    except text_files.NotTextError as error:
        raise document.error((), f"{error}.", error.line) from None


def _syntax_error(document: Document, error: yaml.MarkedYAMLError, text: str) -> FileMistakeError:
    """Reword a PyYAML syntax error, whose own message quotes a line that may hold an API key."""
    line = error.problem_mark.line + 1 if error.problem_mark else None
    problem = SECRET.sub("...", error.problem or "")[:200]
    fix = "Check the indentation, brackets and quotes, and put a space after each colon."
    if "\\t" in problem:
        fix = "Use spaces, not tabs."
    elif "'`'" in problem and "```" in text:
        fix = "Remove the ``` lines that were copied with it."
    elif "\xa0" in text:
        fix = "Replace the non-breaking spaces with plain ones."
    elif error.context_mark and error.context_mark.line + 1 != line:
        fix += f" The fault may start on line {error.context_mark.line + 1}."
    return document.error((), f"invalid YAML ({problem}). {fix}", line)


def _plain(document: Document, node: yaml.Node, place: Place, depth: int) -> Any:
    document.values += 1
    if document.values > MAX_VALUES or depth > MAX_DEPTH:
        raise document.error(place[:1], "it holds too much, or an alias holds itself.")
    if isinstance(node, yaml.MappingNode):
        return _mapping(document, node, place, depth + 1)
    if isinstance(node, yaml.ScalarNode):
        return _scalar(document, node, place)
    items = []
    for index, item in enumerate(node.value):
        document.lines[(*place, index)] = item.start_mark.line + 1
        items.append(_plain(document, item, (*place, index), depth + 1))
    return items


def _scalar(document: Document, node: yaml.ScalarNode, place: Place) -> Any:
    text: str = node.value
    if node.tag.startswith("!"):
        raise document.error(place, "YAML tags are not read. Quote text that starts with `!`.")
    if not node.style and text.startswith(tuple(_CURLY_QUOTES)):
        document.faults.append(
            document.error(place, 'replace the curly quotes with straight ones (").')
        )
        text = text.strip(_CURLY_QUOTES)
    try:
        # JSON writers spell an emoji as two escapes, which PyYAML leaves unjoined.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeDecodeError:
        raise document.error(place, "a \\u escape is half of a character. Remove it.") from None
    if "\0" in text:
        raise document.error(place, "remove the null character.")
    if "params" in place[:-1] and not node.style:
        with suppress(ValueError):
            return json.loads(text.lower() if text.lower() in ("true", "false") else text)
        if node.tag == _FLOAT and re.fullmatch(r"[-+]?\d*\.\d*", text):
            return float(text)
    return None if node.tag == _NULL else text


def _mapping(
    document: Document, node: yaml.MappingNode, place: Place, depth: int
) -> dict[str, Any]:
    own: dict[str, Any] = {}
    inherited: dict[str, Any] = {}
    seen: dict[str, int] = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise document.error(place, "a key must be a plain word.", line)
        name = key.value
        if "\xa0" in name:
            raise document.error(place, "replace the non-breaking spaces with plain ones.", line)
        if name in seen:
            twice = f"also set on line {seen[name]}. Keep one."
            document.faults.append(document.error((*place, name), twice, line))
        seen[name] = document.lines[(*place, name)] = line
        found = _plain(document, value, (*place, name), depth)
        if key.tag != _MERGE:
            own[name] = found
            continue
        for source in found if isinstance(found, list) else [found]:
            if not isinstance(source, dict):
                raise document.error(place, "`<<` takes an alias of a mapping, like *base.", line)
            inherited = source | inherited
    return inherited | own


def _step(part: str | int) -> str:
    if isinstance(part, int):
        return f"[{part}]"
    plain = re.fullmatch(r"\w{1,40}", part) and not looks_secret(part)
    return f".{part if plain else quoted(part)}"
