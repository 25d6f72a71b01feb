"""Loading the installed `textarena` a second time, as `arena_games.textarena_compat.ta`.

Its games reseed the global generators, download words on import and print their secrets. Patching
that for the whole process would change the program that imports us. So the copy's modules get an
`import` of their own, which hands them stand-ins.
"""

import builtins
import importlib
import sys
from collections.abc import Sequence
from importlib import resources
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from arena_games.textarena_compat import chance, offline_words

NAME = "arena_games.textarena_compat.ta"


def folder() -> Path:
    """Return the folder of the installed `textarena`, without importing it where possible."""
    spec = PathFinder.find_spec("textarena") or importlib.import_module("textarena").__spec__
    assert spec and spec.origin
    return Path(spec.origin).parent


class _StubModule:
    """A stub for the modules that call models or draw on a terminal, which our games never use."""

    def __getattr__(self, name: str) -> None:
        return None


def _files(package: str) -> Any:
    return resources.files(package.replace("textarena", NAME, 1))


_STAND_INS: dict[str, Any] = {
    "random": chance.random,
    "numpy": chance.numpy,
    "nltk": offline_words.NLTK,
    "nltk.corpus": offline_words.NLTK.corpus,
    "importlib": SimpleNamespace(resources=SimpleNamespace(files=_files)),
    "textarena.wrappers": _StubModule(),
    "textarena.envs.utils": _StubModule(),
    "textarena.envs.utils.jury": _StubModule(),
    "textarena.envs.utils.word_lists": SimpleNamespace(EnglishDictionary=offline_words.Dictionary),
}
_STAND_INS["importlib.resources"] = _STAND_INS["importlib"].resources


def _import(
    name: str, outer: Any = None, inner: Any = None, fromlist: Sequence[str] = (), level: int = 0
) -> Any:
    top = name.partition(".")[0]
    if not level and name in _STAND_INS:
        return _STAND_INS[name if fromlist else top]
    if level or top != "textarena":
        return builtins.__import__(name, outer, inner, fromlist, level)
    module = builtins.__import__(name.replace(top, NAME, 1), outer, inner, fromlist)
    return module if fromlist else sys.modules[NAME]


_BUILTINS = vars(builtins) | {"__import__": _import, "print": lambda *_args, **_options: None}


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = _BUILTINS
        super().exec_module(module)


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{NAME}.") else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder())
