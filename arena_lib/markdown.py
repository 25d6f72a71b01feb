"""Keeps what users wrote from becoming markup in a Markdown file."""

import html
import re


def as_text(value: object) -> str:
    """Return the value as one line that shows as it was written, in a paragraph or a table.

    HTML's characters become entities, since not every renderer lets a backslash escape them.
    """
    line = " ".join(str(value).split())
    line = re.sub(r"[\\`*_\[\]|~$#]", r"\\\g<0>", line)
    line = re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", line)  # This would start a list.
    line = html.escape(line, quote=False)
    # Some renderers make a link of any address that they see.
    return re.sub(r"(?i):(?=//)|(?<=www)\.", lambda mark: f"&#{ord(mark[0])};", line)
