"""Both distributions, installed outside the checkout in new environments."""

import os
import re
import shutil
import zipfile
from contextlib import closing

import pytest

from tests.harness.clients import Model
from tests.harness.installing import installed, run, uv
from tests.harness.policies import first_listed
from tests.harness.site import ROOT, Site

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(600)]

CLIENT_PROGRAM = """
import importlib.util, re, sys
import agents, arena_play

assert agents.Runner and not importlib.util.find_spec("django")
(result,) = arena_play.play(
    lambda prompt: re.findall(r"Valid moves: (\\[\\d\\])", prompt)[-1],
    "TicTacToe-v0", 1, model_name=sys.argv[1], model_token=sys.argv[2], server=sys.argv[3],
)
print(result.outcome)
"""


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it would be committed now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        run("git", *step, cwd=folder)
    return folder


def wheels(repository, folder):
    """The server's is built from only those files that its image is given."""
    image = folder / "image"
    image.mkdir()
    listed = (repository / "deploy/Dockerfile.dockerignore").read_text()
    for name in re.findall(r"^!(.+)", listed, re.MULTILINE):
        copy = shutil.copytree if (repository / name).is_dir() else shutil.copy
        copy(repository / name, image / name)
    for project in (image, repository / "client"):
        uv("build", "--out-dir", folder, project)
    client, server = sorted(folder.glob("*.whl"))
    assert all(name.startswith("arena_play") for name in zipfile.ZipFile(client).namelist())
    return server, client


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_server_and_the_client_install_and_play(repository, tmp_path, source):
    url = f"git+{repository.as_uri()}"
    server, client = (
        wheels(repository, tmp_path) if source == "wheel" else (url, f"{url}#subdirectory=client")
    )
    server = installed(tmp_path / "server", server, "-c", repository / "requirements.lock")
    client = installed(tmp_path / "client", client, "openai-agents==0.28.0")
    (tmp_path / "data").mkdir()
    settings = {"program": [server / "arena"], "PYTHONPATH": "", "ARENA_BOT_WAIT_SECONDS": 0}

    with closing(Site(tmp_path / "data", **settings)) as site:
        for path in ("/", "/leaderboard/", "/accounts/login/", "/admin/login/", "/api/v1/docs"):
            page = site.get(path)
            assets = re.findall(r'"(/static/[^"]+)"', page.text)
            assert page.ok and assets and all(site.get(asset).ok for asset in assets), path
        model = Model(site).queue("TicTacToe-v0").wait_for_match().sit()
        assert model.play_out(first_listed)["command"] == "game_over"
        assert site.get(f"/matches/{model.match_id}/").ok

        program = (client / "python", "-c", CLIENT_PROGRAM, model.name, model.token, site.url)
        env = os.environ | {"PYTHONPATH": "", "XDG_CONFIG_HOME": str(tmp_path)}
        assert run(*program, env=env, cwd=tmp_path / "data").strip() in ("win", "draw", "loss")
        assert "Traceback" not in site.logs()
