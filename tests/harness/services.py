"""Throwaway Postgres and Redis servers, from the machine's own packages."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=30):
    """Poll until the check gives something true, and return that."""
    started = time.monotonic()
    while not (found := check()):
        waited = time.monotonic() - started
        assert waited < seconds, f"Still false after {seconds} s."
        time.sleep(min(0.5, 0.05 + waited / 8))  # Most checks cost the site a request.
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def children_of(pid):
    found = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True)
    return [int(child) for child in found.stdout.split()]


def postgres_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


class Postgres:
    def __init__(self):
        self.port, self.stops = free_port(), 0
        self.folder = Path(tempfile.mkdtemp(prefix="arena-postgres-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # initdb refuses root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--auth=trust", "--username=arena", "--encoding=UTF8", "--no-sync")
        self.start()
        self._execute("CREATE ROLE site LOGIN")

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self.folder / "log")

    def stop(self):
        self.stops += 1
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self, template="template1"):
        """Return the URL of a new database. As on a hosted server, its owner is no superuser."""
        name = f"db_{uuid.uuid4().hex}"
        self._execute(f"CREATE DATABASE {name} OWNER site TEMPLATE {template}")
        return f"postgres://site@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        url = f"postgres://arena@127.0.0.1:{self.port}/postgres"
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()
