"""Each adapter against the real package. `tests/test_readmes.py` installs the library alone."""

import json
import re
import tomllib
from functools import partial

import pytest

import arena_games
from tests.harness import installing
from tests.harness.awkward_replies import AWKWARD, as_the_site_plays
from tests.harness.endpoint import completion, in_full
from tests.harness.installing import activated, run, serving
from tests.harness.site import ROOT

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(600)]

PETTINGZOO = """
from pettingzoo.test import api_test, seed_test
from arena_games.adapters.pettingzoo import env
for game in ("TicTacToe-v0", "Poker-v0", "SecretMafia-v0", "Wordle-v0", "DontSayIt-v0"):
    api_test(env(game))
api_test(env("Nim-v0", opponent="reference", seat=1, piles=[2, 3]))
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
GYMNASIUM = """
import warnings, gymnasium
from gymnasium.utils.env_checker import check_env
from arena_games import Reply, seeds
from arena_games.adapters.gymnasium import env
name = "arena_games.adapters.gymnasium:Arena-v0"
with warnings.catch_warnings():
    warnings.filterwarnings("error", module="gymnasium")
    for game in ("TicTacToe", "Poker", "SecretMafia", "Wordle", "DontSayIt"):
        check_env(gymnasium.make(name, game=game).unwrapped)
poker = env("KuhnPoker", prompt="chat", rewards={"invalid": 0.5})
assert poker.reset()[1]["seed"] in seeds.TRAINING and poker.reset(seed=7)[1]["seed"] == 7
assert poker.reset()[1]["seed"] in seeds.TRAINING
assert poker.reset(options={"seat": 1})[1]["seat"] == 1
prompt, *rest, info = poker.step(Reply("[check]", cut_off=True))
assert (rest, info["invalid"], len(prompt.messages)) == ([-0.5, False, False], "cut_off", 4)
assert poker.step("Hm.")[1:4] == (-1.5, True, False)
for mode, more in (("sync", {}), ("async", {"shared_memory": False})):
    many = gymnasium.make_vec(name, 2, mode, more, game="Nim", piles=[1, 2])
    (_, info), ended = many.reset(seed=0), 0
    for _ in range(20):
        prompts, _, over, _, info = many.step([[*each, ""][0] for each in info["legal_moves"]])
        ended += over.sum()
    assert ended >= 2 and all(each.messages for each in prompts)
    many.close()
print("Checked.")
"""
OPENENV = """
import sys, requests, arena_games
from openenv.core import GenericEnvClient
def refusal(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except RuntimeError as error:
        return str(error)
url = sys.argv[1]
with GenericEnvClient(base_url=url).sync() as one, GenericEnvClient(base_url=url).sync() as two:
    assert "Call reset first" in refusal(one.step, {"reply": "[check]"})
    assert "not 'sead'" in refusal(one.reset, sead=1) and "whole" in refusal(one.reset, seed=1.5)
    local = arena_games.make("KuhnPoker", opponent="random", prompt="chat")
    local.reset(seed=3, seat=1)
    result = one.reset(seed=3, seat=1)
    two.reset()
    assert two.state()["seed"] >= 2**62 and one.state()["seed"] == 3
    cut = two.step({"reply": "[check]", "cut_off": True})
    assert (cut.reward, cut.done, cut.observation["invalid"]) == (-0.5, False, "cut_off")
    while not result.done:
        assert result.observation["messages"] == local.get_messages()
        local.step(reply := result.observation["legal_moves"][0])
        result = one.step({"reply": reply})
    assert result.reward == local.close()[0][1]
    assert "Call reset" in refusal(one.step, {"reply": "[check]"})
alone = requests.post(url + "/step", json={"action": {"reply": "[check]"}})
assert alone.status_code == 422 and "/ws" in alone.text
print("Checked.")
"""
INSPECT = """
import sys, inspect_ai
from arena_games.adapters.inspect import arena
task = arena("Nim", opponent="reference", matches=4, options={"piles": [3, 4, 5, 9]})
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
    small = {"id": "arena-verifiers", "game": "Nim", "options": {"piles": [9]}}
    (task,) = vf.load_environment(vf.resolve_env_config({"taskset": small})).taskset.take(1)
    assert "pile 0: 9" in task.data.prompt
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
        return in_full(*AWKWARD[request["model"]])
    move = re.search(r"Valid moves: (\[.*?\])", request["messages"][-1]["content"])[1]
    return in_full(*completion(move))


def assert_the_second_prompts_are_the_sites(endpoint, models):
    for model in models:
        env = arena_games.make("TicTacToe-v0", opponent="random", prompt="chat")
        env.reset(seed=0)
        env.step(as_the_site_plays(*AWKWARD[model]))
        sent = [request["messages"] for request in endpoint.requests if request["model"] == model]
        assert sent[1] == env.get_messages(), model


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
        programs = installing.with_extra(extra)
        return partial(run, programs / "python", env=activated(programs) | keys, cwd=tmp_path)

    return install


def test_gymnasium_passes_its_own_checker_and_rewards_as_a_batch_does(with_extra):
    assert with_extra("gymnasium")("-c", GYMNASIUM) == "Checked.\n"


def test_openenv_passes_its_own_validator_and_serves_its_own_client(tmp_path):
    programs = installing.with_extra("openenv")
    options = {"env": activated(programs), "cwd": tmp_path}
    command = [programs / "arena-games", "serve", "KuhnPoker", "--port", "0", "--sessions", "2"]
    command += ["--rewards", '{"invalid": 0.5}', "--options", '{"prompt": "chat"}']
    with serving(command, **options) as url:
        assert url.startswith("http://127.0.0.1:")
        report = json.loads(
            run(programs / "openenv", "validate", "--url", url, "--json", **options)
        )
        assert report["passed"] and report["criteria"]
        assert run(programs / "python", "-c", OPENENV, url, **options) == "Checked.\n"


def test_pettingzoo_passes_its_own_tests(with_extra):
    shown = with_extra("pettingzoo")("-c", PETTINGZOO)
    assert shown.count("Passed API test") == 6
    assert shown.endswith("{'player_0': 1.0, 'player_1': -1.0}\n")


def test_inspect_scores_a_model_and_treats_its_replies_as_the_site_does(with_extra, endpoint):
    shown = with_extra("inspect")("-c", INSPECT, *AWKWARD)
    assert shown.strip() == "[-1.0, -1.0, -1.0, -1.0]"
    assert {len(each["messages"]) for each in endpoint.requests if each["model"] == "m"} == {2}
    assert "pile 3: 9" in str(endpoint.requests)
    assert_the_second_prompts_are_the_sites(endpoint, AWKWARD)


def test_verifiers_rolls_a_model_out_and_treats_its_replies_as_the_site_does(with_extra, endpoint):
    shown = with_extra("verifiers")("-c", VERIFIERS, endpoint.url, *AWKWARD)
    assert_the_second_prompts_are_the_sites(endpoint, AWKWARD.keys() - {"too-long"})
    assert "too-long -1.0 2\n" in shown
