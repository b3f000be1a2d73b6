"""A run folder destroys nothing, can be shared, and opens in every later release."""

import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from support import chain, collider, command, edges, saved
from tetradauto import InputError, Knowledge, check, discover, draw, effect, export, fit, load_run, write_tetrad

FORMAT_1 = Path(__file__).parent / "format_1"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["trials.csv", "edges.csv", "bootstrap.csv"])
def test_the_table_is_never_replaced(tmp_path, name):
    table, before = saved(chain(), tmp_path, name), contents(tmp_path)
    (tmp_path / "link").symlink_to(tmp_path)
    for out in (tmp_path, tmp_path / "link"):
        with pytest.raises(InputError, match=name) as error:
            discover(table, trials=1, out=out, overwrite=True)
        assert "--overwrite" not in str(error.value)
    (tmp_path / "link").unlink()
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["report.html", "bootstrap.csv", "run.json", "graph.txt", "journal.jsonl"])
def test_a_users_file_with_a_runs_name_is_never_replaced(tmp_path, name):
    result = fit(chain(), "boss", out=tmp_path)
    (tmp_path / name).write_text("my own work\n")
    before = contents(tmp_path)
    for write in (
        lambda: fit(chain(), "boss", out=tmp_path, overwrite=True),
        lambda: result.save(tmp_path, overwrite=True),
    ):
        with pytest.raises(InputError, match=f"{name} is not a run's own file"):
            write()
    assert contents(tmp_path) == before


def test_no_other_command_replaces_its_input(tmp_path):
    table = saved(chain(), tmp_path, "t.data.txt")
    fit(table, "boss", out=(run := tmp_path / "run"))
    before = table.read_bytes(), contents(run)
    for write in (
        lambda: write_tetrad(table, tmp_path / "t", overwrite=True),
        lambda: export(run, "csv", out=table, overwrite=True),
        lambda: export(run, "json", out=run / "run.json", overwrite=True),
    ):
        with pytest.raises(InputError):
            write()
    assert (table.read_bytes(), contents(run)) == before


def test_a_folder_holds_no_cell_that_was_set_aside_and_no_absolute_path(tmp_path):
    (study := tmp_path / "clinic").mkdir()
    frame = collider(rows=24).assign(
        name=[f"Patient {chr(65 + row)}quux" for row in range(24)],
        record_no=range(7_310_001, 7_310_025),
        ward="Ward Zeta",
        doctor=["Dr Xu", "Dr Yi"] * 12,
    )
    (study / "t.csv").write_text(frame.to_csv(index=False) + "Exported by Wren\n")
    assert (
        command("discover", study / "t.csv", "--trials", 2, "--exclude", "doctor", "--out", study / "run").returncode
        == 0
    )
    everything = b"".join(contents(study / "run").values()).decode()
    assert [
        secret for secret in ("quux", "73100", "Zeta", "Dr Xu", "Wren", "clinic", tmp_path.name) if secret in everything
    ] == []
    moved = study.rename(tmp_path / "moved")
    assert effect(moved / "run", "C", "D").high > 0


def format_1_table():
    frame = pd.read_csv(FORMAT_1 / "table.csv", dtype={"postcode": str})
    return frame.assign(arm=pd.Categorical(frame.arm, ["Placebo", "Active"]))


def test_a_format_1_run_opens_whole(tmp_path):
    stored, result = json.loads((FORMAT_1 / "finished/run.json").read_text()), load_run(FORMAT_1 / "finished")
    assert stored["format"] == 1
    result.save(tmp_path)
    again = json.loads((tmp_path / "run.json").read_text())
    for plain in (stored, again):
        del plain["format"]
        plain["graph"].pop("latent", None)
        plain["columns"] = [column | {"labels": []} if column["set_aside"] else column for column in plain["columns"]]
    assert {(edge.pop("sign"), edge.pop("strength")) for edge in again["edges"]} == {(None, None)}
    arrows = [
        " ".join("{0}>{2}".format(*again["posterior"]["edges"][e]) for e in draw)
        for draw in again["posterior"]["draws"]
    ]
    assert {name: arrows if name == "draws" else again[name] for name in stored} == stored
    header, *rows = (FORMAT_1 / "finished/edges.csv").read_text().splitlines()
    assert (tmp_path / "edges.csv").read_text().splitlines() == [f"{header},sign,strength", *(f"{r},," for r in rows)]
    for name in ("trials.csv", "bootstrap.csv", "graph.txt"):
        assert (tmp_path / name).read_text() == (FORMAT_1 / "finished" / name).read_text()
    assert "<svg" in draw(result) and "winner" in str(result)
    frame = format_1_table()
    assert check(result, frame).tests and np.isfinite(effect(result, "arm", "pain", data=frame).low)


@pytest.mark.parametrize("finished", [True, False])
def test_a_format_1_run_goes_on_with_its_table_read_as_it_was(tmp_path, finished):
    earlier = load_run(run := shutil.copytree(FORMAT_1 / "finished", tmp_path / "run"))
    if not finished:
        (run / "run.json").unlink()
    known = Knowledge(tiers=[["arm", "age"], ["pain"]])
    result = discover(format_1_table(), knowledge=known, algorithms="order,pc,grasp", trials=6, out=run, resume=True)
    assert [trial.seconds for trial in result.trials[:4]] == [trial.seconds for trial in earlier.trials]
    assert len(result.trials) == 6 and edges(result) == edges(earlier) and load_run(run) == result


def test_a_killed_format_1_run_goes_on(tmp_path):
    run = shutil.copytree(FORMAT_1 / "killed", tmp_path / "run")
    earlier = [json.loads(line)["trial"]["seconds"] for line in (run / "journal.jsonl").read_text().splitlines()[1:]]
    frame = format_1_table()[["site", "arm", "age", "pain"]]
    result = discover(frame, algorithms="pc,grasp", trials=5, out=run, resume=True)
    assert len(result.trials) == 5 and sorted(trial.seconds for trial in result.trials[:3]) == sorted(earlier)


def test_a_result_that_the_first_release_pickled_opens_whole():
    pickled, stored = pickle.loads((FORMAT_1 / "finished.pickle").read_bytes()), load_run(FORMAT_1 / "finished")
    assert pickled == stored and str(pickled) == str(stored) and len(pickled.posterior.graphs()) > 50


def test_a_field_that_a_stored_run_lacks_gets_its_default_and_notes_keep_their_kinds(tmp_path):
    result = discover(collider(), knowledge=Knowledge(required=[("A", "B")]), trials=1, out=tmp_path)
    plain = json.loads((tmp_path / "run.json").read_text())
    del plain["tiers"], plain["stop_reason"], plain["trials"][0]["reason"]
    (tmp_path / "run.json").write_text(json.dumps(plain | {"a later field": 1}))
    again = load_run(tmp_path)
    assert again == replace(result, stop_reason="") and again.notes[-1].kind == "disagreement"
    assert (
        f'class="verdict poor">{again.notes[-1]}'.replace(">", "&gt;").replace('"&gt;', '">')
        in (tmp_path / "report.html").read_text()
    )
