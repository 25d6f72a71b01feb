"""A report's formats keep names and replies as text."""

import csv
import io
import shutil
import subprocess
import warnings
from xml.etree import ElementTree

import pytest

from arena_lib import latex
from tests.conftest import need
from tests.harness.tex import NAMES, compiled
from tournaments.analysis import formats, printing

NAME = "=_a|b $x^2$ <i>&% \\input{模}"
GAMES = ("all", "Nim-v0")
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
    assert r"\&\% \textbackslash{}input\textbraceleft{}" in text
    assert r"\textbraceright{} & $-$87 & $-$174 to 87 \\" in text


def report_of(names):
    rows = [{"name": name, "game": game, "role": "all", **ROW} for name in names for game in GAMES]
    return REPORT | {"breakdown": rows, "verdict": f"{names[0]} is better."}


@pytest.mark.parametrize(
    ("packages", "shown"),
    [("booktabs,CJKutf8", NAMES[:3]), ("booktabs", ["(U+6DF1)(U+5EA6)", "sakura(U+685C)"])],
)
def test_the_tables_compile_with_names_in_any_script(tmp_path, packages, shown):
    alphabets = latex.as_text(" ".join(map(chr, [*range(0x250), *range(0x2010, 0x2030)])))
    tables = rendered("latex", report_of(NAMES))
    text = compiled(tmp_path, f"\\listoftables\n{tables}\n{alphabets}", packages)
    assert [each for each in [*shown, "Petr", "(U+1F600)", "50%#1{a\\b"] if each not in text] == []


def test_a_printed_figure_draws_chinese_japanese_and_korean_names(tmp_path):
    names = [*NAMES[:3], "한국", "深" * 100]
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph .* missing")
        assert formats.render(report_of(names), "png")
        (tmp_path / "figure.pdf").write_bytes(formats.render(report_of(names), "pdf"))
    command = [need(shutil.which("pdftotext"), "poppler-utils"), tmp_path / "figure.pdf", "-"]
    read = subprocess.run(command, capture_output=True, text=True)
    assert not read.stderr and "深" * 16 not in read.stdout
    assert all(name[:15] in read.stdout for name in names)


def test_a_figure_with_latin_names_has_no_type_3_font_which_publishers_refuse():
    plain = report_of(["Renée", "b"]) | {"ratings": []}
    assert b"/Type3" not in formats.render(plain, "pdf")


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
