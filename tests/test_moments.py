from datetime import UTC, date, datetime, time

import pytest

from arena_lib import moments
from matches.records.selection import FilterError, Selection

EVENING = datetime(2027, 1, 31, 18, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("2027-01-31 18:00", "2027-01-31T18:00:00Z", "2027-01-31t18:00:00.000z", "20270131T1800"),
        *("2027/1/31  18:00 UTC", "2027.01.31, 18:00 GMT", "2027-W04-7T18", "2027-01-31 6:00 pm"),
        *("2027-01-31 20:00+02:00", "2027-01-31 13:00 -0500", "2027-01-31 20:00 UTC+2"),
        *("2027-01-31T23:30+05:30", "31 January 2027 at 18:00", "Jan 31, 2027 6:00PM"),
    ],
)
def test_a_time_that_has_one_meaning_is_read(text):
    assert moments.read(text) == moments.read(text, is_an_end=True) == EVENING


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("2027-01-31-12:00", "could be a time or an offset"),
        ("2027-01-31+02:00", "could be a time or an offset"),
        ("2027-01-31 - 12:00", "could be a time or an offset"),
        ("01/02/2027", "either way round"),
        ("2027-01-31T12:00:00 02:00", "needs its sign"),
        ("2027-01-31 12:00 CST", "name of a time zone"),
        ("2027-01-31 12:00 am", "noon or midnight"),
        ("2027-01-31 12:00-14:00", "no time zone has that offset"),
        ("2027-01-31 12:00+02:00 UTC", "write it like"),
        ("2027-01-31 12.30", "write it like"),
        ("2027-01-31 12", "write it like"),
        ("2027-01", "write it like"),
        ("2027-02-30", "no such date"),
        ("2027-01-31 24:00", "no such date or time"),
        ("2027-01-31 18:00 pm", "no such date or time"),
        ("0001-01-01T00:00+10:00", "no such date"),
    ],
)
def test_any_other_is_refused_with_the_reason(text, why):
    with pytest.raises(moments.MomentError, match=why):
        moments.read(text)
    for name in ("since", "until"):
        with pytest.raises(FilterError, match=f"{name} cannot be .*{why}"):
            Selection.read(**{name: text})


def test_a_bare_date_is_the_whole_day():
    assert moments.read("2027-01-31").timetz() == time.min.replace(tzinfo=UTC)
    assert moments.read("2027-01-31 UTC", is_an_end=True).timetz() == time.max.replace(tzinfo=UTC)
    assert moments.read_day("31-Jan-2027") == date(2027, 1, 31)
    with pytest.raises(moments.MomentError, match="no time"):
        moments.read_day("2027-01-31 18:00")


def test_a_moment_is_said_in_words():
    assert moments.in_words(EVENING) == "Sunday 31 January 2027 at 18:00 UTC"
    assert moments.in_words(EVENING.replace(second=59)).endswith("at 18:00:59 UTC")
    assert Selection.read(since="2027-01-31T20:00+02:00", until="2027-02-01").period_in_words() == (
        "Only matches that ended on or after Sunday 31 January 2027 at 18:00 UTC, "
        "and on or before Monday 1 February 2027 at 23:59:59 UTC."
    )
