"""`fit` against Tetrad's own wrappers, and Tetrad's own readers on the files that we write."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import plain_tetrad
from plain_tetrad import in_worker
from support import collider, edges, factors, linear, series, skeleton
from tetradauto import (
    InputError,
    Knowledge,
    TetradSearch,
    effect,
    export,
    fit,
    load_run,
    read_graph,
    simulate,
    write_tetrad,
)
from tetradauto.api.exchange import parse_graph
from tetradauto.graph.equivalence import cpdag
from tetradauto.knowledge.constraints import bind
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.learners.tetrad.names import theirs
from tetradauto.porting import causal_cmd

# The first three need tables of their own. ICA-LiNGAM's pruning and the DG test are put right, and CCI takes minutes.
APART = ("svar-fci", "fofc", "images", "ica-lingam")


def in_tetrad(folder, frame, name, settings):
    write_tetrad(frame, folder / "t", overwrite=True)
    return parse_graph(in_worker(plain_tetrad.search, folder / "t.data.txt", 0, name, settings), "Tetrad")


def combinations():
    for record in ALGORITHMS.values():
        for kind in record.kinds if record.backend == "tetrad" and record.name not in APART else ():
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


@pytest.mark.parametrize(
    ("name", "setting", "rows"),
    [
        *(("fask", {"faskLeftRightRule": rule, "alpha": 1e-9}, 1000) for rule in range(1, 6)),
        ("sp", {}, 300),
        ("fas", {"stableFAS": False, "alpha": 0.2}, 300),
        ("fas", {"test": "kci-test"}, 120),
        ("fas", {"test": "kci-test", "kernelType": 3}, 80),
        ("fas", {"usePseudoinverse": True}, 300),
        ("boss", {"score": "ebic-score", "ebicGamma": 0.3}, 300),
        ("dagma", {"cpdag": False}, 300),
    ],
)
def test_rarer_settings_give_exactly_tetrads_graph(tmp_path, name, setting, rows):
    frame = linear("AB AC BD CD DE", rows=rows, strength=0.6, noise="skewed")
    result = fit(frame, name, set=setting)
    if "kci-test" in setting.values():  # Tetrad's bandwidths are right only for standardised columns.
        assert fit(100 * frame, name, set=setting).graph == result.graph
        frame = (frame - frame.mean()) / frame.std()
    plain = in_tetrad(tmp_path, frame, name, result.winner.configuration.settings)
    assert edges(result) == edges(plain.over(frame)) != set()


def test_grasp_gives_a_dag_of_tetrads_class(tmp_path):
    """Equivalent DAGs tie in its score, so which one it ends on is not defined."""
    frame = linear("AB AC BD CD DE", rows=300, strength=0.6)
    result = fit(frame, "grasp", set={"outputCpdag": False})
    plain = in_tetrad(tmp_path, frame, "grasp", result.winner.configuration.settings).over(frame)
    assert {edge.symbol for edge in (*result.graph.edges, *plain.edges)} == {"-->"}
    assert (cpdag(result.graph.adjacency()) == cpdag(plain.adjacency())).all()


@pytest.mark.parametrize("setting", [{}, {"include_structure_model": False, "useGap": True, "useWishart": True}])
def test_fofc_finds_tetrads_factors(tmp_path, setting):
    def by_indicators(graph):
        groups = {
            name: "".join(sorted(e.target for e in graph.edges if e.source == name and e.target not in graph.latent))
            for name in graph.latent
        }
        return {(frozenset(groups.get(node, node) for node in edge[:2]), edge.symbol) for edge in graph.edges}

    result = fit(factors(), "fofc", set=setting, out=tmp_path / "run")
    assert by_indicators(result.graph) == by_indicators(
        in_tetrad(tmp_path, factors(), "fofc", result.winner.configuration.settings)
    )
    assert len(result.graph.latent) == 3 and len(result.edges) == (12 if setting else 14)
    assert load_run(tmp_path / "run") == result and read_graph(tmp_path / "run/graph.txt").latent == result.graph.latent


@pytest.mark.parametrize("lags", [1, 2])
def test_svar_fci_gives_tetrads_edges_into_the_present(tmp_path, lags):
    result = fit(series(), "svar-fci", lags=lags)
    plain = in_tetrad(tmp_path, series(), "svar-fci", result.winner.configuration.settings | {"timeLag": lags})
    assert edges(result) == {str(edge) for edge in plain.edges if ":" not in edge.target}
    assert skeleton(result) >= {"AA:1", "BB:1", "CC:1", "A:1B"}


def test_images_gives_tetrads_graph_and_its_fges_works(tmp_path):
    frames = [collider(seed=seed, rows=300, strength=0.8 * (-1) ** seed) + 3 * seed for seed in range(4)]
    paths = [write_tetrad(frame, tmp_path / str(number))[1] for number, frame in enumerate(frames)]
    stacked = pd.concat([frame.assign(person=number) for number, frame in enumerate(frames)])
    result = fit(stacked, "images", subject="person", imagesMetaAlg=2)
    plain = in_worker(plain_tetrad.search, paths, 0, "images", result.winner.configuration.settings)
    assert edges(result) == edges(parse_graph(plain, "Tetrad")) == {"A --> C", "B --> C", "C --> D"}
    assert fit(stacked, "images", subject="person").graph == result.graph
    with pytest.raises(InputError, match="rows of one"):
        effect(result, "C", "D", data=stacked)
    assert effect(result, "C", "D", data=stacked.query("person == 1")).estimate == pytest.approx(-0.8, abs=0.1)
    line = f"--algorithm images --score sem-bic --data-type continuous --delimiter tab --out {tmp_path} --dataset"
    assert edges(causal_cmd.run([*line.split(), ",".join(paths)])[0]) == edges(result)


@pytest.mark.parametrize("sets", ["ORDERED_LOCAL_MARKOV", "LOCAL_MARKOV", "MARKOV_BLANKET"])
def test_the_markov_check_gives_tetrads_figures(tmp_path, sets):
    drawn = simulate(nodes=7, rows=150, weakest=0.1, seed=1)
    search = TetradSearch(drawn.data)
    search.use_fisher_z(alpha=0.05, use_for_mc=True)
    search.use_fisher_z(alpha=0.5)
    ours = search.markov_check(drawn.graph, condition_set_type=sets)
    export(drawn.graph, "tetrad", out=tmp_path / "graph.txt")
    plain = in_worker(
        plain_tetrad.markov_check, write_tetrad(drawn.data, tmp_path / "t")[1], tmp_path / "graph.txt", sets
    )
    assert [*ours[:4], *ours[6:9]] == pytest.approx(plain[:7], abs=1e-6, nan_ok=True)
    p_values = np.array(search.get_mc_ind_pvalues())
    assert ours.bin_indep == pytest.approx(binomtest((p_values <= 0.05).sum(), len(p_values), 0.05, "greater").pvalue)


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


@pytest.mark.parametrize(
    "name", [name for name, record in ALGORITHMS.items() if record.output == "pag" and name not in APART]
)
def test_tetrad_finds_our_pags_legal(tmp_path, name):
    for seed in range(8):
        fit(simulate(nodes=9, degree=3.5, hidden=3, rows=300, seed=seed).data, name, out=tmp_path, overwrite=True)
        assert in_worker(plain_tetrad.read_graph, tmp_path / "graph.txt")[1]
