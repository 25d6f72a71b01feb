import gzip
import io
import json
import os
import subprocess
import sys

import duckdb
import openpyxl
import pytest
from django.core.management import CommandError, call_command

from leaderboard.files import duckdb_tables, results_file

HEADER = "model_a,model_b,winner\n"
DUELS = HEADER + "Zoë,007,model_a\n007,1.10,tie\n1.10,NA,model_b\nNA,Zoë,tie (bothbad)\n"
COLUMNS = HEADER.strip().split(",")
RECORDS = [dict(zip(COLUMNS, x.split(","), strict=True)) for x in DUELS.split("\n")[1:5]]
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


def test_elo_points_are_above_the_random_bot_or_else_above_the_average(rate):
    duels = "winner,loser\n" + "model,random\n" * 300 + "random,model\n" * 100
    model, bot = rate(duels, "--json", "--prior", "0")
    assert [model[key] for key in ("elo", "elo_low", "elo_high")] == pytest.approx(
        [190.8, 151.5, 230.2], abs=0.2
    )
    assert (bot["elo"], bot["elo_high"], bot["rating"]) == (0, 0, -model["rating"])
    assert "above the random bot" in rate(duels)
    without = rate(duels.replace("random", "other"))
    assert " 95 " in without and "above the average player" in without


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
        JSONL.replace('"1.10"', "1.10"),
        json.dumps({"week": 3, "battles": RECORDS}, indent=2),
        json.dumps({key: dict(enumerate(each[key] for each in RECORDS)) for key in COLUMNS}),
        DUELS.replace("Zoë", '   "Zoë"  ').replace("\n", ", ,\n"),
        "| " + DUELS.replace(",", " | ").replace("\n", " |\n| ").replace("r |", "r |\n|---|---|"),
        "Title,,\n,,\n" + DUELS + "\ufeff" + HEADER,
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
        (DUELS + "a,b\n", "line 6: winner is empty"),
        (DUELS + '\n\n"a\n\nb",c,tie\n\na,b,tie,c\n', "line 12: there are more cells"),
        (DUELS + '\n\n"a\n\nb",c,tie\n\na,b,c\n', "line 12: winner is 'c'"),
        ("Title\n\n" + DUELS + "\n\n\na,b,c\n", "line 11: winner is 'c'"),
        (DUELS + "model_b,model_a,winner\n", "line 6: a second header"),
        (DUELS + 'a,b,"tie', "line 6: a quoted cell"),
        (DUELS + '"a,b,tie\na,b,tie\n', "line 6: a quoted cell"),
        (DUELS + 'a,"b,tie\na,"b",tie\n', "line 6: a quoted cell"),
        ("model_a,model_b,winner,Winner\n", "line 1: there are two Winner columns"),
        (JSONL + '\n{"model_a": "a", "model_b": "b", "winner": "c"}', "line 6: winner is 'c'"),
        (JSONL + '{"model_a": "a", "model_b": "b", "winner": "c"}', "line 5: winner is 'c'"),
        (JSONL + '{"model_a": ["a"], "model_b": "b", "winner": "b"}', "line 5: model_a must be"),
        (DUELS + 'a,"b,tie\na,b,tie\n', "line 6: a quoted cell"),
        (DUELS.encode() + b"\x81,b,tie\n", "line 6: the text is damaged"),
        (JSONL + '{"model_a": "a"', "line 5: not valid JSON"),
        (JSONL + '{"model_a": "a", "model_b": "b"}', "line 5: winner is empty"),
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


def as_parquet(tmp_path, text):
    (tmp_path / "in.csv").write_text(text)
    table = duckdb.read_csv(str(tmp_path / "in.csv"), all_varchar=True)
    table.project("*, [{'role': 'user'}] AS conversation").write_parquet(str(tmp_path / "out"))
    return (tmp_path / "out").read_bytes()


def as_workbook(*sheets):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for text in sheets:
        sheet = workbook.create_sheet()
        for line in text.splitlines():
            sheet.append(line.split(","))
    workbook.save(saved)
    return saved.getvalue()


def test_parquet_gzip_and_workbooks_read_like_csv(rate, tmp_path):
    parquet, workbook = as_parquet(tmp_path, DUELS), as_workbook("Notes", f"Week 3\n\n{DUELS}")
    for saved in (parquet, workbook, *map(gzip.compress, (JSONL.encode(), parquet))):
        assert rate(saved, "--json") == rate(DUELS, "--json")
    for saved, message in [
        (parquet[:-9], "Parquet file is damaged"),
        (workbook[:-99], "no .xlsx workbook"),
        (gzip.compress(DUELS.encode())[:-9], "cut short"),
        (as_workbook(DUELS, DUELS), "2 sheets have the columns"),
        (as_parquet(tmp_path, DUELS + "a,,tie\n"), "line 5: model_b is empty"),
    ]:
        with pytest.raises(CommandError, match=message):
            rate(saved)


