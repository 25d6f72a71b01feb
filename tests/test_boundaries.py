"""Rules about which code may use which, that import-linter does not check."""

import ast
import re

import pytest
from django.apps import apps

from tests.harness.site import ROOT

PACKAGES = ("agents", "arena_lib", "arena_site", "leaderboard", "matches", "tournaments")


def nodes_of(source):
    return ast.walk(ast.parse(source))


def test_no_test_imports_a_benchmark():
    """Benchmarks import the tests' harness, so the reverse would make a cycle."""
    found = []
    for path in (ROOT / "tests").rglob("*.py"):
        for node in nodes_of(path.read_text()):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [getattr(node, "module", None) or name.name for name in node.names]
                found += [path for module in modules if module.split(".")[0] == "benchmarks"]
    assert found == []
