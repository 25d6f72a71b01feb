"""`arena export`, of a private run between two models."""

import csv
import hashlib
import io
import json
import os
import zipfile
from collections import Counter

import chess.pgn
import duckdb
import pytest

from competitions.records import dataset
from tests.competitions.test_cards import offered
from tests.harness.cups import LADDER, Cup
from tests.harness.endpoint import completion
from tests.harness.installing import installed, python_with_trl, run
from tests.harness.policies import first_listed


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

    wins = ("--player", "Sloppy", "--outcome", "win", "--layout", "prompt-completion")
    chosen = lines(lab.run("export", "sft", "--run", "1", *wins))
    own = [each for each in examples if each["player"].endswith("sloppy")]
    assert all(each.pop("messages") == each["prompt"] + each["completion"] for each in own)
    assert any(each["invalid"] for each in own)
    assert chosen == [each for each in own if each["outcome"] == "win" and not each["invalid"]]

    assert "[99]" not in lab.run("export", "sft", "--run", "1")
    assert "whose chat holds an earlier invalid reply" in lab.said
    assert lab.run("export", "sft") == ""
    rows = list(csv.DictReader(io.StringIO(lab.run("export", "--run", "1"))))
    figures = {(row["player"], row["invalid_moves"], bool(row["cost"])) for row in rows}
    assert len(rows) == 4
    assert figures == {("Run #1 careful", "0", True), ("Run #1 sloppy", "1", False)}
    lab.run("export", "transcripts", "--run", "1", "--player", "carefull", code=1)
    assert "Its contestants are careful, sloppy." in lab.said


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
    files = {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "README.md"}
    assert offered(card) == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert "| TicTacToe-v0 | 1 | 2 |" in card

    lab.run("export", "dataset", "--output", "set", code=1)
    assert "No ended match was selected" in lab.said and "add --run" in lab.said
    assert (folder / "README.md").read_text() == card

    without_turns(lab, "set")
    assert offered((folder / "README.md").read_text()).keys() == {
        "seats.parquet",
        "matches.parquet",
    }


def without_turns(lab, folder):
    """Export the run as if its matches had ended before their first moves."""
    lab.query("DELETE FROM matches_move WHERE number > 0")
    lab.run("export", "dataset", "--run", "1", "--output", folder)


READERS = """
import datasets, pyarrow.json, pyarrow.parquet
turns = datasets.load_dataset("set", "turns", split="train")
examples = datasets.load_dataset("json", data_files="sft.jsonl", split="train")
assert turns[0]["observation"][0]["sender"] == -1
assert turns[0]["messages"] == examples[0]["messages"][:-1]
assert len(datasets.load_dataset("set", "seats", split="train")) == 4
assert str(pyarrow.parquet.read_schema("set/matches.parquet").field("seed").type) == "int64"
print(len(turns), len(examples), pyarrow.json.read_json("sft.jsonl").num_rows)
for folder in ("other/set", "empty/set"):  # The cache knows a folder by its last name alone.
    print(len(datasets.load_dataset(folder, split="train")))
for folder in ("early/cup", "late/cup"):
    print(len(datasets.load_dataset(folder, "phase-1-results", split="train")))
"""
TRAINER = """
import datasets, transformers, trl
name = "HuggingFaceTB/SmolLM2-135M-Instruct"
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
tiny = transformers.AutoConfig.from_pretrained(name, num_hidden_layers=1)
for file in ("both.jsonl", "prompt-completion.jsonl"):
    examples = datasets.load_dataset("json", data_files=file, split="train")
    trainer = trl.SFTTrainer(
        transformers.AutoModelForCausalLM.from_config(tiny),
        trl.SFTConfig("out", max_length=None, use_cpu=True, bf16=False),
        train_dataset=examples,
        processing_class=tokenizer,
    )
    for example, prepared in zip(examples, trainer.train_dataset, strict=True):
        (labels,) = trainer.data_collator([prepared])["labels"]
        learned = tokenizer.decode(labels[labels != -100])
        assert learned == example["completion"][0]["content"] + "<|im_end|>\\n", learned
    print(len(examples))
"""


@pytest.mark.real_model
def test_trl_puts_the_loss_on_the_reply_alone(played, lab, tmp_path):
    python, written = python_with_trl(), []
    for layout in ("both", "prompt-completion"):
        text = lab.run("export", "sft", "--run", "1", "--layout", layout)
        (tmp_path / f"{layout}.jsonl").write_text(text)
        written.append(str(len(lines(text))))
    assert "[99]" in text
    env = os.environ | {"HF_DATASETS_CACHE": str(tmp_path / "cache"), "PYTHONPATH": ""}
    assert run(python, "-c", TRAINER, cwd=tmp_path, env=env).split() == written


@pytest.mark.packaging
def test_the_real_datasets_and_pyarrow_read_each_export(played, lab, db, tmp_path):
    lab.run("export", "dataset", "--run", "1", "--output", tmp_path / "set")
    lab.run("export", "sft", "--run", "1", "--moves", "any", "--output", tmp_path / "sft.jsonl")
    lab.query("DELETE FROM matches_move WHERE number > 1")
    lab.run("export", "dataset", "--run", "1", "--output", tmp_path / "other/set")
    without_turns(lab, tmp_path / "empty/set")
    cup = Cup(phases=[LADDER])
    entries = cup.entries("a1 b1")
    for folder in ("early/cup", "late/cup"):
        cup.beat(*entries)
        with zipfile.ZipFile(io.BytesIO(b"".join(dataset.as_zip(cup.stored)))) as files:
            files.extractall(tmp_path / folder)
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "cache"), "PYTHONPATH": ""}
    python = installed(tmp_path / "env", "datasets") / "python"
    counts = run(python, "-c", READERS, cwd=tmp_path, env=os.environ | offline).split()
    assert counts == [*[str(len(lab.turns()))] * 3, "2", "4", "2", "4"]


def test_chess_is_exported_as_pgn(lab):
    bots = [{"name": name, "bot": "random"} for name in ("one", 'the "other"')]
    lab.run("rank", lab.profile(*bots, games=["Chess", "Nim"], rounds=1, turns=3), "--json")
    text = io.StringIO(lab.run("export", "pgn", "--run", "1"))
    games = list(iter(lambda: chess.pgn.read_game(text), None))
    assert [game.errors for game in games] == [[], []]
    assert all(list(game.mainline_moves()) for game in games)
    assert games[0].headers["White"] == games[1].headers["Black"]
