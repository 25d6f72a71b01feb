"""A real site: `arena serve`, and `arena worker` where there is Redis."""

import os
import re
import signal
import subprocess
import uuid
from pathlib import Path

import requests

from tests.harness.commands import ARENA, PYTHONPATH, ROOT, Command
from tests.harness.services import eventually

__all__ = ["ARENA", "ROOT", "Process", "Site", "arena", "environment"]


def environment(folder, **settings):
    return os.environ | {
        "ARENA_DATA_DIR": str(folder),
        "ARENA_BOT_WAIT_SECONDS": "3600",
        "ARENA_RATE_LIMITS": "off",
        "PYTHONPATH": PYTHONPATH,
        **{name: str(value) for name, value in settings.items()},
    }


def arena(env, *arguments, check=True, program=ARENA):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with Command([*program, *arguments], env=env, **pipes) as process:
        try:
            output = process.communicate()
        finally:
            process.kill()  # The test may have run out of time.
    done = subprocess.CompletedProcess(process.args, process.returncode, *output)
    assert done.returncode == 0 or not check, done.stderr
    return done


class Process:
    def __init__(self, command, env, ready):
        folder = Path(env["ARENA_DATA_DIR"])
        self.log = folder / f"{uuid.uuid4().hex[:6]}.log"
        with self.log.open("w") as log:
            self.popen = Command(command, env=env, cwd=folder, stdout=log, stderr=log)
        self.ready = ready

    def wait_until_ready(self):
        def found():
            assert self.popen.poll() is None, self.log.read_text()
            return re.search(self.ready, self.log.read_text())

        return eventually(found, 120)

    def stop(self, how=signal.SIGKILL):
        self.popen.send_signal(how)
        return self.popen.wait(30)


class Site:
    def __init__(self, folder, *, workers=1, web_processes=1, program=ARENA, **settings):
        self.folder, self.program, self.web_processes = folder, program, web_processes
        self.env = environment(folder, **settings)
        self.port = self.tls_port = 0
        self.processes = []
        self.sockets = []
        self.workers = [
            self.spawn_worker() for _ in range(workers if "REDIS_URL" in settings else 0)
        ]
        try:
            self.start()
            for worker in self.workers:
                worker.wait_until_ready()
        except BaseException:
            self.close()
            raise

    def start(self, *options):
        """A restart keeps the ports."""
        ports = ["--port", str(self.port), "--tls-port", str(self.tls_port)]
        if self.web_processes > 1:
            options += ("--processes", str(self.web_processes))
        self.web = self._spawn(["serve", *ports, *options], r"http://127.0.0.1:(\d+)/ .*:(\d+)/")
        self.port, self.tls_port = map(int, self.web.wait_until_ready().groups())
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws_url = f"ws://127.0.0.1:{self.port}"

    def spawn_worker(self):
        return self._spawn(["worker"], "worker is ready")

    def _spawn(self, arguments, ready):
        self.processes.append(Process([*self.program, *arguments], self.env, ready))
        return self.processes[-1]

    def close_sockets(self):
        while self.sockets:
            self.sockets.pop().close()

    def close(self):
        for process in self.processes:
            process.stop()
        self.close_sockets()

    def logs(self):
        return "".join(process.log.read_text() for process in self.processes)

    def run(self, *arguments, check=True, **env):
        return arena(self.env | env, *arguments, check=check, program=self.program)

    def get(self, path):
        return requests.get(self.url + path, timeout=30)

    def match(self, match_id):
        return self.get(f"/api/v1/matches/{match_id}").json()

    def standings(self, game):
        items = self.get(f"/api/v1/leaderboard?game={game}").json()["items"]
        return {item["name"]: item for item in items}
