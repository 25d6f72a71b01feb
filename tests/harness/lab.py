"""A researcher's folder, in which the tournament commands run against a stand-in endpoint."""

import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing

import duckdb
import yaml

from tests.harness.blanks import blank_sqlite
from tests.harness.commands import ARENA, PYTHONPATH, Command
from tests.harness.endpoint import completion

USAGE = {"prompt_tokens": 0, "completion_tokens": 100}
DOLLAR_A_CALL = {"input_price": 0, "output_price": 10_000, "max_tokens": 100}


def is_trial(request):
    """Whether this is one of the calls with which a run tries a model before play."""
    return re.search("one word: ready|The code word is", request["messages"][-1]["content"])


class Lab:
    def __init__(self, folder, endpoint):
        self.folder, self.endpoint = folder, endpoint
        self.env = os.environ | {"ARENA_DATA_DIR": str(folder / "data"), "PYTHONPATH": PYTHONPATH}
        endpoint.answer = self.answer
        blank_sqlite(folder / "data")

    @staticmethod
    def answer(request):
        """Given advice it trains villagers, and otherwise it idles."""
        advised = len(request["messages"][0]["content"]) > 300
        return completion("[train food]" if advised else "[wait]", usage=USAGE)

    def turns(self):
        """The requests that were made in matches."""
        return [request for request in self.endpoint.requests if not is_trial(request)]

    def variant(self, name, **options):
        return {"name": name, "model": "m", "base_url": self.endpoint.url, **options}

    def profile(self, *variants, **options):
        variants = variants or [self.variant(n, prompt_variant=n) for n in ("bare", "strategy")]
        content = {"turns": 3, "rounds": 2, "seed": 0, "profiles": list(variants), **options}
        content = {key: value for key, value in content.items() if value is not None}
        (self.folder / "trial.yaml").write_text(yaml.safe_dump(content))
        return "trial.yaml"

    def start(self, *arguments, stdin=subprocess.DEVNULL):
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return Command([*ARENA, *arguments], cwd=self.folder, env=self.env, **pipes)

    def run(self, *arguments, code=0):
        process = self.start(*arguments)
        out, self.said = process.communicate()
        assert (process.returncode, "Traceback" in self.said) == (code, False), self.said
        return json.loads(out) if out and "--json" in arguments else out

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "data" / "arena.sqlite3")) as database, database:
            return database.execute(sql).fetchall()


def logged(path, sql):
    with duckdb.connect(path, read_only=True) as log:
        return log.execute(sql).fetchall()
