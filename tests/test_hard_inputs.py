"""Inputs that break other tools, through Python, the command line and R."""

import itertools
import json
import subprocess

import numpy as np
import pandas as pd
import pytest

from r_support import environment
from support import HUNG, chain, collider, command, cut, edges, linear, saved, skeleton
from tetradauto import InputError, SearchError, compare, discover, export, load_run, read_graph, simulate
from tetradauto.api.exchange import TEXT_FORMATS, parse_graph

AWKWARD = ["blood pressure", "R&D", "âge", "a.b", "a b", "x*", "t:1", "p44/42", "<b>", "=1+1"]
IN_R = """given <- commandArgs(TRUE); frame <- read.csv(given[1], check.names = FALSE, na.strings = "")
stopping <- function(status) function(error) { message(conditionMessage(error)); quit(status = status) }
tryCatch(print(summary(do.call(tetradauto::discover, c(list(frame), jsonlite::fromJSON(given[2]))))),
  tetradauto_input_error = stopping(2), tetradauto_search_error = stopping(1))"""


@pytest.fixture(params=["Python", "command line", "R"])
def run(request, tmp_path):
    """Returns the result in the run's folder, and what was printed. Each interface's errors are raised as Python's."""
    numbers = itertools.count(1)

    def search(frame, knowledge=None, **options):
        out, file = tmp_path / f"run{next(numbers)}", saved(frame, tmp_path)
        options = {"trials": 2, "seed": 0, "workers": 1, "out": str(out)} | options
        if knowledge:
            (tmp_path / "k.txt").write_text(knowledge)
            options["knowledge"] = str(tmp_path / "k.txt")
        if request.param == "Python":
            return (result := discover(frame, **options)), str(result)
        if request.param == "R":
            (tmp_path / "run.R").write_text(IN_R)
            line, home = ["Rscript", tmp_path / "run.R", file, json.dumps(options)], request.getfixturevalue("home")
            done = subprocess.run(line, env=environment(home, LC_ALL="C.UTF-8"), capture_output=True, text=True)
        else:
            flags = (
                f"--{name.replace('_', '-')}" + f"={value}" * (value is not True) for name, value in options.items()
            )
            done = command("discover", file, *flags)
        assert "Traceback" not in done.stderr
        if done.returncode:
            raise {1: SearchError, 2: InputError}[done.returncode](done.stderr)
        return load_run(out), done.stdout

    return search


def test_tiers_win_the_disagreement_is_noted_and_case_does_not_matter(run):
    result, printed = run(linear("AC BC"), "addtemporal\n1 c\n2 a b")
    assert {"C --> A", "C --> B"} <= edges(result)
    assert "The data disagree with the knowledge: they favour A --> C, B --> C" in printed


def test_a_pag_keeps_a_required_edge_and_takes_no_tier_for_a_cause(run):
    frame = linear("AB BC UE UF", extra="D").drop(columns="U")
    result, printed = run(frame, "addtemporal\n1 E\n2 F\nrequiredirect\nA D", latent=True)
    assert ("A", "D", "-->", None, None, True) in result.edges and "assumed" in printed
    assert "E o-> F" in edges(result)


@pytest.mark.parametrize(
    ("knowledge", "message"),
    [
        ("addtemporal\n1 Agee", "line 2: there is no column 'Agee'. Did you mean 'age'"),
        ("addtemporal\n1 age\n2 B\nrequiredirect\nB age", "(?=.*line 5)(?=.*line 2)(?=.*line 3)"),
        ("requiredirect\nage B\nB C\nC age", "(?=.*cycle)(?=.*line 2)(?=.*line 3)(?=.*line 4)"),
    ],
)
def test_wrong_knowledge_is_refused_by_line(run, knowledge, message):
    with pytest.raises(InputError, match=message):
        run(chain().rename(columns={"A": "age"}), knowledge)


def test_useless_columns_are_set_aside_once_and_stay_in_the_exports(run):
    frame = chain().eval("total = A + B").assign(same=7, twin=lambda t: t.C, row=range(1, 501), void=np.nan)
    result, printed = run(frame := frame.assign(flag=(frame.index == 3).astype(int)))
    assert skeleton(result) == {"AB", "BC"}
    for reason in (
        "total is an exact linear function of A, B",
        "same is constant",
        "twin is a copy of C",
        "flag is constant but for one row",
        "row is a row number",
        "void is blank",
    ):
        assert printed.count(reason) == 1
    for format in TEXT_FORMATS.keys() - {"csv"}:
        assert set(parse_graph(export(result, format), format).nodes) == set(frame), format


