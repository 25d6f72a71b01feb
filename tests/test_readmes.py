"""Every code block of the READMEs runs as it is shown, but for the addresses of servers.

Each table below names blocks by a piece of their text, with a pattern for what they print.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

import arena_games
from tests.harness import installing
from tests.harness.endpoint import in_full, thoughtful
from tests.harness.installing import activated, serving
from tests.harness.mcp_host import hosting
from tests.harness.site import ROOT

PAGES = ("README.md", "client/README.md", "games/README.md")
PYTHON_ONLY = ("docs/training.md",)

FIRST_EXAMPLE = 'make("KuhnPoker-v0", opponent="reference")'
LIBRARY = {
    FIRST_EXAMPLE: r"\{0: -?[01]",
    "arena_games.Reply(": "'invalid': None",
    "report = arena_games.evaluate(": "'value'.*'value'",
    "describe_options()": r"\{'piles': \[1, 2\]\}.*num_mines",
    "arena_games.RoleBaselines(": r"Nim-v0 Player \d -?\d",
    "for piles in": r"\[5, 7, 9, 11\] [01]\.\d",
    "arena_games.preference_pairs(": "'assistant'.*'assistant'",
}
ON_A_SITE = {
    "ta.make_online(": "Tic Tac Toe",
    "arena_play.play(": r"\[('(win|draw|loss)',? ?){10}\]",
    "arena_play.make_online(": "Chess|Negotiation",
    "arena_play.compete(": r"Match \d+, TicTacToe-v0: (win|draw|loss)",
    "./arena add-model": "my-model.*Valid moves",
}
INSTALLING_THE_LIBRARY = {
    "pip install ./games": "",
    "pip install -e path/to/race": r"( passes (\d+) of \2 checks.*){2}",
    "arena-games options": "Nim-v0: piles.*Race-v0: goal.*num_mines=10",
}
INSTALLING_THE_CLIENT, INSTALLING_MCP = "pip install ./client", 'pip install "./client[mcp]"'
MCP_SETTINGS = '"mcpServers"'
WITH_AN_EXTRA = {
    "adapters.gymnasium": ("gymnasium", r"^-?1.0 \w"),
    "adapters.pettingzoo": ("pettingzoo", r"(player_\d -?\d.*){4}"),
    "adapters.inspect": ("inspect", "success -1.0"),
    "with_verifiers.py": (
        "verifiers",
        rf"(seed {arena_games.training_seed(0)}, seat \d reward -?[01]\.0 "
        r"\{'invalid_moves': 0(\.0)?\}\n.*){2}",
    ),
}
OPENENV_SERVER, OPENENV_CLIENT = "arena-games serve", "GenericEnvClient"
NOT_RUN = {
    "./arena test": "This is the suite itself. `.ci/run` begins with it, and tests run `serve`.",
    "adapters.trl": "It needs PyTorch, so `tests/games/test_trl.py` runs it when asked to.",
}

CUP = """
name: Winter Cup
slug: winter-cup
fillers: [House Random Bot]
tracks: [{name: boards, games: [TicTacToe-v0], min_matches: 1}]
phases: [{name: qualifying, format: ladder}]
"""
TYPED = "".join(f"[{cell}]\n" for cell in range(9)) * 9
"""What a person types, for the blocks that ask one to play."""


class Block(NamedTuple):
    place: str
    language: str
    text: str


@cache
def blocks():
    return [
        Block(f"{page}:{token.map[0] + 1}", token.info, token.content)
        for page in (*PAGES, *PYTHON_ONLY)
        for token in MarkdownIt().parse((ROOT / page).read_text())
        if token.type in ("fence", "code_block") and (page in PAGES or token.info == "python")
    ]


def block_with(piece):
    found = [block for block in blocks() if piece in block.text]
    assert len(found) == 1, f"{piece!r} must be in one block, and is in {[b.place for b in found]}."
    return found[0]


class Reader:
    """Runs blocks in a folder that looks like a checkout."""

    def __init__(self, folder, endpoint):
        self.folder, self.python = folder, sys.executable
        path = os.pathsep.join(str(ROOT / name) for name in ("", "games", "client"))
        self.env = os.environ | {"PYTHONPATH": path}
        self.addresses = {"http://127.0.0.1:11434/v1": endpoint.url}
        endpoint.answer = lambda request: in_full(*thoughtful(request))
        for name in ("games", "client"):
            (folder / name).symlink_to(ROOT / name)
        (folder / "arena").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m arena_site "$@"\n')
        (folder / "arena").chmod(0o755)

    def activate(self, programs):
        self.python, self.env = programs / "python", activated(programs)

    def visit(self, site):
        self.addresses |= {"http://127.0.0.1:8000": site.url, "ws://127.0.0.1:8000": site.ws_url}
        self.env |= {"ARENA_URL": site.url, "XDG_CONFIG_HOME": str(self.folder)}

    def text(self, piece):
        text = block_with(piece).text
        for shown, ours in self.addresses.items():
            text = text.replace(shown, ours)
        return text

    def run(self, piece, prints=""):
        text = self.text(piece)
        command = {
            "python": [self.python, "-P", "-c", text],
            "sh": ["bash", "-ec", f'pip() {{ uv pip "$@"; }}\n{text}'],
        }[block_with(piece).language]
        shown = installing.run(*command, env=self.env, cwd=self.folder, input=TYPED)
        assert re.search(prints, shown, re.DOTALL), shown

    def complaint_of(self, *command):
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        assert done.returncode and "Traceback" not in done.stderr, done.stderr
        return done.stderr


@pytest.fixture
def reader(tmp_path, endpoint):
    return Reader(tmp_path, endpoint)


def test_every_block_is_run_or_has_a_reason_not_to_be():
    named = [*LIBRARY, *ON_A_SITE, *INSTALLING_THE_LIBRARY, *WITH_AN_EXTRA, *NOT_RUN]
    named += [INSTALLING_THE_CLIENT, INSTALLING_MCP, MCP_SETTINGS, OPENENV_SERVER, OPENENV_CLIENT]
    left = {*blocks()} - {*map(block_with, named)}
    assert not left, f"Add these to a table in this file: {sorted(block.place for block in left)}"


@pytest.mark.parametrize("piece", LIBRARY)
def test_the_librarys_blocks(reader, piece):
    reader.run(piece, LIBRARY[piece])


@pytest.mark.timeout(600)
def test_the_blocks_that_need_a_site(reader, new_site):
    site = new_site(ARENA_BOT_WAIT_SECONDS=0)
    (site.folder / "cup.yaml").write_text(CUP)
    site.run("competition", "create", site.folder / "cup.yaml")
    added = site.run("competition", "add-team", "winter-cup", "Owls").stdout
    reader.env = site.env | reader.env | {"TEAM_KEY": re.search(r"team-\w{40}", added)[0]}
    reader.visit(site)
    for piece, prints in ON_A_SITE.items():
        reader.run(piece, prints)
    assert site.standings("TicTacToe-v0")["my-agent"]["games"] == 1


@pytest.mark.packaging
@pytest.mark.timeout(600)
def test_the_blocks_that_install_the_library_and_the_client(reader, shared_site):
    programs = installing.new_environment(reader.folder / "env")
    reader.activate(programs)
    shutil.copytree(ROOT / "games/examples/race", reader.folder / "path/to/race")
    for piece, prints in INSTALLING_THE_LIBRARY.items():
        reader.run(piece, prints)
    packages = {path.name.lower() for path in programs.parent.glob("lib/*/site-packages/*")}
    assert "arena_games" in packages
    assert not packages & {"django", "celery", "redis", "gymnasium", "openenv"}
    reader.run(FIRST_EXAMPLE, LIBRARY[FIRST_EXAMPLE])
    installing.run("arena-games", "check", "Wordle-v0", "Poker-v0", env=reader.env, cwd=programs)
    assert "./games[openenv]" in reader.complaint_of("arena-games", "serve", "Nim")

    reader.run(INSTALLING_THE_CLIENT)
    assert INSTALLING_MCP in reader.complaint_of("arena-play", "mcp")
    reader.run(INSTALLING_MCP)
    reader.visit(shared_site(ARENA_BOT_WAIT_SECONDS=0))
    (server,) = json.loads(reader.text(MCP_SETTINGS))["mcpServers"].values()
    env = {name: reader.env[name] for name in ("PATH", "XDG_CONFIG_HOME")}
    with hosting(reader.folder / "log", env=env, **server) as host:
        host.call("find_match", games=["Nim"])
        assert "Nim" in host.wait_for("your_turn")["game_text"]


@pytest.mark.packaging
@pytest.mark.timeout(600)
@pytest.mark.parametrize("piece", WITH_AN_EXTRA)
def test_the_blocks_that_need_an_extra(reader, piece):
    extra, prints = WITH_AN_EXTRA[piece]
    reader.activate(installing.with_extra(extra))
    reader.run(piece, prints)


@pytest.mark.packaging
@pytest.mark.timeout(600)
def test_openenvs_blocks(reader):
    reader.activate(installing.with_extra("openenv"))
    command = shlex.split(reader.text(OPENENV_SERVER).replace("--port 8001", "--port 0"))
    with serving(command, env=reader.env, cwd=reader.folder) as url:
        reader.addresses["http://127.0.0.1:8001"] = url
        reader.run(OPENENV_CLIENT, r"^-?1.0 \w")
