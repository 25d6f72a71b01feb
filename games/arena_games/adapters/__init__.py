"""Adapters for other frameworks. Each module needs the extra of its name, if there is one."""

import importlib
import pkgutil
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name not in (module.name for module in pkgutil.iter_modules(__path__)):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
