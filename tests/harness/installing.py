"""New environments, with packages from the index."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.harness.blanks import made_once
from tests.harness.site import ROOT

SHARING = [("gymnasium", "inspect", "openenv", "pettingzoo"), ("verifiers",)]
"""The extras of `arena-games` that are installed together."""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def uv(*arguments):
    run(sys.executable, "-m", "uv", *arguments)


def new_environment(folder):
    uv("venv", "--clear", "--python", sys.executable, folder)
    return folder / "bin"


def installed(folder, *requirements):
    programs = new_environment(folder)
    uv("pip", "install", "--python", folder, *requirements)
    return programs


def with_extra(extra):
    """Return the programs of an environment that has this extra. All tests share it."""
    (extras,) = (group for group in SHARING if extra in group)
    wanted = f"{ROOT / 'games'}[{','.join(extras)}]"
    return made_once(extras[0], lambda folder: installed(folder / "env", wanted)) / "env" / "bin"


def python_with_trl():
    """Return the interpreter that the user names, since PyTorch is too large to install here."""
    if not (python := os.environ.get("ARENA_TEST_TRL_PYTHON")):
        pytest.skip("Set ARENA_TEST_TRL_PYTHON to a Python that has ./games[trl].")
    return python


def activated(programs):
    """Return variables with nothing of the checkout's. verifiers would fetch uv without ours."""
    path = os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {"PYTHONPATH": "", "PATH": path, "VIRTUAL_ENV": str(programs.parent)}


@contextmanager
def serving(command, **options):
    """Start a server, and give the address that ends the first line that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()
