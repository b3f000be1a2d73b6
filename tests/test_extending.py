"""The recipes in docs/contributing.md, followed on a copy of the project."""

import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest

from support import HUNG, ROOT, chain, saved
from tetradauto.runs.options import DISCOVER_OPTIONS, FIT_OPTIONS

WRITER = runpy.run_path(str(ROOT / "docs/write_options.py"))


def recipe(title):
    section = (ROOT / "docs/contributing.md").read_text().split(f"## {title}\n")[1].split("\n## ")[0]
    return re.findall(r"(?s)```python\n(.*?)```", section)


@pytest.fixture
def copy(tmp_path):
    for folder in ("tetradauto", "docs", "man", "r"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.nb[ic]"))
    return tmp_path


def insert(path, text, *, before):
    head, found, tail = path.read_text().partition(before)
    assert found
    path.write_text(head + text + found + tail)


def python(folder, *arguments, status=0):
    environment = os.environ | {"PYTHONPATH": str(folder), "NUMBA_OPT": "0"}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True, timeout=HUNG
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr * bool(arguments[0] == "-m")


PRODUCT = """
import numpy as np
from tetradauto.data.sample import Sample
from tetradauto.evidence.families.registry import FAMILIES
from tetradauto.evidence.model import Evidence
from tetradauto.evidence.prior import Prior
from tetradauto.evidence.weighing import weigh

a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
evidence = Evidence(Sample(np.array([a, b, a * b + noise]), ("continuous",) * 3), Prior())
dag = np.array([[0, 0, 1], [0, 0, 1], [0, 0, 0]], bool)
weights = weigh(evidence, dag, np.zeros_like(dag)).families["product"]
with_it = evidence.local(2, [0, 1]) - evidence.local(2, [])
evidence.reweigh(evidence.prior.with_families({"product": (0.0,), "flexible": (0.0,)}))
print(with_it, evidence.local(2, [0, 1]) - evidence.local(2, []), *weights)
"""


def test_a_family_is_one_file_and_one_line(copy):
    (module,) = recipe("Adding a score family")
    (copy / "tetradauto/evidence/families/product.py").write_text(module)
    insert(copy / "tetradauto/evidence/families/registry.py", '    "product",\n', before='    "table",')
    first_run = python(copy, "-m", "tetradauto", "discover", saved(chain(), copy), "--trials", "1")
    assert "Compiling" in first_run and "B  ---  C" in first_run
    with_it, without, weight = map(float, python(copy, "-c", PRODUCT).split())
    assert with_it > 100 and without < 20 and weight > 0.2


def test_a_table_option_touches_four_files(copy):
    declaration, use = recipe("Adding an option")
    insert(copy / "tetradauto/data/options.py", re.sub(r"(?m)^(?=.)", "    ", declaration), before="    lags:")
    insert(
        copy / "tetradauto/data/table.py", re.sub(r"(?m)^(?=.)", "    ", use), before="    names = list(frame.columns)"
    )
    python(copy, "docs/write_options.py")
    assert (
        "`--first-rows N`" in (copy / "docs/usage.md").read_text()
        and "first_rows" in (copy / "man/discover.Rd").read_text()
    )
    saved(chain(), copy)
    line = "-m tetradauto fit data.csv --algorithm boss --first-rows 200 --out run"
    assert "Table: 200 rows" in python(copy, *line.split())
    code = "import tetradauto as t, tetradauto.rlang.calls as r;"
    code += "print(t.check('run').rows, t.CausalDiscovery(first_rows=9).first_rows)"
    code += """; print(r.call('discover', '{"data": "data.csv", "first_rows": 3}'))"""
    assert re.match(r"200 9\n.*first_rows cannot be 3", python(copy, "-c", code))


def test_the_docs_and_rs_help_follow_the_declarations():
    assert all(path.read_text() == text for path, text in WRITER["pages"]().items()), "Run docs/write_options.py"


@pytest.mark.parametrize(("function", "declared"), [("discover", DISCOVER_OPTIONS), ("fit", FIT_OPTIONS)])
def test_rs_defaults_are_the_declared_ones(function, declared):
    for name, text in re.findall(r"(\w+) = ([^,\s]+)", WRITER["r_usage"]()[function]):
        default = declared[name].default
        spelt = (
            "NULL" if default in (None, ()) else f'"{default}"' if isinstance(default, str) else str(default).upper()
        )
        assert text == {"progress": "interactive()", "set": "list()"}.get(name, spelt), name


def test_the_layout_holds_for_an_import_inside_a_function(copy):
    shutil.copy(ROOT / "pyproject.toml", copy)
    with (copy / "tetradauto/evidence/noise.py").open("a") as file:
        file.write("def upwards():\n    import tetradauto.runs.folder\n")
    code = "import sys, importlinter.cli; sys.exit(importlinter.cli.lint_imports(no_cache=True))"
    assert "tetradauto.evidence is not allowed to import tetradauto.runs" in python(copy, "-c", code, status=1)
