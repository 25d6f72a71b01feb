"""A competition's YAML file. Each mistake in it is reported with its line."""

from pathlib import Path

from arena_lib import yaml_file
from competitions.config import checking
from competitions.config.definition import Definition
from competitions.models import Competition

EXAMPLE = Path(__file__).with_name("mindgames.yaml")
_EXPECTED = "with name, slug, tracks and phases"


def read(path: Path) -> yaml_file.Document:
    return yaml_file.read(path, _EXPECTED)


def parse(raw: bytes, name: str) -> yaml_file.Document:
    return yaml_file.parse(raw, name, _EXPECTED)


def definition_in(document: yaml_file.Document, existing: Competition | None = None) -> Definition:
    """Return the file's definition, or raise `FileMistakeError` with a line for each mistake."""
    return document.checked(lambda data: checking.check(data, existing))
