import json
import shlex
import subprocess
import sys

import pytest

from support import HUNG, ROOT, collider, command, discrete_collider, edges, mixed_collider, saved, skeleton, table_of
from tetradauto import InputError, TetradSearch, discover, fit, read_graph, simulate, write_tetrad
from tetradauto.learners.registry import ALGORITHMS, parse_configuration
from tetradauto.learners.tetrad.names import RUNS
from tetradauto.porting.causal_cmd import run
from tetradauto.report.rerun import causal_cmd_line, py_tetrad_lines

TRUTH = {"A --> C", "B --> C", "C --> D"}


def causal_cmd(folder, line):
    return run([*shlex.split(line), "--out", str(folder), "--prefix", "p"])[0]


def test_causal_cmd_writes_its_files(tmp_path):
    text = collider().to_csv(sep="|", index=False, header=False)
    (tmp_path / "d.txt").write_text(f"% a comment\n{text}?|1|1|1\n")
    line = "--dataset d.txt --data-type continuous --delimiter pipe --no-header --comment-marker % --missing-marker ?"
    done = command(
        "causal-cmd",
        *line.split(),
        "--algorithm",
        "fges",
        "--score",
        "sem-bic-score",
        "--prefix",
        "p",
        "--json-graph",
        cwd=tmp_path,
    )
    assert done.returncode == 0 and edges(read_graph(tmp_path / "p_out.txt")) == {"C1 --> C3", "C2 --> C3", "C3 --> C4"}
    assert json.loads((tmp_path / "p_graph.json").read_text())["edgesSet"][0]["endpoint2"] == "ARROW"


def test_types_by_threshold_and_by_metadata(tmp_path):
    write_tetrad(mixed_collider(), tmp_path / "t")
    line = f"--dataset {tmp_path}/t.data.txt --data-type mixed --delimiter tab --algorithm"
    for rest in (
        "boss --score dg-bic-score --numCategories 3 --default",
        f"auto --trials 2 --metadata {tmp_path}/t.metadata.json",
    ):
        result = causal_cmd(tmp_path, f"{line} {rest}")
        assert edges(result) == TRUTH and [column.type for column in result.columns][:2] == [
            "categorical",
            "continuous",
        ]


@pytest.mark.parametrize(
    "flag", ["--external-graph g.txt", "--choose-dag-in-pattern", "--alpha 0.1", "--pcHeuristic 2"]
)
def test_an_unsupported_flag_is_named(tmp_path, flag):
    line = f"--dataset {saved(collider(), tmp_path)} --data-type continuous --delimiter comma"
    line += " --algorithm boss --score sem-bic-score"
    with pytest.raises(InputError, match=flag.split()[0]):
        causal_cmd(tmp_path, f"{line} {flag}")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "name",
    [
        "boss numStarts=2 useDataOrder=false",
        "fges penaltyDiscount=1",
        "pc alpha=0.05",
        "pc-stable",
        "cpc-stable",
        "pc-max",
        "boss-fci",
        "grasp",
        "gfci guaranteePag=true",
        "dagma cpdag=false",
    ],
)
def test_the_printed_lines_rerun_the_configuration(tmp_path, name):
    configuration = parse_configuration(name, table_of(collider()).sample)
    line = causal_cmd_line(configuration, "continuous").replace("DATA", str(saved(collider(), tmp_path)))
    assert causal_cmd(tmp_path, line.removeprefix("causal-cmd")).winner.configuration == configuration
    search = TetradSearch(collider())
    exec("\n".join(py_tetrad_lines(configuration, "continuous")), {"search": search})
    assert search.result.winner.configuration == configuration


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("method", [method for method in RUNS if method != "run_fofc"])
def test_each_run_method(method):
    search = TetradSearch(collider(noise="skewed", rows=2000))
    search.use_sem_bic()
    search.use_fisher_z(0.01)
    getattr(search, method)()
    assert skeleton(search.result) >= {"AC", "BC", "CD"} and "Graph Edges" in search.get_string()


def test_knowledge_bootstrap_and_tuning_through_tetrad_search():
    search = TetradSearch(discrete_collider())
    search.use_bdeu(sample_prior=1)
    search.add_to_tier(0, "D")
    search.add_to_tier(1.0, "C")
    search.set_bootstrapping(numberResampling=3, seed=1)
    search.run_boss()
    assert search.get_graph_to_matrix().iloc[3, 2] == 2 and "[D --> C]:1.0000" in search.get_string()
    search.clear_knowledge()
    search.run_auto(trials=2)
    assert edges(search.result) == TRUTH and "causal-cmd --dataset" in str(search.result)
    with pytest.raises(AttributeError, match="run_lv_lite"):
        search.run_fcit()
    with pytest.raises(InputError, match="sem_bic_rule=2 is not supported"):
        search.use_sem_bic(sem_bic_rule=2)


def test_beside_a_running_jvm_with_its_objects(tmp_path):
    write_tetrad(collider(), tmp_path / "t")
    script = f"""
import plain_tetrad as p, tetradauto
p.java().config.destroy_jvm = True  # As in a user's script. Left running, its threads can abort Python's exit.
known = p.tetrad("data.Knowledge")()
known.setRequired("A", "D")
search = tetradauto.TetradSearch(p.load(r"{tmp_path}/t.data.txt", 0))
search.set_knowledge(known)
search.use_sem_bic()
search.run_boss()
assert search.get_java().getNumEdges() == 4
assert tetradauto.read_graph(search.get_java()).edges == search.result.graph.edges
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT / "tests", check=True, timeout=HUNG)


def test_a_covariance_file_gives_what_its_table_gives(tmp_path):
    frame = simulate(nodes=9, degree=3, rows=200).data
    write_tetrad(frame, tmp_path / "t")
    for name in ("boss", "pc", "fci"):
        assert fit(tmp_path / "t.cov.txt", name).graph == fit(frame, name).graph
    result = discover(tmp_path / "t.cov.txt", trials=14)
    assert result.rows == 200 and not any(ALGORITHMS[trial.algorithm].needs_rows for trial in result.trials)
    for options in ({"algorithms": "ica-lingam"}, {"loss": "oct"}, {"bootstrap": 5}):
        with pytest.raises(InputError, match="covariance matrix"):
            discover(tmp_path / "t.cov.txt", **options)


@pytest.mark.parametrize("example", ["from_tetrad_files.sh", "from_causal_cmd.sh", "from_py_tetrad.py"])
def test_the_examples(tmp_path, example):
    program = sys.executable if example.endswith(".py") else "bash"
    done = subprocess.run(
        [program, ROOT / "examples" / example], cwd=tmp_path, capture_output=True, text=True, timeout=HUNG
    )
    assert done.returncode == 0 and "progression" in done.stdout, done.stderr
