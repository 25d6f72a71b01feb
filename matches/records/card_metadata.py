"""The front matter of a data set's card, which tells the `datasets` library what to load."""

from collections.abc import Sequence
from typing import NamedTuple

import yaml


class Table(NamedTuple):
    name: str
    file: str
    sha256: str


def front_matter(title: str, tables: Sequence[Table]) -> str:
    """Return the YAML front matter for a card that lists these tables, the first as the default.

    Pass only tables that have rows, since the `datasets` library cannot load others.

    The library's cache knows a data set by its folder's name and this metadata, and not by its
    files. Without the checksums it would give an earlier export in place of this one.
    """
    configs = [
        {"config_name": name, "data_files": file, "description": f"SHA-256 {sha256}"}
        | ({"default": True} if number == 0 else {})
        for number, (name, file, sha256) in enumerate(tables)
    ]
    fields = {"pretty_name": title, "task_categories": ["text-generation"], "configs": configs}
    return f"---\n{yaml.safe_dump(fields, sort_keys=False)}---\n"
