"""exogenous, randomised and before."""

import hashlib
import itertools

import numpy as np
import pytest

from support import chain, edges
from tetradauto import Edge, End, Graph, InputError, Knowledge, fit, read_knowledge
from tetradauto.graph.ancestral import ancestors
from tetradauto.graph.equivalence import cpdag, is_valid, topological_order
from tetradauto.knowledge.conforming import conform, obedient_dag
from tetradauto.knowledge.constraints import bind
from tetradauto.knowledge.reading import parse_tetrad
from tetradauto.knowledge.writing import to_tetrad

NAMES = tuple("ABCDEF")


def pairs(matrix):
    return {NAMES[a] + NAMES[b] for a, b in np.argwhere(matrix)}


@pytest.mark.parametrize(
    "text",
    [
        "/knowledge\nexogenous\na\nrandomised\nB\nbefore\nC D\nD e*",
        "forbiddengroup\nC\nA\n\nExogenous\nA\nrandomized\nB\nbefore\nC D\nD E",
        "from,to,probability\nA,,exogenous\nB,*,Randomised\nC,D,before\nD,E,before\n",
    ],
)
def test_files_say_what_python_says(tmp_path, text):
    (tmp_path / "k.txt").write_text(text)
    known = bind(Knowledge(exogenous="A", randomised=["B"]) + Knowledge(before=[("C", "D"), ("D", "E")]), NAMES)
    assert bind(read_knowledge(tmp_path / "k.txt"), NAMES).digest == known.digest
    assert pairs(known.before) == {"CD", "DE", "CE"} and known.randomised.tolist() == [0, 1, 0, 0, 0, 0]
    assert pairs(known.forbidden) == {a + b for b in "AB" for a in NAMES if a != b} | {"DC", "ED", "EC"}


def test_a_group_may_still_name_a_column_called_before():
    known = parse_tetrad("forbiddengroup\nbefore\nx y\nx\nbefore", "k")
    assert [claim[:2] for claim in known.claims] == [(("before",), ("x", "y")), (("x",), ("before",))]


def test_before_holds_through_required_edges_and_among_fewer_columns():
    known = bind(Knowledge(before=[("B", "C")], required=[("A", "B"), ("C", "D"), ("E", "F")]), NAMES)
    assert pairs(known.before) == {"AC", "AD", "BC", "BD"} and known.among([3, 0]).before.tolist() == [[0, 0], [1, 0]]
    assert pairs(bind(Knowledge(before=[("*", "C")]), NAMES).before) == {a + "C" for a in "ABDEF"}


def test_an_exogenous_series_follows_its_own_past_and_a_randomised_one_does_not():
    known = bind(Knowledge(exogenous=["x"], randomised=["y"]), ("x", "y", "x:1", "y:1"))
    assert known.forbidden[2:, :2].tolist() == [[False, True], [True, True]]


def test_the_digest_changes_only_with_what_is_new():
    old = bind(Knowledge(tiers=["A", "B"], required=[("C", "D")]), NAMES)
    parts = old.forbidden.tobytes() + old.required.tobytes() + old.probable.tobytes()
    assert old.digest == hashlib.sha256(parts).hexdigest()
    kinds = [{"before": [("A", "B")]}, {"forbidden": [("B", "A")]}, {"exogenous": "A"}, {"randomised": "A"}]
    assert len({bind(Knowledge(**kind), NAMES).digest for kind in kinds}) == 4


