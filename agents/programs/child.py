"""The child process that loads a user's agent, and answers one JSON request a line.

It runs as a script under the user's own interpreter, which may be as old as Python 3.9. So it
imports only the standard library, and nothing of Arena's.
"""

from __future__ import annotations

import asyncio
import faulthandler
import hashlib
import importlib
import inspect
import json
import math
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

Message = dict[str, Any]


class Prompt(str):
    """The text of a turn, with the same attributes as in `arena_play`."""

    messages: list[dict[str, str]]
    invalid: Message | None
    reserve: Callable[[float], None]
    report_cost: Callable[[float], None]


class Channel:
    """The connection to the parent, which any of the agent's threads may use."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self._lines = connection, connection.makefile("rb")
        self._lock = threading.Lock()
        self._in_request = False

    def requests(self) -> Iterator[Any]:
        for line in self._lines:
            self._in_request = True
            yield json.loads(line)

    def answer(self, message: Message) -> None:
        with self._lock:
            self._in_request = False
            self._send(message)

    def reserve(self, usd: float) -> None:
        """Block until the parent has reserved this much money. If it cannot, the process ends."""
        with self._lock:
            if not self._in_request:
                raise RuntimeError("reserve works only during a turn or on_end.")
            self._ask({"reserve": _checked(usd)})

    def report_cost(self, usd: float) -> None:
        """Send a cost at once, so that it counts even if the turn then fails."""
        with self._lock:
            (self._ask if self._in_request else self._send)({"cost": _checked(usd)})

    def _ask(self, message: Message) -> None:
        self._send({**message, "waits": True})
        if not self._lines.readline():
            os._exit(1)  # The agent could catch an exception, and go on spending.

    def _send(self, message: Message) -> None:
        self._connection.sendall(json.dumps(message).encode() + b"\n")


class Host:
    """Runs the user's agent. Each request from the parent names one of the public methods."""

    def __init__(self, channel: Channel) -> None:
        self._money = {"reserve": channel.reserve, "report_cost": channel.report_cost}
        self._loop = asyncio.new_event_loop()
        self._instance: Any = None
        asyncio.set_event_loop(self._loop)

    def load(self, name: str, params: Message, longest_reply: int) -> Message:
        """Import the agent, and return its version and whether it reserves what it spends."""
        module_name, _, attributes = name.partition(":")
        module = importlib.import_module(module_name)
        agent: Any = reduce(getattr, attributes.split("."), module)
        if not (hasattr(agent, "act") or (callable(agent) and not inspect.isclass(agent))):
            raise TypeError(f"{name} must be a function, or a class with a method act(turn).")
        self._agent, self._params, self._longest_reply = agent, params, longest_reply
        helpers = _helpers_of(module)
        version = f"sha256:{_digest([module])}"
        if helpers:
            version += f"+{_digest(helpers)}"
        own = {each.__name__ for each in (module, *helpers)}
        return {"version": version, "reserves": _calls_reserve(agent, own)}

    def act(self, **facts: Any) -> str:
        prompt = Prompt(facts["prompt"])
        prompt.messages, prompt.invalid = facts["messages"], facts.pop("invalid")
        vars(prompt).update(self._money)
        turn = SimpleNamespace(**{**facts, "prompt": prompt}, **self._money)
        if callable(self._agent) and not inspect.isclass(self._agent):
            reply = self._awaited(self._agent(prompt, **self._params))
        else:
            if self._instance is None:
                is_class = inspect.isclass(self._agent)
                self._instance = self._agent(**self._params) if is_class else self._agent
            reply = self._awaited(self._instance.act(turn))
        if not isinstance(reply, str):
            raise TypeError(f"A reply must be a str, not {type(reply).__name__}.")
        return reply[-self._longest_reply :]

    def end(self, result: Message | None) -> None:
        instance, self._instance = self._instance, None
        if result and (on_end := getattr(instance, "on_end", None)):
            self._awaited(on_end(SimpleNamespace(**result)))

    def _awaited(self, value: Any) -> Any:
        return self._loop.run_until_complete(value) if inspect.isawaitable(value) else value


