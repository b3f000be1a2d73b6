"""Indicators, columns computed from others, and repeated rows."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from support import chain, command, saved, table_of
from tetradauto import Knowledge, check, discover, effect, fit, load_run
from tetradauto.data.options import TableOptions
from tetradauto.data.repeats import rows_to_keep
from tetradauto.data.table import Fingerprint, load_table
from tetradauto.data.tidying import as_in_graph
from tetradauto.runs.preparing import Preparation
from tetradauto.runs.study import bound_to

LAST = Knowledge(tiers=[["start", "size"], ["end"], ["made"]])


def prepared(frame, knowledge=None, earlier=None, **options):
    """The table, the knowledge and the notes with which `discover` would begin."""
    preparation = Preparation(knowledge or Knowledge(), TableOptions(**options), True, lambda *_: True)
    table = load_table(frame, TableOptions(**options), earlier, preparation.choices)
    defined, _, notes = preparation.defined(table)
    return table, bound_to(table, defined), " ".join([*table.notes, *notes])


def used(table):
    return {table.names[j] for j in table.used}


def plots(rows=400, **coding):
    rng = np.random.default_rng(0)
    soil, rain = rng.integers(4, size=rows), rng.normal(size=rows)
    marks = pd.get_dummies(np.array(["clay", "loam", "peat", "sand"])[soil], **{"prefix": "soil"} | coding)
    return marks.assign(rain=rain, crop=np.array([0, 3, 1, -2])[soil] + rain + rng.normal(size=rows))


def measured(formula, digits=0, rows=300):
    rng = np.random.default_rng(0)
    start, size = rng.normal([[170], [70]], 10, (2, rows)).round(digits)
    end = (0.8 * start + rng.normal(30, 6, rows)).round(digits)
    return pd.DataFrame({"start": start, "size": size, "end": end}).assign(made=formula)


def network(rng, rows, columns, levels, evenness):
    cells = [rng.integers(levels, size=rows)]
    for _ in range(columns - 1):
        parents = cells[rng.integers(len(cells))] * levels + cells[rng.integers(len(cells))]
        chances = rng.dirichlet(np.full(levels, evenness), levels**2).cumsum(axis=1)
        cells.append((rng.random((rows, 1)) > chances[parents, :-1]).sum(axis=1))
    return np.array(cells, float)


@pytest.mark.parametrize(
    ("coding", "name"),
    [
        ({}, "soil"),
        ({"drop_first": True, "dtype": int}, "soil"),
        ({"prefix_sep": "", "dtype": float}, "soil"),
        ({"prefix": None}, "clay_or_loam_or_peat_etc"),
    ],
)
def test_indicators_are_one_category(coding, name):
    table, _, notes = prepared(plots(**coding))
    assert used(table) == {name, "rain", "crop"} and len(table.columns[-1].labels) == 4 and "one category" in notes


def test_a_category_beside_its_indicators_is_used_as_it_is():
    frame = plots()
    assert used(prepared(frame.assign(ground=frame.iloc[:, :4].idxmax(axis=1)))[0]) == {"ground", "rain", "crop"}


def test_a_blank_indicator_leaves_the_category_blank_only_without_a_mark():
    frame = plots(dtype=float)
    frame.loc[:39, "soil_clay"] = np.nan
    assert prepared(frame)[0].columns[-1].blanks == (frame.iloc[:40, 1:4].sum(axis=1) == 0).sum()


def test_other_marks_stay_apart():
    ticks = pd.DataFrame(np.random.default_rng(0).random((200, 4)) < 0.1).add_prefix("pet_")
    assert used(prepared(ticks)[0]) == set(ticks)
    assert used(prepared(plots(), categorical="soil_clay")[0]) == set(plots())


@pytest.mark.parametrize("name", ["soil", "soil_*", "soil_peat"])
def test_knowledge_of_an_indicator_holds_for_its_category(name):
    table, known, _ = prepared(plots(), Knowledge(tiers=[[name], ["crop"]]))
    assert "soil" in used(table) and known.forbidden[table.names.index("crop"), table.names.index("soil")]


@pytest.mark.parametrize("known", [{"tiers": ["soil_clay", "soil_loam"]}, {"forbidden": [("soil_clay", "crop")]}])
def test_indicators_that_the_knowledge_tells_apart_stay_apart(known):
    assert used(prepared(plots(), Knowledge(**known))[0]) == set(plots())


@pytest.mark.parametrize(
    "frame",
    [
        measured(lambda t: t.end - t.start),
        measured(lambda t: (t.end - t.start).round(), digits=2),
        measured(lambda t: t.mean(axis=1).round(1), rows=60),
    ],
)
def test_the_knowledge_says_which_column_of_a_sum_is_set_aside(frame):
    assert used(prepared(frame, LAST)[0]) == {"start", "size", "end"}
    assert used(prepared(frame, Knowledge(before=[("*", "end")]))[0]) == {"start", "size", "made"}
    assert "cannot say which" in prepared(frame)[2]


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (lambda t: (t["size"] / t.start).round(3), "made is size / start"),
        (lambda t: (t["size"] / (t.start / 100) ** 2).round(1), "made is a constant * size / start^2"),
        (lambda t: t["size"] * t.start, "made is size * start"),
    ],
)
def test_a_ratio_has_just_its_parts_as_causes(formula, text):
    _, known, notes = prepared(measured(formula), LAST)
    assert text in notes and known.required[:, 3].tolist() == [1, 1, 0, 0] and known.forbidden[2, 3]
    _, known, notes = prepared(measured(formula))
    assert not known.required.any() and "cannot say which" in notes


def test_a_close_link_is_no_formula():
    noise = np.random.default_rng(1).normal(size=300)
    for formula in (lambda t: t.end - t.start + 0.2 * noise, lambda t: t["size"] / t.start * (1 + 0.01 * noise)):
        table, _, notes = prepared(measured(formula, digits=2).round(4), LAST)
        assert len(table.used) == 4 and not notes


@pytest.mark.parametrize("times", [8, [2] + [1] * 9, [1, 2, 3, 4, 5]])
def test_copies_are_left_out(times):
    for frame in (chain(rows=300), pd.DataFrame(np.random.default_rng(0).choice(list("abcd"), (300, 12)))):
        copied = frame.loc[frame.index.repeat(np.resize(times, 300))].rename(columns="c{}".format)
        table, _, notes = prepared(copied.assign(id=range(len(copied))))
        assert table.sample.rows == 300 and "keep_repeats" in notes
    assert prepared(copied, keep_repeats=True)[0].sample.rows == len(copied)
    assert prepared(copied, lags=1)[0].sample.rows == len(copied) - 1


def test_a_table_repeated_whole_keeps_its_own_ties():
    cells = network(np.random.default_rng(0), 500, 5, 3, 1)
    assert (np.tile(cells, 3)[:, rows_to_keep(list(np.tile(cells, 3)))].sum(axis=1) == cells.sum(axis=1)).all()


def test_ordinary_ties_stay():
    rng = np.random.default_rng(0)
    for _ in range(100):
        shape = map(rng.choice, ([60, 500, 3000], [3, 5, 8, 20], [2, 3, 10], [0.03, 0.3, 1]))
        assert rows_to_keep(list(network(rng, *shape))) is None
    assert rows_to_keep(list((10 * chain(rows=5000)).round().to_numpy().T)) is None
    assert rows_to_keep(list(np.tile(np.indices((3, 3, 4), float).reshape(3, -1), 5))) is None


def test_a_run_that_began_untidied_goes_on_so():
    frame = pd.concat([plots()] * 2)
    plain = table_of(frame)
    for columns in ((), plain.columns):
        assert prepared(frame, earlier=Fingerprint(columns, plain.digest))[0].digest == plain.digest


def test_a_graph_without_its_run_gets_the_columns_that_it_joins():
    assert used(load_table(plots(), choices=partial(as_in_graph, {"soil", "crop"}))) == {"soil", "rain", "crop"}
    assert used(load_table(plots(), choices=partial(as_in_graph, {"soil_clay", "crop"}))) == set(plots())
    for joined in ({"start", "end"}, {"start", "made"}, {"made", "end"}):
        table = load_table(measured(lambda t: t.end - t.start), choices=partial(as_in_graph, joined))
        assert used(table) == joined | {"size"}


def test_a_tidied_run_answers_from_the_original_table_and_resumes(tmp_path):
    path, run = saved(frame := pd.concat([plots()] * 2), tmp_path), tmp_path / "run"
    (known := tmp_path / "known.txt").write_text("exogenous\nsoil_* rain\n")
    printed = command("discover", path, "--knowledge", known, "--algorithms", "order", "--trials", 1, "--out", run)
    assert "is a level of soil" in printed.stdout + printed.stderr
    result = load_run(run)
    assert result.rows == 400 and {edge[:2] for edge in result.graph.edges} == {("soil", "crop"), ("rain", "crop")}
    assert effect(run, "rain", "crop").adjustment == ("soil",) and not check(result, frame).violations
    again = discover(path, knowledge=known, algorithms="order", trials=1, out=run, resume=True)
    assert again.trials == result.trials
    assert fit(frame, "boss").rows == 800


def test_the_check_lets_exogenous_columns_be_correlated_and_takes_a_formula_as_given():
    rng = np.random.default_rng(0)
    height = rng.normal(1.7, 0.1, 600)
    frame = pd.DataFrame({"height": height, "weight": 40 * height + rng.normal(0, 9, 600)})
    frame = frame.assign(bmi=frame.weight / height**2, pulse=frame.weight + rng.normal(0, 20, 600))
    known = Knowledge(exogenous=["height", "weight"], tiers=[["height", "weight"], ["bmi"]])
    result = discover(frame, knowledge=known, trials=1)
    assert result.unmodelled == ("height", "weight", "bmi")
    assert not result.check.violations and not check(result, frame).violations
    assert check(result.graph, frame).violations


def test_a_count_of_ticked_boxes_is_set_aside():
    boxes = pd.DataFrame(np.random.default_rng(0).random((500, 3)) < [0.2, 0.4, 0.5], columns=["a", "b", "c"])
    frame = boxes.replace({True: "yes", False: "no"}).assign(risks=boxes.sum(axis=1))
    assert [column.set_aside[:12] for column in prepared(frame)[0].columns] == ["", "", "", "is a + b + c"]
