"""The docstrings' examples run, and what a newcomer needs is written down."""

import ast
import doctest
import importlib
import inspect
import itertools

import pytest
from numpydoc.docscrape import NumpyDocString

import tetradauto
from support import ROOT

SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text()
    for path in (ROOT / "tetradauto").rglob("*.py")
}
PUBLIC = [
    each
    for name in tetradauto.__all__
    if not name.endswith(("Error", "Edge", "End")) and (each := getattr(tetradauto, name))
]
KERNELS = {"kernel", "inline", "entry", "counted_entry", "addressed_entry"}


@pytest.mark.parametrize("name", sorted(name for name, text in SOURCES.items() if ">>>" in text))
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert (failed, attempted) == (0, SOURCES[name].count(">>>"))


@pytest.mark.parametrize("public", PUBLIC, ids=lambda each: each.__name__)
def test_a_public_name_has_its_parameters_and_an_example(public):
    sections = NumpyDocString(inspect.getdoc(public))
    described = {name.strip("* ") for each in sections["Parameters"] for name in each.name.split(",")}
    assert sections["Examples"] and (sections["Attributes"] or described == set(inspect.signature(public).parameters))
    assert sections["Returns"] or inspect.isclass(public)


def is_number(node):
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return isinstance(node, ast.Tuple | ast.BinOp | ast.UnaryOp) and bool(parts) and all(map(is_number, parts))


def test_every_constant_and_kernel_is_explained():
    bare = []
    for name, text in SOURCES.items():
        for node, following in itertools.pairwise([*ast.parse(text).body, None]):
            if isinstance(node, ast.Assign) and is_number(node.value) and not isinstance(following, ast.Expr):
                bare.append(f"{name}: {ast.unparse(node)}")
            is_kernel = isinstance(node, ast.FunctionDef) and KERNELS & set(map(ast.unparse, node.decorator_list))
            if is_kernel and not ast.get_docstring(node):
                bare.append(f"{name}: {node.name}")
    assert not bare
