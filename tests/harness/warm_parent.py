"""A process that has imported our dependencies, and forks an `arena` command for each request.

Run as `python warm_parent.py FD`. It imports nothing that reads Arena's settings, so each command
still sets itself up from its own environment.
"""

import gc
import importlib
import json
import os
import runpy
import socket
import sys

PRELOADED = """
    aiohttp aiohttp_socks asgiref.sync celery.app.amqp celery.app.trace celery.concurrency.thread
    celery.worker.consumer chardet cryptography.fernet cryptography.x509 django.core.cache
    django.core.mail django.core.management django.db.backends.sqlite3.base django.db.migrations
    django.db.models django.forms django.http django.template.defaulttags django.urls
    django.views.generic genai_prices.data icu kombu.transport.memory kombu.transport.redis
    matplotlib.figure numpy OpenSSL.SSL prometheus_client psycopg psycopg_pool pydantic.main
    redis.asyncio tqdm trueskill twisted.internet.ssl twisted.web.server uvloop yaml
    cffi.cparser duckdb multiprocessing.pool arena_games.yardstick.suites arena_games.referee.pool
"""


def wait_to_be_a_command(requests):
    """Serve requests. This returns only in a forked command, with its request and its streams."""
    while True:
        message, streams, _, _ = socket.recv_fds(requests, 2**20, 3)
        if not message:
            sys.exit()
        reader, writer = os.pipe()
        # The command is forked twice, so that the test process adopts it as its own child.
        if (between := os.fork()) == 0:
            if (command := os.fork()) == 0:
                os.close(reader), os.close(writer), requests.close()
                return json.loads(message), streams
            os.write(writer, str(command).encode())
            os._exit(0)
        os.waitpid(between, 0)
        requests.send(os.read(reader, 20))
        for each in (reader, writer, *streams):
            os.close(each)


def become(request, streams):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    os.environ.clear()
    os.environ.update(request["env"])
    os.chdir(request["cwd"])
    sys.path.insert(0, os.getcwd())
    sys.argv[1:] = request["arguments"]
    gc.enable()


if __name__ == "__main__":
    gc.disable()
    for name in PRELOADED.split():
        importlib.import_module(name)
    gc.freeze()
    become(*wait_to_be_a_command(socket.socket(fileno=int(sys.argv[1]))))
    runpy.run_module("arena_site", run_name="__main__", alter_sys=True)
