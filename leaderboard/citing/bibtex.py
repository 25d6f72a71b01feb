"""A cited board's BibTeX entry."""

from urllib.parse import urlsplit

from arena_lib import latex
from leaderboard.citing.snapshots import listing_of
from leaderboard.models import Snapshot


def entry(snapshot: Snapshot, address: str) -> str:
    """Return the BibTeX entry that cites a snapshot at this address.

    Inner braces keep a style from changing the title's case, or splitting the author's name.
    """
    shown = listing_of(snapshot)
    marks = {"clean": shown.clean, "verified": shown.verified, "filtered": snapshot.filters}
    parts = [
        shown.title,
        *([] if shown.ladder.is_open else [shown.ladder.name]),
        *(mark for mark, applies in marks.items() if applies),
        f"as of {snapshot.until:%Y-%m-%d}",
    ]
    fields = {
        "author": f"{{Arena at {latex.as_text(urlsplit(address).hostname)}}}",
        "title": f"{{Arena leaderboard: {latex.as_text(', '.join(parts))}}}",
        "year": snapshot.until.year,
        "howpublished": rf"\url{{{address}}}",
        "note": f"Method {latex.as_text(snapshot.method)}",
        "url": address,
    }
    lines = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items())
    text, needed = f"@misc{{arena-{snapshot.pk},\n{lines}\n}}", latex.definitions(lines)
    return f'@preamble{{"{needed}"}}\n{text}' if needed else text
