import io
import json
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from leaderboard import results_file

HEADER = "model_a,model_b,winner\n"
DUELS = HEADER + "Zoë,007,model_a\n007,1.10,tie\n1.10,NA,model_b\nNA,Zoë,tie (bothbad)\n"
RECORDS = [dict(zip(results_file.DUELS, x.split(","), strict=True)) for x in DUELS.split("\n")[1:5]]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
SEATS = """match_id,game,seat,player,team,role,rank,counted
1,Nim,0,'=a,0,,0,true
2,Solo,0,hermit,0,,0,true
1,Nim,1,''b,1,,1,true
3,Chess,0,''b,0,white,0,true
3,Chess,1,c,1,black,1,true
"""


@pytest.fixture
def rate(tmp_path):
    def run(content, *options):
        path, out = tmp_path / "results", io.StringIO()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("rate", str(path), *options, stdout=out)
        return json.loads(out.getvalue())["ratings"] if "--json" in options else out.getvalue()

    return run


def test_names_are_text_and_the_best_is_first(rate):
    rows = rate(DUELS, "--json")
    assert {row["name"] for row in rows[:2]} == {"Zoë", "NA"}
    assert {row["name"] for row in rows[2:]} == {"007", "1.10"}


def test_a_no_break_space_is_a_space(rate):
    assert len(rate(HEADER + "a b,c,tie\na\xa0b,c,tie\n", "--json")) == 2


def test_a_long_json_file_loses_no_row(rate):
    assert [row["matches"] for row in rate(JSONL * 500, "--json")] == [1000] * 4


def test_no_prior_gives_the_plain_estimate(rate):
    best, _ = rate(HEADER + "a,b,model_a\n" * 3 + "a,b,model_b\n", "--prior", "0", "--json")
    assert (best["rating"], best["matches"]) == (pytest.approx(0.549306), 4)


@pytest.mark.parametrize(
    "saved",
    [
        *(DUELS.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(DUELS.replace(",", delimiter) for delimiter in (";", "\t", " , ")),
        *(DUELS.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n,,\n", ",\n")),
        "Results, week 3\n\n" + DUELS + HEADER,
        DUELS.replace("model_", "Model ").replace("tie (bothbad)", "BOTH_BAD"),
        JSONL,
        f"```csv\n{DUELS}```\n",
        f"```json\n// Week 3\n{JSONL}# The end\n```\n",
        JSONL.replace('"1.10"', "1.10").replace("winner", " Winner"),
        json.dumps(RECORDS, indent=2),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(rate, saved):
    assert rate(saved, "--json") == rate(DUELS, "--json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (HEADER, "no results"),
        ("model_a,winner\n", "line 1: the header lacks model_b"),
        (DUELS + "a,b,c\n", "line 6: winner is 'c'"),
        (DUELS + "a,,tie\n", "line 6: model_b is empty"),
        (DUELS + "a,b\n", "line 6: 2 cells"),
        (DUELS + 'a,"b,tie\na,b,tie\n', "line 6: a quoted cell"),
        (DUELS.encode() + b"\xff,b,tie\n", "line 6: the text is damaged"),
        (JSONL + '{"model_a": "a"', "line 5: not valid JSON"),
        (JSONL + '{"model_a": "a", "model_b": "b"}', "line 5: missing winner"),
        pytest.param(JSONL * 500 + "\n7\n" + JSONL * 500, "line 2002: expected a JSON", id="late"),
        (json.dumps(RECORDS)[:-1], "not closed"),
        (SEATS + "1,Nim,0,d,0,,0,true\n", "line 7: this seat of this match is repeated"),
        (SEATS + "4,Nim,0,d,0,,first,true\n", "line 7: rank is 'first'"),
        pytest.param(HEADER + "".join(f"a,{n},tie\n" for n in range(3000)), "3000 pl", id="many"),
    ],
)
def test_bad_input_is_explained(rate, content, message):
    with pytest.raises(CommandError, match=message):
        rate(content)


def test_a_file_past_the_limit_is_refused(rate, monkeypatch):
    monkeypatch.setattr(results_file, "MAX_BYTES", 10)
    with pytest.raises(CommandError, match="MB"):
        rate(DUELS)


def test_an_unbeaten_player_needs_a_prior(rate):
    with pytest.raises(CommandError, match="no finite rating for 'top'"):
        rate(DUELS + "top,NA,model_a\n", "--prior", "0")


def test_an_export_is_read_without_solo_matches_or_apostrophes(rate, capsys):
    assert [row["name"] for row in rate(SEATS, "--json")] == ["=a", "'b", "c"]
    assert "solo matches, left out: 1" in capsys.readouterr().err
    assert [row["name"] for row in rate(SEATS, "--json", "--game", "Chess")] == ["'b", "c"]


def test_outsiders_are_flagged_and_names_cannot_drive_the_terminal(rate):
    table = rate(DUELS + "\x1b[2Jx,y,model_a\n")
    assert table.count("not connected") == 2
    assert "\x1b" not in table


def test_it_reads_standard_input_and_makes_no_data_folder(tmp_path):
    command = [sys.executable, "-m", "arena_site", "rate", "-", "--json"]
    environment = {**os.environ, "ARENA_DATA_DIR": str(tmp_path / "data")}
    output = subprocess.check_output(command, input=DUELS.encode(), env=environment)
    assert len(json.loads(output)["ratings"]) == 4
    assert not (tmp_path / "data").exists()
