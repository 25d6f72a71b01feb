"""Reads the dates and times that people write, and says them back in words.

Python's `fromisoformat` takes any character to part a date from its time, so it reads
`2027-01-31+02:00` as two o'clock. This reader refuses whatever could mean two things.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone

MAX_LENGTH = 100
HOW_TO_WRITE = "write it like 2027-01-31 or 2027-01-31 18:00, in UTC unless you add an offset."

_MOMENT = re.compile(
    r"""
    (?P<day> \d{4}[-/.]\d\d?[-/.]\d\d? | \d{8} | \d{4}-?W\d\d-?\d
        | \d\d?[ -][A-Z]+[ -]\d{4} | [A-Z]+\ \d\d?,?\ \d{4} )
    (?: (?: ,?\ (?:AT\ )? | T )
        (?P<time> \d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? | (?<=T)\d\d(?:\d\d(?:\d\d(?:[.,]\d+)?)?)? )
        \ ?(?P<half>[AP]M)?
        \ ?(?: Z | (?:UTC|GMT)? (?P<sign>[-+]) (?P<hours>\d\d?) (?::?(?P<minutes>[0-5]\d))? )?
    )?
    (?(sign)|\ ?(?:UTC|GMT)?)
    """,
    re.VERBOSE | re.ASCII,
)
_DAY_FORMATS = ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_WESTMOST, _EASTMOST = timedelta(hours=-12), timedelta(hours=14)
_AMBIGUITIES = {
    r"\d{4}[-/.]\d\d?[-/.]\d\d? ?[-+] ?\d.*": "what follows the date could be a time or an offset",
    r"\d\d?[-/.]\d\d?[-/.]\d{2,4}\b.*": "the day and the month could be either way round",
    r".*\d:\d\d(:\d\d)? \d\d:?\d\d": "an offset needs its sign, and in an address + is %2B",
    r".*\d:\d\d.* (?!UTC|GMT)[A-Z]{2,4}T": "the name of a time zone can mean several",
}


class MomentError(ValueError):
    """A date or time could not be read. The message starts in lower case, to follow a label."""


def read(text: str, *, is_an_end: bool = False) -> datetime:
    """Parse a date or a time into UTC. A bare date is the day's start, unless `is_an_end`."""
    parts = _parts(text)
    try:
        day = _day(parts["day"])
        if not parts["time"]:
            return datetime.combine(day, time.max if is_an_end else time.min, UTC)
        return datetime.combine(day, _time(parts), _zone(parts)).astimezone(UTC)
    except MomentError:
        raise
    except (ValueError, OverflowError):
        raise MomentError(f"there is no such date or time; {HOW_TO_WRITE}") from None


def read_day(text: str) -> date:
    """Return the date in a text that holds no time."""
    if _parts(text)["time"]:
        raise MomentError("give a date with no time, like 2027-01-31.")
    return read(text).date()


def in_words(moment: datetime) -> str:
    """Format a moment in words, such as "Sunday 31 January 2027 at 18:00 UTC"."""
    moment = moment.astimezone(UTC)
    clock = f"{moment:%H:%M:%S}".removesuffix(":00")
    return f"{moment:%A} {moment.day} {moment:%B} {moment.year} at {clock} UTC"


def _parts(text: str) -> re.Match[str]:
    if len(text) > MAX_LENGTH:
        raise MomentError(HOW_TO_WRITE)
    text = " ".join(text.upper().split())
    if parts := _MOMENT.fullmatch(text):
        return parts
    for pattern, why in _AMBIGUITIES.items():
        if re.fullmatch(pattern, text):
            raise MomentError(f"that is ambiguous, since {why}; {HOW_TO_WRITE}")
    raise MomentError(HOW_TO_WRITE)


def _day(text: str) -> date:
    for form in _DAY_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"[-/., ]+", " ", text), form).date()
    return date.fromisoformat(text)


def _time(parts: re.Match[str]) -> time:
    clock = time.fromisoformat(re.sub(r"^\d:", r"0\g<0>", parts["time"]))
    if not parts["half"]:
        return clock
    if (clock.hour, clock.minute) == (12, 0):
        raise MomentError(f"that is ambiguous, since it could be noon or midnight; {HOW_TO_WRITE}")
    if not 1 <= clock.hour <= 12:
        raise ValueError
    return clock.replace(hour=clock.hour % 12 + 12 * (parts["half"] == "PM"))


def _zone(parts: re.Match[str]) -> timezone:
    if not parts["sign"]:
        return UTC
    size = timedelta(hours=int(parts["hours"]), minutes=int(parts["minutes"] or 0))
    offset = -size if parts["sign"] == "-" else size
    if not _WESTMOST <= offset <= _EASTMOST:
        raise MomentError(f"no time zone has that offset; {HOW_TO_WRITE}")
    return timezone(offset)
