"""A few steps of each trainer in the real TRL, on a tiny model."""

import os
import re
from pathlib import Path

import pytest

from tests.harness.installing import python_with_trl, run
from tests.harness.site import ROOT

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(900)]

ENV = os.environ | {"PYTHONPATH": str(ROOT / "games")}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """Gives what the checks print, and the folder of the model that they trained."""
    folder, script = tmp_path_factory.mktemp("trl"), Path(__file__).with_name("trl_checks.py")
    printed = run(python_with_trl(), "-P", script, "tiny", cwd=folder, env=ENV)
    return printed, folder / "tiny"


def test_only_the_models_own_tokens_carry_loss_and_each_follows_the_sites_prompt(checked):
    assert checked[0].endswith("Checked.\n")


def test_the_documented_trainers_run(checked, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.S)
    (block,) = (each for each in blocks if "adapters.trl" in each)
    block = block.replace("HuggingFaceTB/SmolLM2-135M-Instruct", str(checked[1]))
    printed = run(python_with_trl(), "-c", block, cwd=tmp_path, env=ENV)
    assert "play/legal_replies" in printed and "'low'" in printed.splitlines()[-1]


def test_the_example_trains_and_ends_with_the_sites_comparison(checked, tmp_path):
    small = ("--model", checked[1], "--demonstrations", "16", "--steps", "2", "--positions", "6")
    example = ROOT / "games/examples/with_trl/train.py"
    printed = run(python_with_trl(), example, "out", *small, cwd=tmp_path, env=ENV)
    assert len(re.findall(r"(?m)^(random move|base|SFT|GRPO) +\d+% \(", printed)) == 8
    last = printed.rpartition("arena compare")[2]
    assert "players:GRPO" in last and "players:base" in last and "share 6 deals" in last
    assert (tmp_path / "out/grpo/model.safetensors").exists()
