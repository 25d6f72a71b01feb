"""A Python agent's process, without a run round it."""

import os
import subprocess
import sys
import textwrap
from contextlib import closing

import pytest

from agents.programs import processes
from agents.programs.processes import AgentFailedError, AgentPool, AgentProcess

TURN = {"prompt": "Move.", "messages": [], "invalid": None, "seat": 0, "number": 1}


@pytest.fixture
def agent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = []

    def write(source, name="mine:play", python=None, **params):
        (tmp_path / f"{name.partition(':')[0]}.py").write_text(textwrap.dedent(source))
        made.append(AgentProcess(name, python, params))
        return made[-1]

    yield write
    for process in made:
        process.close()


def test_another_interpreter_has_its_own_packages_even_one_called_agents(
    agent, tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "theirs"], check=True)
    (packages,) = (tmp_path / "theirs").glob("lib/*/site-packages")
    (packages / "agents.py").write_text("WHOSE = 'theirs'")
    source = """
        import agents, importlib.util
        async def play(prompt, suffix):
            ours = [importlib.util.find_spec(name) for name in ("django", "processes", "child")]
            return f"{agents.WHOSE} {ours} {prompt}{suffix}"
    """
    process = agent(source, python="theirs/bin/python", suffix="!")

    assert process.act(TURN, 20) == "theirs [None, None, None] Move.!"


@pytest.mark.parametrize(
    ("body", "said", "timed_out"),
    [
        ("raise KeyError(os.environ['MY_API_KEY'])", "KeyError: '[key]'", False),
        ("sys.exit(3)", "SystemExit: 3", False),
        ("os._exit(3)", "ended with the status 3", False),
        ("os.abort()", "line 6 in play", False),
        ("return None", "A reply must be a str, not NoneType", False),
        ("prompt.report_cost(-1)", "A cost must be a number of USD from 0 up", False),
        ("input()", "EOFError", False),
        ("while True: pass", "line 6 in play", True),
    ],
)
def test_a_failure_names_its_cause_and_the_next_match_is_played(
    agent, monkeypatch, body, said, timed_out
):
    monkeypatch.setenv("MY_API_KEY", "sk-not-for-reports")
    process = agent(f"""
        import os, sys
        def play(prompt):
            prompt.report_cost(0.25)
            if prompt == "Fine.": return "a\\0b \\ud83d"
            {body}
    """)
    with pytest.raises(AgentFailedError) as failure:
        process.act(TURN, 0.5 if timed_out else 20)

    assert said in str(failure.value)
    assert "in act" not in str(failure.value)  # Our own frames are left out.
    assert (failure.value.timed_out, process.take_cost()) == (timed_out, 0.25)
    assert process.act(TURN | {"prompt": "Fine."}, 20) == "ab ?"


@pytest.mark.parametrize(
    ("source", "python", "said"),
    [
        ("import no_such_package", None, "No module named 'no_such_package'"),
        ("other = 1", None, "has no attribute 'play'"),
        ("class play: pass", None, "a class with a method act"),
        ("def play(:", None, "SyntaxError"),
        ("", "no/such/python", "Cannot run no/such/python"),
    ],
)
def test_one_that_cannot_be_loaded_says_why(agent, source, python, said):
    with pytest.raises(AgentFailedError, match=said):
        agent(source, python=python).start()


def test_a_process_is_used_again_but_an_instance_is_not(agent):
    agent("""
        import os
        class Counter:
            turns = 0
            def act(self, turn):
                self.turns += 1
                return f"{os.getpid()} {self.turns}"
    """)
    replies = []
    with closing(AgentPool("mine:Counter", None, {})) as pool:
        for deal, turns in enumerate([2, 1, 1]):
            with pool.lend(deal, place=deal % 2) as process:
                replies += [process.act(TURN, 20).split() for _ in range(turns)]

    ((pid,), turns) = {int(pid) for pid, _ in replies}, [turns for _, turns in replies]
    assert turns == ["1", "2", "1", "1"]
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.parametrize(
    ("source", "reserves"),
    [
        ("def play(prompt): prompt.reserve(1)", True),
        ("def pay(p): p.reserve(1)\ndef play(prompt): return [pay(prompt) for _ in 'ab']", True),
        ("import paying\ndef play(prompt): paying.Wallet().pay(prompt)", True),
        ("from paying import Wallet\nclass play(Wallet):\n def act(self, turn): pass", True),
        ("import functools, paying\nplay = functools.partial(paying.Wallet().pay)", True),
        ("import paying\ndef other(p): p.reserve(1)\ndef play(prompt): pass  # reserve", False),
    ],
)
def test_whether_an_agent_reserves_is_known_before_it_runs(agent, tmp_path, source, reserves):
    (tmp_path / "paying.py").write_text("class Wallet:\n def pay(self, turn): turn.reserve(1)")
    process = agent(source)
    process.start()

    assert process.reserves == reserves


def test_a_pool_keeps_few_idle_processes_however_often_one_deal_is_played(agent, monkeypatch):
    monkeypatch.setattr(processes, "MOST_IDLE", 1)
    agent("import os\ndef play(prompt): return str(os.getpid())")
    with closing(AgentPool("mine:play", None, {})) as pool:
        pids = []
        for place in range(2):
            with pool.lend("one deal", place) as process:
                pids.append(int(process.act(TURN, 20)))

        os.kill(pids[1], 0)
        with pytest.raises(ProcessLookupError):
            os.kill(pids[0], 0)
