"""What users wrote stays text in a data set's README, and `datasets` is told what to load."""

import hashlib
import html
import io
import re
import zipfile

import pytest
import yaml
from markdown_it import MarkdownIt

from arena_lib import markdown
from competitions.records import dataset
from matches.records import parquet
from tests.harness.cups import LADDER

HOSTILE = r"<img src=x onerror=alert(1)> ![a](//x.example/a) **b** `c` \| &lt; ~~d~~"


def rendered(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def times_shown_as_text(card):
    page = rendered(card)
    assert "<img" not in card + page
    return html.unescape(page).count(HOSTILE)


@pytest.mark.parametrize(
    "text", [HOSTILE, "# a", "- a", "1. a", "> a", "_a_", "a\\", "<http://a.b>", "$a$", "-0.5"]
)
def test_escaped_text_renders_as_itself(text):
    inside = re.fullmatch("<p>([^<]*)</p>\n", rendered(markdown.as_text(text)))[1]
    assert html.unescape(inside) == text


def test_a_competitions_card_shows_each_name_as_text(new_cup):
    track = {"name": HOSTILE, "games": ["Nim"]}
    cup = new_cup(
        name=HOSTILE, license=HOSTILE, tracks=[track], phases=[LADDER | {"name": HOSTILE}]
    )
    cup.beat(*cup.entries("a1 b1"))
    with zipfile.ZipFile(io.BytesIO(b"".join(dataset.as_zip(cup.stored)))) as files:
        assert times_shown_as_text(files.read("README.md").decode()) == 5


def test_an_exports_card_shows_a_players_name_as_text(tmp_path):
    parquet.write([], tmp_path, f"The public matches of an Arena site (player {HOSTILE})")
    assert times_shown_as_text((tmp_path / "README.md").read_text()) == 1


def offered(card):
    configs = yaml.safe_load(card.split("---\n")[1])["configs"]
    return {each["data_files"]: each["description"].removeprefix("SHA-256 ") for each in configs}


def test_a_competitions_card_offers_each_table_that_has_rows_with_its_checksum(new_cup):
    def tables():
        with zipfile.ZipFile(io.BytesIO(b"".join(dataset.as_zip(cup.stored)))) as files:
            listed = offered(files.read("README.md").decode())
            assert listed == {name: hashlib.sha256(files.read(name)).hexdigest() for name in listed}
            return listed

    cup = new_cup(phases=[LADDER])
    entries = cup.entries("a1 b1")
    assert "entries.csv" in tables() and "phase-1/results.csv" not in tables()
    cup.beat(*entries)
    assert "phase-1/results.csv" in tables()
