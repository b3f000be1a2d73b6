"""`fit` against Tetrad's own wrappers, and Tetrad's own readers on the files that we write."""

import numpy as np
import pytest

import plain_tetrad
from plain_tetrad import in_worker
from support import collider, edges
from tetradauto import Knowledge, fit, simulate, write_tetrad
from tetradauto.api.exchange import parse_graph
from tetradauto.knowledge.constraints import bind
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.names import theirs


def combinations():
    for record in ALGORITHMS.values():
        # ICA-LiNGAM's pruning and the DG test's statistic are put right on purpose, and CCI takes minutes.
        for kind in record.kinds if record.backend == "tetrad" and record.name != "ica-lingam" else ():
            options = [
                (p.name, o.name)
                for p in record.parameters
                for o in p.options
                if kind in o.tuned_for and o.name in plain_tetrad.PARTS
            ]
            for setting in [dict([option]) for option in options] or [{}]:
                yield pytest.param(record.name, kind, setting, id=f"{record.name}-{kind}-{''.join(setting.values())}")


@pytest.mark.parametrize(("name", "kind", "setting"), list(combinations()))
def test_fit_gives_tetrads_graph_or_says_why_not(tmp_path, name, kind, setting):
    frame = simulate(nodes=7, degree=2.3, data=kind, categories=3, weakest=0.5, rows=800, seed=2).data
    write_tetrad(frame, tmp_path / "t")
    result = fit(frame, name, set=setting)
    their_name, variant = theirs(name)
    settings = result.winner.configuration.settings | variant
    printed = in_worker(
        plain_tetrad.search, tmp_path / "t.data.txt", 0 if kind == "continuous" else 3, their_name, settings
    )
    ours, plain = edges(result), edges(parse_graph(printed, "Tetrad").over(frame))
    assert ours == plain or (result.notes and result.notes[0].startswith(f"Changed from what {name} gave")), (
        ours,
        plain,
    )


def test_tetrad_reads_what_we_write(tmp_path):
    names = ["blood pressure", "x*", "a;b", "=1+1"]
    frame = collider().set_axis(names, axis=1)
    known = Knowledge(
        tiers=[names[:2], names[2]], forbidden_within=[1], forbidden=[names[:1:-1]], required=[names[::2]]
    )
    write_tetrad(frame, tmp_path / "t", knowledge=known)
    read, bound = in_worker(plain_tetrad.read_files, tmp_path / "t"), bind(known, names)
    np.testing.assert_allclose(read["values"], frame)
    np.testing.assert_allclose(read["covariance"], frame.cov())
    assert (read["forbidden"] == bound.forbidden).all() and (read["required"] == bound.required).all()
    result = fit(frame, "boss", bootstrap=3, workers=1, out=tmp_path / "run")
    printed, _ = in_worker(plain_tetrad.read_graph, tmp_path / "run/graph.txt")
    assert (parse_graph(printed, "Tetrad").marks() == result.graph.marks()).all() and "]:1.0000" in printed


@pytest.mark.parametrize("name", [name for name, record in ALGORITHMS.items() if record.output == "pag"])
def test_tetrad_finds_our_pags_legal(tmp_path, name):
    for seed in range(8):
        fit(simulate(nodes=9, degree=3.5, hidden=3, rows=300, seed=seed).data, name, out=tmp_path, overwrite=True)
        assert in_worker(plain_tetrad.read_graph, tmp_path / "graph.txt")[1]
