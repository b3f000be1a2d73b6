"""What scripts written for causal-cmd and py-tetrad count on."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import plain_tetrad
from support import chain, collider, command, edges, factors, linear, saved, skeleton, table_of
from tetradauto import InputError, SearchError, TetradSearch, discover, fit, read_graph, simulate
from tetradauto.learners.registry import ALGORITHMS, parse_configuration
from tetradauto.learners.tetrad.names import theirs
from tetradauto.porting import causal_cmd
from tetradauto.report.rerun import causal_cmd_line, py_tetrad_lines

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SPARSE = simulate(nodes=12, degree=1.5, rows=300, weakest=0.5, seed=1)
FGES = "--algorithm fges --score sem-bic-score"


@pytest.fixture
def run(tmp_path):
    def line(flags, frame=SPARSE.data, kind="continuous"):
        data = f"--dataset {saved(frame, tmp_path)} --data-type {kind} --delimiter comma -out {tmp_path} --prefix p"
        return causal_cmd.run(shlex.split(f"{data} {flags}"))[0]

    return line


def search_of(frame):
    search = TetradSearch(frame)
    search.use_sem_bic(use_pseudoinverse=True)
    search.use_fisher_z(use_pseudoinverse=True)
    return search


def test_a_ported_bootstrap_keeps_only_edges_that_beat_no_edge(run):
    search = search_of(SPARSE.data)
    search.set_bootstrapping(30)
    search.run_fges()
    ported = run(f"{FGES} --default --numberResampling 30")
    assert skeleton(ported) == skeleton(search.result) == skeleton(SPARSE.graph)
    assert skeleton(run(f"{FGES} --default --numberResampling 30 --resamplingEnsemble 1")) > skeleton(ported)


def test_rows_are_replaced_only_when_asked(run):
    whole = run(f"{FGES} --numberResampling 4 --seed 1700000000123")
    assert len(set(whole.resamples)) == 1 and "Each resample is the whole table" in str(whole)
    assert len(set(run(f"{FGES} --numberResampling 8 --resamplingWithReplacement").resamples)) > 1
    half = run(f"{FGES} --numberResampling 8 --percentResampleSize 30 --addOriginalDataset")
    assert len(half.resamples) == 9 and len(set(half.resamples)) > 1 and half.resamples[-1] == whole.resamples[0]


def test_each_resample_can_be_read():
    search = search_of(collider())
    search.set_bootstrapping(3, percent_resample_size=90, with_replacement=False)
    search.run_boss()
    assert all("C --> D" in str(search.bootstrap_graph(index)) for index in range(4))
    assert "digraph" in search.bootstrap_dot(0)
    with pytest.raises(InputError, match="from 0 to 3"):
        search.bootstrap_graph(4)


def test_added_tiers_join_the_loaded_ones(tmp_path):
    (tmp_path / "k.txt").write_text("addtemporal\n1 A\n2 B\n")
    search = search_of(chain())
    search.load_knowledge(tmp_path / "k.txt")
    search.add_to_tier(0, "C")
    search.run_boss()
    assert search.result.tiers == (("C",), ("A",), ("B",)) and "C --> B" in edges(search.result)
    search.add_to_tier(2, "A")
    search.set_tier_forbidden_within(2)
    search.run_boss()
    assert edges(search.result) == {"C --> A", "C --> B"}


def test_the_java_graph_prints_as_in_tetrad():
    search = search_of(collider())
    search.run_boss()
    assert str(search.get_java()).startswith("Graph Nodes:\nA;B;C;D\n\nGraph Edges:\n1. A --> C\n")
    assert search.result.graph == search.get_java() == read_graph(search.get_java())


def test_a_wrong_graph_fails_the_markov_check():
    search = search_of(collider())
    search.run_boss()
    assert search.markov_check(search.get_java()).frac_dep_ind == 0
    assert search.markov_check(fit(linear("AB BC CD"), "boss")).frac_dep_ind > 0.3


def test_the_older_arguments_of_pc_choose_plain_pc():
    search = search_of(collider())
    search.run_pc(conflict_rule=2, guarantee_cpdag=False)
    settings = search.result.winner.configuration.settings
    assert (search.result.winner.algorithm, settings["conflictRule"], settings["usePseudoinverse"]) == (
        "pc-stable",
        2,
        True,
    )


def test_factors_through_tetrad_search():
    search = TetradSearch(factors().assign(noise=np.random.default_rng(9).normal(size=1500)))
    with pytest.warns(match="No factor was found for noise"):
        search.run_fofc()
    assert "(L1);(L2);(L3)" in search.get_string() and "(L1)" in search.get_dag_string()


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        ("run_ccd", "feedback loops"),
        ("run_lingd", "feedback loops"),
        ("run_fcit", "newer Tetrad"),
        ("use_basis_function_lrt", "newer Tetrad"),
    ],
)
def test_what_cannot_be_had_is_refused_with_the_reason(method, reason):
    with pytest.raises(InputError, match=reason):
        getattr(search := TetradSearch(chain()), method)()
    assert not hasattr(search, method)


def test_special_algorithms_say_what_they_need(run):
    for name, message in (("ccd", "CCD finds feedback"), ("svar-fci", "option lags"), ("images", "in subject")):
        with pytest.raises(InputError, match=message):
            fit(chain(), name)
    with pytest.raises(InputError, match="fas gives no directions"):
        discover(chain(), algorithms="fas")
    with pytest.raises(SearchError, match="every order of 12 variables"):
        run("--algorithm sp --score sem-bic-score")


def wrappers():
    for name in plain_tetrad.ALGORITHMS:
        record = ALGORITHMS[{"bfci": "boss-fci"}.get(name, name)]
        parts = {each.name: each.default for each in record.parameters if each.options}
        yield name, parts | ({"test": "fisher-z-test"} if name == "grasp" else {})
    for part in plain_tetrad.PARTS:
        yield ("fges", {"score": part}) if part.endswith("score") else ("fas", {"test": part})


@pytest.mark.parametrize(("name", "parts"), list(wrappers()), ids=str)
def test_every_flag_of_tetrads_wrappers_is_accepted_at_its_default(run, name, parts):
    flags = plain_tetrad.in_worker(plain_tetrad.flags_of, [name, *parts.values()]) | parts
    flags |= {"timeLag": "1"} if name == "svar-fci" else {}
    line = " ".join(f"--{flag}" + f" {value}" * (value != "true") for flag, value in flags.items() if value != "false")
    discrete = re.search("bdeu|disc-bic|square", line)
    frame = (collider(rows=60) > 0).astype(int) if discrete else collider(rows=60)
    assert (
        theirs(run(f"--algorithm {name} {line}", frame, "discrete" if discrete else "continuous").winner.algorithm)[0]
        == name
    )


@pytest.mark.parametrize(
    "name", [name for name, record in ALGORITHMS.items() if record.backend == "tetrad" and not record.only_in_fit]
)
def test_a_printed_line_has_only_flags_that_tetrad_knows(name):
    configuration = parse_configuration(name, table_of(collider()).sample)
    line = causal_cmd_line(configuration, "continuous").split("#")[0]
    flags = causal_cmd.parse(line.split()[1:])
    parts = [flags.pop(part) for part in ("algorithm", "score", "test") if part in flags]
    known = plain_tetrad.in_worker(plain_tetrad.flags_of, parts)
    assert flags.keys() - known.keys() <= {"dataset", "delimiter", "data-type", "experimental"}
    assert name != "grasp" or parts[-1] == "fisher-z-test"


def test_no_line_is_printed_that_the_other_tool_cannot_run():
    def lines(text):
        configuration = parse_configuration(text, table_of(collider()).sample)
        return bool(causal_cmd_line(configuration, "continuous")), bool(py_tetrad_lines(configuration, "continuous"))

    assert lines("boss score=basis-bic") == (False, True)
    assert lines("lv-lite") == lines("pc conflictRule=2") == lines("boss-fci numStarts=3") == (True, False)


@pytest.mark.parametrize("switch", ["--useBes false", "--useBes=no", "--default false", "--addOriginalDataset false"])
def test_a_switch_with_a_value_is_refused(run, switch):
    with pytest.raises(InputError, match="takes no value"):
        run(f"--algorithm boss --score sem-bic-score {switch}")


def test_dagma_gives_a_dag_unless_asked_for_its_class(run):
    assert run("--algorithm dagma", chain()).graph.kind == "dag"
    assert run("--algorithm dagma --cpdag", chain()).graph.kind == "cpdag"


def test_an_interventions_blanks_mean_that_there_was_none(run, tmp_path):
    rng = np.random.default_rng(0)
    dose, given = rng.uniform(1, 3, 600), rng.random(600) < 0.5
    frame = pd.DataFrame({"dose": np.where(given, dose, np.nan), "y": given * dose + rng.standard_normal(600)})
    (tmp_path / "m.json").write_text(
        json.dumps({"interventions": [{"value": {"name": "dose", "discrete": False}, "status": None}]})
    )
    flags = "--algorithm fges --score dg-bic-score --default"
    result = run(f"{flags} --metadata {tmp_path}/m.json", frame)
    by_hand = frame.fillna(0).assign(dose_s=given.astype(int))
    assert result.graph == run(f"{flags} --numCategories 2", by_hand, "mixed").graph
    assert [(column.name, column.blanks) for column in result.columns] == [("dose", 0), ("y", 0), ("dose_s", 0)]


def test_the_output_never_replaces_an_input_and_its_json_is_read_back(tmp_path):
    table = saved(collider(), tmp_path, "p_out.txt").read_text()
    line = (
        f"causal-cmd --dataset p_out.txt --data-type continuous --delimiter comma {FGES} --json-graph --prefix".split()
    )
    assert command(*line, "p", cwd=tmp_path).returncode == 2 and (tmp_path / "p_out.txt").read_text() == table
    assert command(*line, "q", "-out", "results", cwd=tmp_path).returncode == 0
    assert edges(read_graph(tmp_path / "results/q_graph.json")) == {"A --> C", "B --> C", "C --> D"}