def test_a_small_file_that_unpacks_past_the_limit_is_refused(rate, monkeypatch):
    monkeypatch.setattr(results_file, "MAX_BYTES", 10**6)
    with pytest.raises(CommandError, match="unpacks to over 1 MB"):
        rate(gzip.compress(b" " * 10**7))


X_BEATS_Y_WHO_TIES_Z = HEADER + "x,y,model_a\nz,x,model_b\ny,z,tie\n"


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("left,right,winner\nx,y,left\nz,x,right\ny,z,tie", ()),
        ("Player 1,Player 2,Result\nx,y,Player 1\nz,x,player_2\ny,z,Draw", ()),
        ("model_a,model_b,winner\nx,y,x\nz,x,X\ny,z,draw", ()),
        ("player_a,player_b,outcome\nx,y,A\nz,x,B\ny,z,tie", ()),
        (
            "model_a,model_b,winner_model_a,winner_model_b,winner_tie\nx,y,1,0,0\nz,x,0,1,0\ny,z,0,0,1",
            (),
        ),
        ("left,right,winner_a,winner_b,draw\nx,y,True,False,False\nz,x,0.0,1.0,0.0\ny,z,0,0,1", ()),
        ("match,player,rank\n1,x,1\n1,y,2\n2,z,2\n2,x,1\n3,y,1\n3,z,1", ()),
        (
            "home,away,won by\nx,y,home\nz,x,x\ny,z,draw",
            ("--first-column", "home", "--second-column", "away", "--winner-column", "Won by"),
        ),
        (
            "race,team,pos\n1,x,1\n1,y,2\n2,z,2\n2,x,1\n3,y,1\n3,z,1",
            ("--match-column", "race", "--player-column", "team", "--rank-column", "pos"),
        ),
    ],
)
def test_other_layouts_give_the_same_ratings(rate, content, options):
    assert rate(content, "--json", *options) == rate(X_BEATS_Y_WHO_TIES_Z, "--json")


def test_winners_and_losers_and_teams_are_read(rate):
    assert rate("loser,winner\ny,x", "--json") == rate(HEADER + "x,y,model_a", "--json")
    teams = "match,player,team,rank\n1,a,red,1\n1,b,red,1\n1,c,blue,2\n1,d,blue,2\n"
    as_export = "".join(f"1,G,{n},{p},{n // 2},same,{n // 2},true\n" for n, p in enumerate("abcd"))
    assert rate(teams, "--json") == rate(SEATS.split("\n")[0] + "\n" + as_export, "--json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("left,right,winner\nx,left,left", "could mean either side"),
        ("left,right,winner\nx,y,3", "winner is '3', not left, right"),
        ("left,right,winner_a,winner_b\nx,y,1,1", "exactly one of"),
        ("match,player,rank\n1,x,1\n1,x,2", "line 3: this player of this match is repeated"),
        ("match,rank\n1,1", "the header lacks player;"),
        ("home,away,won by\nx,y,x", "name other columns"),
    ],
)
def test_what_cannot_be_told_is_never_guessed(rate, content, message):
    with pytest.raises(CommandError, match=message):
        rate(content)


def test_names_that_look_alike_are_noted(rate, capsys):
    rate(HEADER + "gpt,gpt.,tie\n\uff47\uff50\uff54,gpt,tie\nother,gpt,tie\n")
    assert "alike: 'gpt', 'gpt.', '\uff47\uff50\uff54'\n" in capsys.readouterr().err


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


def test_no_name_of_a_file_or_folder_is_a_pattern(tmp_path, monkeypatch):
    for name, text in (("t*[1]?", DUELS), ("tt1x", HEADER + "p,q,tie\n")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "*.csv").write_text(text)
    (tmp_path / "t*[1]?" / "other.csv").write_text(HEADER + "p,q,tie\n")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "t*[1]?"))
    call_command(
        "rate", str(tmp_path / "t*[1]?" / "*.csv"), "--json", stdout=(out := io.StringIO())
    )
    assert len(json.loads(out.getvalue())["ratings"]) == 4


def test_duckdb_reads_no_other_file_and_installs_nothing(tmp_path):
    (tmp_path / "other.csv").write_text(DUELS)
    with duckdb_tables.JsonLinesTable(JSONL, COLUMNS)._opened() as (database, _):
        for name in ("autoinstall_known_extensions", "autoload_known_extensions"):
            assert database.sql(f"SELECT current_setting('{name}')").fetchall() == [(False,)]
        with pytest.raises(duckdb.PermissionException):
            database.read_csv(str(tmp_path / "other.csv"))


@pytest.mark.server
def test_it_reads_standard_input_and_makes_no_data_folder(tmp_path):
    command = [sys.executable, "-m", "arena_site", "rate", "-", "--json"]
    environment = {**os.environ, "ARENA_DATA_DIR": str(tmp_path / "data")}
    output = subprocess.check_output(command, input=DUELS.encode(), env=environment)
    assert len(json.loads(output)["ratings"]) == 4
    assert not (tmp_path / "data").exists()
