"""`arena-games` installed by itself, and each adapter against the real package."""

import os
import re
import shutil
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest

from tests.harness.endpoint import completion, stream
from tests.harness.site import ROOT
from tests.operations.test_packaging import installed, run

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(600)]

PETTINGZOO = """
from pettingzoo.test import api_test, seed_test
from arena_games.adapters.pettingzoo import env
for game in ("TicTacToe-v0", "Poker-v0", "SecretMafia-v0", "Wordle-v0", "DontSayIt-v0"):
    api_test(env(game))
api_test(env("Nim-v0", opponent="reference", seat=1))
seed_test(lambda: env("KuhnPoker-v0"))
match, totals = env("TicTacToe-v0"), {}
match.reset(seed=0)
for agent in match.agent_iter():
    _, totals[agent], over, _, info = match.last()
    match.step(None if over else info["legal_moves"][0])
print(totals)
"""
INSPECT = """
import inspect_ai
from arena_games.adapters.inspect import arena
task = arena("Nim", opponent="reference", matches=4)
(log,) = inspect_ai.eval(task, "openai-api/local/m", display="none")
assert log.status == "success", log.error
print([each.scores["reward"].value for each in log.samples])
"""


def first_valid(request):
    prompt = request["messages"][-1]["content"]
    move = re.search(r"Valid moves: (\[.*?\])", prompt)[1]
    if request.get("stream"):
        choice = {"index": 0, "delta": {"role": "assistant", "content": move}}
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
        return stream(chunk | {"choices": [choice | {"finish_reason": "stop"}]}, "[DONE]")
    status, body = completion(move, role="assistant")
    head = '{"id": "1", "object": "chat.completion", "created": 1, "model": "m", '
    return status, head + body[1:].replace('{"message"', '{"index": 0, "message"')


def clean(**more):
    """Nothing of the checkout's, and uv at hand, so that verifiers does not fetch it."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {"PYTHONPATH": "", "PATH": path} | more


def test_it_installs_with_no_server_and_takes_a_plug_in(tmp_path):
    example = shutil.copytree(ROOT / "games/examples/race", tmp_path / "race")
    folder = installed(tmp_path / "env", ROOT / "games", example)
    packages = {path.name.lower() for path in folder.parent.glob("lib/*/site-packages/*")}
    assert "arena_games" in packages and not packages & {"django", "celery", "redis", "games.py"}
    options = {"env": clean(), "cwd": tmp_path}
    assert run(folder / "arena-games", "check", **options).count(" passes ") == 2
    run(folder / "arena-games", "check", "Wordle-v0", "Poker-v0", **options)
    first_example = re.search(r"```python\n(.*?)```", (ROOT / "games/README.md").read_text(), re.S)
    assert "{0: " in run(folder / "python", "-c", first_example[1], **options)


def test_it_asks_for_the_versions_that_the_server_does():
    ours, servers = (
        set(tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"])
        for folder in (ROOT / "games", ROOT)
    )
    assert ours <= servers


@pytest.fixture
def with_extra(tmp_path, endpoint):
    """Gives a function that runs Python in an environment that has the extra."""
    endpoint.answer = first_valid
    keys = {"LOCAL_BASE_URL": endpoint.url, "LOCAL_API_KEY": "none", "MODEL_API_KEY": "none"}

    def install(extra):
        python = installed(tmp_path / "env", f"{ROOT / 'games'}[{extra}]") / "python"
        return partial(run, python, env=clean(**keys), cwd=tmp_path)

    return install


def test_pettingzoo_passes_its_own_tests(with_extra):
    shown = with_extra("pettingzoo")("-c", PETTINGZOO)
    assert shown.count("Passed API test") == 6
    assert shown.endswith("{'player_0': 1.0, 'player_1': -1.0}\n")


def test_inspect_scores_a_model(with_extra, endpoint):
    assert with_extra("inspect")("-c", INSPECT).strip() == "[-1.0, -1.0, -1.0, -1.0]"
    assert {len(request["messages"]) for request in endpoint.requests} == {2}


def test_verifiers_rolls_a_model_out(with_extra, endpoint):
    shown = with_extra("verifiers")(ROOT / "games/examples/with_verifiers.py", endpoint.url, "m")
    assert len(re.findall(r"reward -?[01]\.0 \{'invalid_moves': 0(?:\.0)?\}\n", shown)) == 2, shown
    roles = [message["role"] for message in endpoint.requests[-1]["messages"]]
    assert roles[:4] == ["system", "user", "assistant", "user"]