def test_tetrad_gets_the_bans_on_single_edges():
    known = Knowledge(randomised="A", before=[("B", "C"), ("C", "D")])
    text = to_tetrad(known, NAMES)
    assert (
        "before" not in text and (bind(parse_tetrad(text, "k"), NAMES).forbidden == bind(known, NAMES).forbidden).all()
    )


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("before\nA B\nB C\nC A", (2, 3, 4)),
        ("before\nA C\nrequiredirect\nC B\nB A", (2, 4, 5)),
        ("addtemporal\n1 A\n2 B\nbefore\nB C\nC A", (2, 3, 5, 6)),
        ("randomised\nA\nrequiredirect\nB A", (2, 4)),
        ("before\nA a", (2,)),
        ("before\nA B C", (2,)),
        ("exogenous\nZ*", (2,)),
        ("from,to,probability\nA,B,before\nB,A,0.5", (2, 3)),
        ("from,to,probability\nA,,exogenous\nB,A,0.5", (2, 3)),
        ("from,to,probability\nA,B,exogenous", (2,)),
        ("from,to,probability\nA,,before", (2,)),
    ],
)
def test_a_contradiction_names_its_lines(tmp_path, text, lines):
    (tmp_path / "k.txt").write_text(text)
    with pytest.raises(InputError) as caught:
        bind(read_knowledge(tmp_path / "k.txt"), NAMES)
    assert all(f"line {line}" in str(caught.value) for line in lines)


def some_knowledge(rng):
    order = [NAMES[j] for j in rng.permutation(6)]
    forward = list(itertools.combinations(order, 2))
    before, required, forbidden = ([forward[j] for j in part] for part in np.split(rng.permutation(15)[:7], [3, 5]))
    return bind(Knowledge(before=before, required=required, forbidden=forbidden, randomised=order[0]), NAMES)


@pytest.mark.parametrize("kind", ["dag", "cpdag"])
def test_any_graph_is_made_to_obey(kind):
    for rng in map(np.random.default_rng, range(300)):
        known, junk = some_knowledge(rng), (rng.random((6, 6)) < 0.35) & ~np.eye(6, dtype=bool)
        graph = conform(Graph.from_adjacency(NAMES, junk, kind), known)[0]
        dag, exact = obedient_dag(graph.adjacency(), known)
        assert is_valid(graph) and exact and topological_order(dag | known.before) is not None
        assert (dag >= known.required).all() and not (graph.adjacency() & known.forbidden).any()


def test_a_class_keeps_just_the_directions_of_its_members_that_obey():
    for rng in map(np.random.default_rng, range(60)):
        dag = np.triu(rng.random((5, 5)) < 0.45, 1)
        known = bind(Knowledge(before=[[NAMES[j] for j in sorted(rng.permutation(5)[:2])] for _ in "12"]), NAMES[:5])
        its_class, members = cpdag(dag), np.zeros_like(dag)
        for place in map(np.array, itertools.permutations(range(5))):
            ahead = place[:, None] < place
            if (ahead >= known.before).all() and (cpdag(member := (dag | dag.T) & ahead) == its_class).all():
                members |= member
        assert (conform(Graph.from_adjacency(NAMES[:5], its_class, "cpdag"), known)[0].adjacency() == members).all()


def test_any_pag_is_made_to_obey():
    for rng in map(np.random.default_rng, range(400)):
        known, joined = some_knowledge(rng), np.triu(rng.random((6, 6)) < 0.5, 1)
        marks = conform(Graph.from_marks(NAMES, rng.integers(1, 4, (6, 6)) * (joined | joined.T), "pag"), known)[
            0
        ].marks()
        arrows = (marks == End.ARROW) & (marks.T == End.TAIL)
        assert topological_order(arrows | known.before) is not None and (arrows >= known.required).all()
        assert (arrows == (marks > 0))[known.randomised].all() and not (arrows & known.forbidden).any()


def test_a_circle_that_would_close_a_banned_path_becomes_an_arrowhead():
    pag = Graph.of("ABCD", [Edge("B", "C", End.CIRCLE), Edge("D", "C", End.CIRCLE), Edge("C", "A")])
    found = conform(pag, bind(Knowledge(before=[("A", "B")]), NAMES[:4]))[0]
    assert edges(found) == {"B <-> C", "D o-> C", "C --> A"}


def test_back_ends_obey():
    frame = chain()
    first, *_, last = frame.columns
    arrows = fit(frame, "pc", knowledge=Knowledge(before=[(last, first)])).graph.adjacency()
    assert arrows.any() and not ancestors(arrows & ~arrows.T)[0, -1] and not arrows[0].any()
    pag = fit(frame, "fci", knowledge=Knowledge(randomised=[first])).graph
    assert {(edge.source, edge.symbol) for edge in pag.edges if first in edge[:2]} == {(first, "-->")}
