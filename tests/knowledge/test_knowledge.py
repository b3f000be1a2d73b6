from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import dags
from tetradauto import Graph, InputError, Knowledge, read_knowledge
from tetradauto.graph.equivalence import is_valid
from tetradauto.knowledge.conforming import conform
from tetradauto.knowledge.constraints import Constraints, bind

COLUMNS = ("age", "sex", "bmi", "blood pressure")


@pytest.fixture
def bound(tmp_path):
    def read(text, columns=COLUMNS):
        (tmp_path / "k.txt").write_text(text)
        return bind(read_knowledge(tmp_path / "k.txt"), columns)

    return read


def pairs(matrix):
    return {tuple(pair) for pair in np.argwhere(matrix).tolist()}


def test_a_file_says_what_python_says(bound):
    file = bound(
        '/knowledge\naddtemporal\n//\n1* age sex\n2 bmi\nforbiddirect\nbmi "blood pressure"\nrequiredirect\nAGE bmi'
    )
    known = Knowledge(
        tiers=[["age", "sex"], "bmi"],
        forbidden_within=[1],
        forbidden=[("bmi", "blood pressure")],
        required=[("age", "bmi")],
    )
    for constraints in (file, bind(known, COLUMNS)):
        assert pairs(constraints.forbidden) == {(0, 1), (1, 0), (2, 0), (2, 1), (2, 3)}
        assert pairs(constraints.required) == {(0, 2)}


def test_groups_wildcards_and_next_tier_only(bound):
    assert pairs(bound("forbiddengroup\nb*\nage sex").forbidden) == {(2, 0), (2, 1), (3, 0), (3, 1)}
    assert pairs(bound("requiredgroup\nage sex\nblood.pressure").required) == {(0, 3), (1, 3)}
    assert bound("addtemporal\n1- age\n2 sex\n3 bmi").forbidden[0].tolist() == [False, False, True, False]


def test_a_csv_requires_forbids_and_suggests(bound):
    constraints = bound("From;To;Probability\nage;bmi;1\nsex;age;0\nsex;bmi;0,75\n")
    assert constraints.required[0, 2] and constraints.forbidden[1, 0] and constraints.probable[1, 2] == 0.75


def test_files_as_people_save_them(bound, tmp_path):
    assert bound("/knowledge\rrequiredirect\ra\u0302ge bmi\r", ("âge", "bmi")).required[0, 1]
    pd.DataFrame({"From": ["age"], "To": ["bmi"], "Probability": [0.8]}).to_excel(tmp_path / "k.xlsx", index=False)
    assert bind(read_knowledge(tmp_path / "k.xlsx"), COLUMNS).probable[0, 2] == 0.8
    with pytest.raises(InputError, match="is empty"):
        bound("")


def test_an_unknown_name_gets_its_line_and_a_suggestion(bound):
    with pytest.raises(InputError, match=r"line 3: there is no column 'Agee'\. Did you mean 'age'"):
        bound("/knowledge\naddtemporal\n1 Agee")


def test_case_matters_only_where_two_columns_fit(bound):
    assert bound("requiredirect\nAge x", ("age", "Age", "x")).required[1, 2]
    with pytest.raises(InputError, match="fits the columns age, Age"):
        bound("requiredirect\nAGE x", ("age", "Age", "x"))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("addtemporal\n1 age\n2 bmi\nrequiredirect\nbmi age", (2, 3, 5)),
        ("requiredirect\nage sex\nsex bmi\nbmi age", (2, 3, 4)),
        ("forbiddirect\nage sex\nrequiredirect\nage sex", (2, 4)),
        ("addtemporal\n1* age sex\nrequiredirect\nage sex", (2, 4)),
        ("addtemporal\n1 age\n2 age", (2, 3)),
        ("requiredirect\nage age", (2,)),
        ("requiredirect\nage blood pressure", (2,)),
        ("forbiddengroup\nage", (2,)),
    ],
)
def test_a_contradiction_or_a_slip_names_its_lines(bound, text, lines):
    with pytest.raises(InputError) as caught:
        bound(text)
    assert all(f"line {line}" in str(caught.value) for line in lines)


@given(dags(), st.integers(0, 2**30), st.sampled_from(["dag", "cpdag"]))
def test_any_output_is_made_valid_and_obedient(dag, seed, kind):
    rng = np.random.default_rng(seed)
    required = dag & (rng.random(dag.shape) < 0.4)
    forbidden = (rng.random(dag.shape) < 0.25) & ~required | required.T
    free = Constraints.none(len(dag))
    junk = (rng.random(dag.shape) < 0.4) & ~np.eye(len(dag), dtype=bool)
    graph, _ = conform(
        Graph.from_adjacency("ABCDEFG"[: len(dag)], junk, kind),
        replace(free, forbidden=forbidden, required=required),
    )
    assert is_valid(graph) and (graph.adjacency() >= required).all() and not (graph.adjacency() & forbidden).any()
