"""`arena-games` installed by itself, and each adapter against the real package."""

import json
import os
import re
import shutil
import sys
import tomllib
from functools import partial
from pathlib import Path

import pytest

import arena_games
from tests.harness.awkward_replies import AWKWARD, as_the_site_plays
from tests.harness.endpoint import completion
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
from arena_games import Reply
chat = env("TicTacToe-v0", prompt="chat", opponent="random")
chat.reset(seed=0)
chat.step(Reply("<think>Hmm.</think>[4]", cut_off=True))
prompt, *_, info = chat.last()
assert (info["invalid"], prompt.messages[2]["content"]) == ("cut_off", "[4]")
print(totals)
"""
INSPECT = """
import sys, inspect_ai
from arena_games.adapters.inspect import arena
task = arena("Nim", opponent="reference", matches=4)
(log,) = inspect_ai.eval(task, "openai-api/local/m", display="none")
assert log.status == "success", log.error
print([each.scores["reward"].value for each in log.samples])
task = arena("TicTacToe", matches=1, prompt="chat")
for model in sys.argv[1:]:
    (log,) = inspect_ai.eval(task, f"openai-api/local/{model}", display="none")
    assert log.status == "success", log.error
"""


VERIFIERS = """
import asyncio, sys
import verifiers.v1 as vf
async def main(url, *models):
    taskset = {"id": "arena-verifiers", "split": "eval"}
    env = vf.load_environment(vf.resolve_env_config({"taskset": taskset}))
    client = vf.EvalClientConfig(base_url=url, api_key_var="MODEL_API_KEY")
    (task,) = env.taskset.take(1)
    async with env.serving():
        for model in models:
            (trace,) = (await env.run_episode(task, vf.ModelContext(model, client))).traces
            print(model, trace.reward, int(trace.metrics["invalid_moves"]), *trace.errors)
asyncio.run(main(*sys.argv[1:]))
"""


def first_valid(request):
    """Answer with a listed move, except that a model named for an awkward reply opens with it."""
    if request["model"] in AWKWARD and len(request["messages"]) == 2:
        status, body = AWKWARD[request["model"]]
    else:
        move = re.search(r"Valid moves: (\[.*?\])", request["messages"][-1]["content"])[1]
        status, body = completion(move)
    answer = json.loads(body)
    for choice in answer.get("choices", ()):
        choice["index"], choice["message"]["role"] = 0, "assistant"
        answer |= {"id": "1", "object": "chat.completion", "created": 1, "model": "m"}
        answer["usage"] = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}
    return status, json.dumps(answer)


def assert_the_second_prompts_are_the_sites(endpoint, models):
    for model in models:
        env = arena_games.make("TicTacToe-v0", opponent="random", prompt="chat")
        env.reset(seed=0)
        env.step(as_the_site_plays(*AWKWARD[model]))
        sent = [request["messages"] for request in endpoint.requests if request["model"] == model]
        assert sent[1] == env.get_messages(), model


def clean(**more):
    """Nothing of the checkout's, and uv at hand, so that verifiers does not fetch it."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {"PYTHONPATH": "", "PATH": path} | more


def test_it_installs_with_no_server_and_takes_a_plug_in(tmp_path):
    example = shutil.copytree(ROOT / "games/examples/race", tmp_path / "race")
    folder = installed(tmp_path / "env", ROOT / "games", example)
    packages = {path.name.lower() for path in folder.parent.glob("lib/*/site-packages/*")}
    assert "arena_games" in packages and not packages & {"django", "celery", "redis"}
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


def test_inspect_scores_a_model_and_treats_its_replies_as_the_site_does(with_extra, endpoint):
    shown = with_extra("inspect")("-c", INSPECT, *AWKWARD)
    assert shown.strip() == "[-1.0, -1.0, -1.0, -1.0]"
    assert {len(each["messages"]) for each in endpoint.requests if each["model"] == "m"} == {2}
    assert_the_second_prompts_are_the_sites(endpoint, AWKWARD)


def test_verifiers_rolls_a_model_out_and_treats_its_replies_as_the_site_does(with_extra, endpoint):
    python = with_extra("verifiers")
    shown = python(ROOT / "games/examples/with_verifiers.py", endpoint.url, "m")
    assert len(re.findall(r"reward -?[01]\.0 \{'invalid_moves': 0(?:\.0)?\}\n", shown)) == 2, shown
    assert f"seed {arena_games.training_seed(0)}, seat 1" in shown

    shown = python("-c", VERIFIERS, endpoint.url, *AWKWARD)
    assert_the_second_prompts_are_the_sites(endpoint, AWKWARD.keys() - {"too-long"})
    assert "too-long -1.0 2\n" in shown
