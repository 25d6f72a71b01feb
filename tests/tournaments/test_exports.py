"""`arena export`, of a private run between two models."""

import csv
import io
import json
import os
from collections import Counter

import chess.pgn
import duckdb
import pytest
import yaml

from tests.harness.endpoint import completion
from tests.harness.policies import first_listed
from tests.operations.test_packaging import installed, run


def answer(request):
    """The sloppy model's first reply in a match is illegal."""
    prompt = request["messages"][-1]["content"]
    slips = request["model"] == "sloppy" and len(request["messages"]) == 2
    move = "[99]" if slips else first_listed(prompt)
    usage = {"prompt_tokens": 10, "completion_tokens": 5}
    return completion(f"Voil\u00e0 {move}", usage=usage, reasoning="Hmm.")


@pytest.fixture
def played(lab):
    lab.endpoint.answer = answer
    careful = lab.variant("careful", input_price=1, output_price=1)
    variants = [careful, lab.variant("sloppy", model="sloppy", prompt="chat")]
    lab.run("rank", lab.profile(*variants, games=["TicTacToe"], rounds=1, openings=False), "--json")
    return lab


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_private_run_gives_examples_as_they_were_sent_and_its_results(played, lab):
    examples = lines(lab.run("export", "sft", "--run", "1", "--moves", "any"))
    sent = [json.dumps(request["messages"]) for request in lab.turns()]
    assert Counter(json.dumps(each["messages"][:-1]) for each in examples) == Counter(sent)
    assert {each["messages"][-1]["role"] for each in examples} == {"assistant"}
    assert all(each["messages"][-1]["content"].startswith("Voil\u00e0 [") for each in examples)
    assert len({tuple(map(type, each.values())) for each in examples}) == 1

    chosen = lines(lab.run("export", "sft", "--run", "1", "--player", "Sloppy", "--outcome", "win"))
    own = [each for each in examples if each["player"].endswith("sloppy")]
    assert any(each["invalid"] for each in own)
    assert chosen == [each for each in own if each["outcome"] == "win" and not each["invalid"]]

    assert lab.run("export", "sft") == ""
    rows = list(csv.DictReader(io.StringIO(lab.run("export", "--run", "1"))))
    figures = {(row["player"], row["invalid_moves"], bool(row["cost"])) for row in rows}
    assert len(rows) == 4
    assert figures == {("Run #1 careful", "0", True), ("Run #1 sloppy", "1", False)}
    lab.run("export", "transcripts", "--run", "1", "--player", "carefull", code=1)
    assert "Its variants are careful, sloppy." in lab.said


def test_a_data_set_has_typed_tables_and_a_card(played, lab):
    lab.run("export", "dataset", "--run", "1", "--output", "set [1]")
    folder = (lab.folder / "set [1]").rename(lab.folder / "set")
    first = duckdb.sql(
        f"""SELECT observation[1].sender, messages[1].role, reasoning, completion_tokens
        FROM '{folder}/turns.parquet' JOIN '{folder}/seats.parquet' USING (match_id, seat)
        JOIN '{folder}/matches.parquet' USING (match_id)
        WHERE NOT stand_in AND status = 'finished' ORDER BY match_id, move"""
    ).fetchall()
    assert (len(first), first[0][1:]) == (len(lab.turns()), ("system", "Hmm.", 5))
    assert first[0][0] == -1
    card = (folder / "README.md").read_text()
    files = [config["data_files"] for config in yaml.safe_load(card.split("---\n")[1])["configs"]]
    assert sorted([*files, "README.md"]) == sorted(path.name for path in folder.iterdir())
    assert "| TicTacToe-v0 | 1 | 2 |" in card


READERS = """
import datasets, pyarrow.json, pyarrow.parquet
turns = datasets.load_dataset("set", "turns", split="train")
examples = datasets.load_dataset("json", data_files="sft.jsonl", split="train")
assert turns[0]["observation"][0]["sender"] == -1
assert turns[0]["messages"] == examples[0]["messages"][:-1]
assert len(datasets.load_dataset("set", "seats", split="train")) == 4
assert str(pyarrow.parquet.read_schema("set/matches.parquet").field("seed").type) == "int64"
print(len(turns), len(examples), pyarrow.json.read_json("sft.jsonl").num_rows)
"""


@pytest.mark.packaging
def test_the_real_datasets_and_pyarrow_read_both(played, lab, tmp_path):
    lab.run("export", "dataset", "--run", "1", "--output", tmp_path / "set")
    lab.run("export", "sft", "--run", "1", "--moves", "any", "--output", tmp_path / "sft.jsonl")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache"), "PYTHONPATH": ""}
    python = installed(tmp_path / "env", "datasets") / "python"
    counts = run(python, "-c", READERS, cwd=tmp_path, env=os.environ | offline).split()
    assert counts == [str(len(lab.turns()))] * 3


def test_chess_is_exported_as_pgn(lab):
    bots = [{"name": name, "bot": "random"} for name in ("one", 'the "other"')]
    lab.run("rank", lab.profile(*bots, games=["Chess", "Nim"], rounds=1, turns=3), "--json")
    text = io.StringIO(lab.run("export", "pgn", "--run", "1"))
    games = list(iter(lambda: chess.pgn.read_game(text), None))
    assert [game.errors for game in games] == [[], []]
    assert all(list(game.mainline_moves()) for game in games)
    assert games[0].headers["White"] == games[1].headers["Black"]
