"""Rules about which code may use which, that import-linter does not check."""

import ast
import re

import pytest
from django.apps import apps

from tests.harness.site import ROOT

PACKAGES = (
    *("agents", "arena_lib", "arena_site", "competitions", "leaderboard", "matches", "tournaments"),
)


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


def foreign_tables(source, package):
    """The other apps' tables that the source names in a string, or reads with `sql.load`."""
    models = apps.get_models(include_auto_created=True)
    foreign = [model for model in models if model._meta.app_label != package]
    words, loaded = set(), set()
    for node in nodes_of(source):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            words.update(re.findall(r"\w+", node.value))
        elif isinstance(node, ast.Call) and node.args and ast.unparse(node.func).startswith("sql."):
            loaded.add(ast.unparse(node.args[0]))
        elif isinstance(node, ast.Attribute) and node.attr == "db_table":
            loaded.add(ast.unparse(node.value).removesuffix("._meta"))
    return {
        model._meta.db_table
        for model in foreign
        if model._meta.db_table in words or model.__name__ in loaded
    }


@pytest.mark.parametrize("package", PACKAGES)
def test_no_raw_statement_names_another_apps_table(package):
    paths = [path for path in (ROOT / package).rglob("*.py") if "migrations" not in path.parts]
    found = {path: foreign_tables(path.read_text(), package) for path in paths}
    assert found
    assert {path: tables for path, tables in found.items() if tables} == {}


@pytest.mark.parametrize(
    "source",
    [
        'sql.run("SELECT name FROM agents_player")',
        'statement = f"SELECT {column} FROM matches_seat JOIN agents_player p ON true"',
        'sql.load(Player, "WHERE id = %s", 1)',
        'statement = f"SELECT 1 FROM {Player._meta.db_table}"',
    ],
)
def test_the_scan_finds_a_table_however_it_is_named(source):
    assert foreign_tables(source, "matches") == {"agents_player"}