def test_blanks_cost_no_row_and_make_no_category(run):
    frame = chain()
    frame["B"] = cut(frame.B).map({"c0": "None", "c1": "NA", "c2": "EU"})
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.15)
    result, printed = run(frame)
    assert result.rows == len(frame.dropna(how="all")) and result.columns[1].labels == ("EU", "NA", "None")
    assert {"AB", "BC"} <= skeleton(result) and "drawn from the other columns" in printed


def test_a_wide_short_table_with_a_code_for_blanks(run):
    genotypes = pd.DataFrame(np.random.default_rng(0).choice(4, (40, 50), p=[0.4, 0.35, 0.2, 0.05])).add_prefix("snp")
    result, _ = run(genotypes, na=3, trials=1, trial_limit=HUNG)
    assert {column.labels for column in result.columns} == {("0", "1", "2")} and len(result.edges) < 15
    result, _ = run(genotypes.iloc[:, :2].assign(snp1=[0, 1, 2, 3] * 10), na="snp0=3")
    assert [len(column.labels) for column in result.columns] == [3, 4]


def test_awkward_names_change_nothing_and_stay_text(run, tmp_path):
    plain = linear("AC BC CD DE EG FG GH HI IJ")
    result, _ = run(plain.set_axis(AWKWARD, axis=1))
    assert result.graph == discover(plain, trials=2).graph.renamed(AWKWARD)
    assert ",'=1+1," in (tmp_path / "run1/edges.csv").read_text()
    assert edges(read_graph(tmp_path / "run1/edges.csv")) == edges(result)
    aliases = json.loads((tmp_path / "run1/run.json").read_text())["aliases"]
    in_tetrad = result.graph.renamed([aliases.get(name, name) for name in AWKWARD])
    assert edges(read_graph(tmp_path / "run1/graph.txt")) == edges(in_tetrad)
    assert compare(tmp_path / "run1/graph.txt", result).metrics.shd == 0
    with pytest.raises(InputError, match="more than one column named A"):
        run(chain().set_axis(list("ABA"), axis=1))


def test_each_type_is_shown_with_how_to_change_it(run):
    rng = np.random.default_rng(0)
    survey = {
        "age": rng.integers(18, 90, 200),
        "rating": rng.integers(1, 6, 200),
        "region": rng.choice([11, 24, 32, 44, 53, 75], 200),
        "visit": pd.date_range("2020-01-01", periods=200).strftime("%d/%m/%Y"),
        "remark": [f"said thing {i}" for i in range(200)],
    }
    _, printed = run(pd.DataFrame(survey), categorical="region")
    for line in ("continuous: age", "ordinal: rating (5)", "categorical: region (6)", "To change a type"):
        assert line in printed
    assert "visit holds dates" in printed and "remark is free text" in printed


def test_a_seed_repeats_on_weak_effects(run):
    frame = simulate(nodes=6, rows=150, weakest=0.05).data.round(4)
    result, again = run(frame, trials=4, seed=3)[0], discover(frame, trials=4, seed=3)
    assert (result.edges, result.probabilities) == (again.edges, again.probabilities)


def test_independent_columns_give_an_empty_graph(run):
    result, _ = run(linear("", extra="ABCD"))
    assert (result.graph.nodes, result.graph.edges) == (tuple("ABCD"), ())


def test_a_small_space_is_used_up_and_a_failed_search_gives_its_reasons(run):
    three = "grasp score=sem-bic penaltyDiscount=2 numStarts=1 useDataOrder=true"
    result, printed = run(collider(), algorithms=three, trials=50)
    assert sorted(trial.configuration.settings["graspDepth"] for trial in result.trials) == [1, 2, 3]
    assert "all 3 configurations were tried" in printed
    with pytest.raises(SearchError, match="dagma: ran past its limit"):
        run(chain(), algorithms="dagma", trial_limit="1ms", trials=1)


@pytest.mark.parametrize("cell", ["12,5 kg", "<0.01"])
def test_a_mistyped_number_is_named(run, cell):
    frame = chain()
    with pytest.raises(InputError, match=f"'C' holds numbers, but also '{cell}'"):
        run(frame.assign(C=frame.C.astype(object).mask(frame.index == 7, cell)))