def _checked(usd: float) -> float:
    if not (math.isfinite(usd) and usd >= 0):
        raise ValueError(f"A cost must be a number of USD from 0 up, not {usd}.")
    return float(usd)


def _helpers_of(module: ModuleType) -> list[ModuleType]:
    """Return the other loaded modules that are the user's own: in its package, or beside it."""
    package = module.__name__.partition(".")[0]
    folders = {Path.cwd(), *(Path(file).parent for file in [_file_of(module)] if file)}
    folders = {folder for folder in folders if "site-packages" not in folder.parts}
    found = []
    for name, each in sorted(sys.modules.copy().items()):
        file, top = _file_of(each), name.partition(".")[0]
        if file and each is not module and top not in ("__main__", "__mp_main__"):
            roots = (folder / root for folder in folders for root in (top, f"{top}.py"))
            if top == package or any(Path(file).is_relative_to(root) for root in roots):
                found.append(each)
    return found


def _file_of(module: object) -> str | None:
    """Return a module's file, without waking a module that loads its attributes lazily."""
    file = inspect.getattr_static(module, "__file__", None)
    return file if isinstance(file, str) and os.path.isfile(file) else None


def _digest(modules: list[ModuleType]) -> str:
    sources = (Path(file).read_bytes() for file in map(_file_of, modules) if file)
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


def _calls_reserve(agent: object, own_modules: set[str]) -> bool:
    """Return whether `reserve` is named in the agent's code, or in the user's code that it uses.

    The code is read and not run, since one turn of an agent that does not reserve may pass a cap.
    """
    waiting: list[Any] = [agent]
    seen: dict[int, object] = {}
    while waiting:
        each = waiting.pop()
        if id(each) in seen:
            continue
        seen[id(each)] = each
        if isinstance(each, FunctionType):
            is_own = each.__globals__.get("__name__") in own_modules
            names = _names_in(each.__code__) if is_own else set()
            if "reserve" in names:
                return True
            waiting += _used_by(each, names)
        elif isinstance(each, (MethodType, staticmethod, classmethod)):
            waiting += [each.__func__, getattr(each, "__self__", None)]
        elif isinstance(each, partial):
            waiting += [each.func, *each.args]
        elif isinstance(each, type):
            bases = (base for base in each.__mro__ if base.__module__ in own_modules)
            waiting += [value for base in bases for value in vars(base).values()]
        elif type(each).__module__ in own_modules:
            waiting += [type(each), *getattr(each, "__dict__", {}).values()]
    return False


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _used_by(function: FunctionType, names: set[str]) -> list[object]:
    """Return the objects that a function refers to.

    These are the globals among `names`, the attributes among `names` of those that are modules, and
    the contents of its closure.
    """
    used = [function.__globals__.get(name) for name in names]
    used += [vars(each).get(name) for each in used if type(each) is ModuleType for name in names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It has no value yet.
            used.append(cell.cell_contents)
    return used


def _traceback(error: BaseException) -> str:
    """Format the error's traceback, starting at the first frame of the user's code."""
    frames = error.__traceback__
    ours = (__file__, importlib.__file__, "<frozen importlib")
    while frames and frames.tb_frame.f_code.co_filename.startswith(ours):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


def _end_with_the_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


def main(connection: socket.socket, crash_log: int) -> None:
    connection.set_inheritable(False)
    faulthandler.enable(crash_log, all_threads=False)
    faulthandler.register(signal.SIGUSR1, crash_log, all_threads=False, chain=True)
    threading.Thread(target=_end_with_the_parent, args=[os.getppid()], daemon=True).start()
    sys.path.insert(0, os.getcwd())
    channel = Channel(connection)
    host = Host(channel)
    for method, arguments in channel.requests():
        try:
            channel.answer({"result": getattr(host, method)(**arguments)})
        except BaseException as error:
            channel.answer({"error": _traceback(error)})


if __name__ == "__main__":
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        del sys.path[0]  # Or our own modules could be found in place of the agent's.
    main(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]))
