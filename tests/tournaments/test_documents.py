"""A report's formats keep names and replies as text."""

import csv
import io
from xml.etree import ElementTree

import pytest

from tournaments.analysis import formats, printing

NAME = "=_a|b $x^2$ <i>&% \\input{模}"
ROW = {"matches": 4, "score": 0.75, "low": 0.25, "high": 0.9, "turns": 20, "invalid_moves": 1}
ROW |= {"reviewed_moves": 10, "blunders": 3, "forfeits": 0, "cost": 0.5}
ROW |= {"prompt_tokens": 7, "completion_tokens": None}
EXAMPLE = {
    "game": "Nim-v0",
    "match_id": 1,
    "move": 2,
    "reply": "\x1b[2J\n# hi",
    "why": "No\x1b move.",
}
REPORT = {
    "run": 1,
    "label": NAME,
    "status": "finished",
    "cost": 1.0,
    "verdict": f"{NAME} is better.",
    "breakdown": [
        {"name": name, "game": game, "role": role, **ROW}
        for name in (NAME, "_plain")
        for game, role in (("all", "all"), ("Nim-v0", "all"), ("Nim-v0", "Seat 0"))
    ],
    "ratings": [{"name": NAME, "rating": -0.5, "low": -1, "high": 0.5}],
    "names": [NAME],
    "wins": [[0]],
    "invalid_kinds": [{"name": NAME, "kind": "cut_off", "count": 1, "example": EXAMPLE}],
}


def rendered(form, report=REPORT):
    return formats.render(report, form).decode()


def test_markdown_escapes_what_would_be_markup():
    name = r"=\_a\|b \$x^2\$ &lt;i&gt;&amp;% \\input{模}"
    row = rf"| {name} | 75% | 25% to 90% | 4 | 5.0% | 30.0% | \$0.5000 |"
    assert row in rendered("md").splitlines()
    assert "\n# hi" not in rendered("md")


def test_latex_escapes_commands_and_sets_signs_as_maths():
    text = rendered("latex")
    assert r"=\_a\textbar{}b \$x\textasciicircum{}2\$" in text
    assert r"\&\% \textbackslash{}input\{模\} & $-$0.50 & $-$1.00 to $+$0.50 \\" in text


def test_a_spreadsheet_reads_no_name_as_a_formula():
    overall, by_game, *_ = csv.DictReader(io.StringIO(rendered("csv")))
    assert (overall["name"], overall["rating"], by_game["rating"]) == (f"'{NAME}", "-0.5", "")


def test_the_figure_is_the_same_each_time_and_names_everybody():
    svg = rendered("svg")
    words = " ".join(ElementTree.fromstring(svg).itertext())
    assert svg == rendered("svg")
    assert all(each in words for each in (NAME, "_plain", "Nim", "Score against cost"))


def test_the_terminal_is_sent_no_escape_code():
    assert "\x1b" not in printing.report_text(REPORT)


@pytest.mark.parametrize("form", formats.CONTENT_TYPES)
def test_a_run_with_no_finished_match_still_has_a_report(form):
    empty = {"run": 1, "label": "x", "status": "incomplete", "cost": None, "breakdown": []}
    assert formats.render(empty, form)
