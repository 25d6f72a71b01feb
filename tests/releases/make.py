"""Keep what this version stores, for later ones to open: `python -m tests.releases.make NAME`."""

import gzip
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import requests

from tests.harness.clients import Model, on_turn, seated, together
from tests.harness.endpoint import Endpoint
from tests.harness.policies import first_listed
from tests.harness.researcher import Researcher
from tests.harness.site import ARENA, Site

SECRET_KEY = "only for the stored releases"
ENDPOINT_KEY = "stand-in-key"
NAMES = ("first", "second")
"""Remote models. The token of each is its name."""
CUP = """
name: Winter Cup
slug: cup
tracks:
  - {name: boards, games: [TicTacToe-v0], min_matches: 2}
phases:
  - {name: qualifying, format: ladder}
"""


def play(site, endpoint):
    """A match of each ending, with each kind of player, and last one that is left live."""
    for name in NAMES:
        form = {"model_name": name, "model_token": name, "email": "lab@example.org"}
        requests.post(f"{site.url}/register_model", json=form).raise_for_status()
    models = [Model(site, name, name) for name in NAMES]

    def sit_down(game, seats):
        for model in seats:
            model.queue(game)
        return [model.wait_for_match().sit() for model in seats]

    for game, choose in {
        "TicTacToe-v0": first_listed,
        "PigDice-v0-short": lambda history: f"Ünïcode [{'roll' if len(history) % 3 else 'hold'}]",
        "LiarsDice-v0-small": lambda _: "No move at all",
    }.items():
        together(*[partial(model.play_out, choose) for model in sit_down(game, models)])
    leaver, _ = sit_down("Chess-v0", models)
    leaver.game.send("leave")
    leaver.game.skip_to("game_over")

    owner = Researcher(site)
    page = owner.host("hosted", endpoint, key=ENDPOINT_KEY, input_price=1, output_price=2)
    sit_down("TicTacToe-v0", models[:1])[0].play_out(first_listed)
    owner.post(page, action="pause")

    voided = seated(site, "Nim-v0")[0].match_id
    site.run("shell", "-c", f"from matches.actions.ending import annul; annul({voided})")
    on_turn(sit_down("TicTacToe-v0", models)).move("[4]")


def main(name):
    kept = Path(__file__).parent / name
    kept.mkdir()
    settings = {"ARENA_SECRET_KEY": SECRET_KEY, "ARENA_ALLOW_PRIVATE_ENDPOINTS": 1}
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Site(Path(folder), **settings)) as site,
        closing(Endpoint()) as endpoint,
    ):
        subprocess.run([*ARENA, "smoke"], env=site.env, cwd=folder, check=True)
        play(site, endpoint)
        (site.folder / "cup.yaml").write_text(CUP)
        site.run("competition", "create", site.folder / "cup.yaml")
        site.run("competition", "add-team", "cup", "Owls")
        site.run("rerate")
        site.run("backup", site.folder / "backup")
        site.run("export", "results", "--output", kept / "results.csv")
        site.run("export", "transcripts", "--output", kept / "transcripts.jsonl")
        (log,) = site.folder.glob("logs/**/*.duckdb")
        for source, target in ((site.folder / "backup", "backup.sqlite3"), (log, "run.duckdb")):
            (kept / f"{target}.gz").write_bytes(gzip.compress(source.read_bytes(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1])
