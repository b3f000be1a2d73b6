import gzip
import re

import numpy as np
import pandas as pd
import pytest

from support import chain, cut, saved, table_of
from tetradauto import InputError


@pytest.fixture
def frame():
    table = chain(rows=60).round(3)
    return table.assign(B=cut(table.B)).rename(columns={"A": "âge"})


def columns(source, **options):
    return {column.name: column for column in table_of(source, **options).columns}


SAVED = {
    "tabs": lambda frame: frame.to_csv(index=False, sep="\t").encode(),
    "spaces": lambda frame: frame.to_string(index=False).encode(),
    "semicolons and decimal commas": lambda frame: frame.to_csv(index=False, sep=";", decimal=",").encode(),
    "quoted decimal commas": lambda frame: frame.to_csv(index=False, decimal=",").encode(),
    "byte-order mark": lambda frame: frame.to_csv(index=False).encode("utf-8-sig"),
    "utf-16": lambda frame: frame.to_csv(index=False, sep="\t").encode("utf-16"),
    "windows": lambda frame: frame.to_csv(index=False, lineterminator="\r\n").encode("cp1252"),
    "title": lambda frame: ("Study of 2020, wave 1\n\nExported,,\n" + frame.to_csv(index=False)).encode(),
    "empty rows": lambda frame: frame.to_csv(index=False).replace("\n", "\n\n,,\n", 5).encode(),
    "empty last column": lambda frame: frame.to_csv(index=False).replace("\n", ",\n").encode(),
    "stray spaces": lambda frame: frame.to_csv(index=False).replace(",", " , ").encode(),
    "old Mac line ends": lambda frame: frame.to_csv(index=False, lineterminator="\r").encode(),
    "units": lambda frame: frame.to_csv(index=False).replace("\n", "\nyears,,kg/m2\n", 1).encode(),
    "dashes for units": lambda frame: frame.to_csv(index=False).replace("\n", "\n-,,-\n", 1).encode(),
    "footnotes": lambda frame: (frame.to_csv(index=False) + "\nSource: the clinic\nAll ages,,\n").encode(),
    "a labelled total": lambda frame: (frame.to_csv(index=False) + "Total,,5.5\nMean:,,0.1\nSD,,1\n").encode(),
    "a bare total": lambda frame: (frame.to_csv(index=False) + f"{frame['âge'].sum()},,{frame.C.sum()}\n").encode(),
    "two files joined": lambda frame: (frame[:9].to_csv(index=False) + frame[9:].to_csv(index=False)).encode(),
    "brackets": lambda frame: re.sub(r"-([\d.]+)", r"(\1)", frame.to_csv(index=False)).encode(),
    "trailing minus": lambda frame: re.sub(r"-([\d.]+)", r"\1-", frame.to_csv(index=False)).encode(),
    "full-width digits": lambda frame: frame.to_csv(index=False).replace("1", "\uff11", 3).encode(),
    "a unit in each cell": lambda frame: frame.assign(C=frame.C.map("{} kg".format)).to_csv(index=False).encode(),
    "comments": lambda frame: frame.to_csv(index=False).replace("\n", "\n// a note\n", 2).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(frame, tmp_path, way):
    (tmp_path / "t.csv").write_bytes(SAVED[way](frame))
    table, clean = table_of(tmp_path / "t.csv"), table_of(frame)
    assert table.columns == clean.columns
    np.testing.assert_allclose(table.sample.values, clean.sample.values)


def test_gzip(frame, tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(frame.to_csv(index=False).encode()))
    assert table_of(tmp_path / "t.csv.gz").columns == table_of(frame).columns


def test_types_are_inferred_and_can_be_overridden(tmp_path):
    rng = np.random.default_rng(0)
    survey = pd.DataFrame(
        {
            "age": rng.integers(18, 90, 200),
            "rating": rng.integers(1, 6, 200),
            "region": rng.choice(np.arange(101, 131), 200),
            "visit": pd.date_range("2020-01-01", periods=200).strftime("%d/%m/%Y"),
            "remark": [f"said thing {i}" for i in range(200)],
        }
    )
    found = columns(saved(survey, tmp_path))
    assert [column.type for column in found.values()] == ["continuous", "ordinal", "continuous", None, None]
    assert "dates" in found["visit"].set_aside and "free text" in found["remark"].set_aside
    found = columns(survey, categorical="Region", continuous=["rating"], exclude="age")
    assert (found["region"].type, found["rating"].type, found["age"].set_aside) == (
        "categorical",
        "continuous",
        "was excluded",
    )


def test_a_frame_keeps_the_order_of_its_factors():
    grade = pd.Categorical(["low", "high", "mid", None] * 5, ["low", "mid", "high"], ordered=True)
    table = table_of(chain(rows=20).assign(A=grade, B=pd.array([True, None, False, True] * 5, "boolean")))
    np.testing.assert_array_equal(table.sample.values[:2, :4], [[0, 2, 1, np.nan], [1, np.nan, 0, 1]])
    assert table.sample.types[:2] == ("ordinal", "categorical")


def test_na_is_a_label_unless_the_file_uses_it_for_blanks(frame, tmp_path):
    frame["B"] = ["NA", "EU", "None"] * 20
    table = table_of(saved(frame, tmp_path))
    assert table.columns[1].labels == ("EU", "NA", "None") and "kept as a category" in table.notes[0]
    table = table_of(saved(frame.assign(C=frame.C.astype(object).mask(frame.index < 3, "NA")), tmp_path))
    assert table.columns[1].labels == ("EU", "None") and "read as a blank" in table.notes[0]
    assert table.columns[2].blanks == 3 and table.sample.rows == 60


def test_blank_codes_hold_for_all_columns_or_for_one():
    codes = pd.DataFrame(np.random.default_rng(0).integers(4, size=(60, 3)), columns=list("abc"))
    threes = (codes == 3).sum().tolist()
    assert [column.blanks for column in columns(codes, na=3).values()] == threes
    for na in ("b=3", {"b": 3}):
        assert [column.blanks for column in columns(codes, na=na).values()] == [0, threes[1], 0]


def test_case_joins_words_but_not_short_codes(frame):
    found = columns(frame.assign(B=["Yes", "yes", "NO", "no", "no"] * 12, C=["AA", "Aa", "aa"] * 20))
    assert (len(found["B"].labels), len(found["C"].labels)) == (2, 3)


def test_labels_that_look_the_same_are_one(frame):
    typed = ["São Paulo", "Sa\u0303o Paulo", "São\u00a0Paulo", "são paulo.", "\uff2cima", "Lima\0", "Lima", "São Paulo"]
    assert columns(frame[:56].assign(B=typed * 7))["B"].labels == ("Lima", "São Paulo")


def test_true_and_false_keep_their_words_and_a_spreadsheet_error_is_a_blank(frame, tmp_path):
    found = columns(saved(frame.assign(B=frame.C > 0, C=["#DIV/0!", *frame.C[1:]]), tmp_path))
    assert (found["B"].labels, found["C"].type, found["C"].blanks) == (("false", "true"), "continuous", 1)


def test_a_case_at_the_edge_is_not_taken_for_a_margin(frame):
    rated = frame[["B", "âge", "C"]].assign(B=["Good", "Average"] * 30)
    assert table_of(rated).sample.rows == table_of(rated.assign(B=[*rated.B[1:], "Max"])).sample.rows == 60
    with pytest.raises(InputError, match="'C' holds numbers, but also 'refused'"):
        table_of(frame.assign(C=["refused", *frame.C[1:]]))


@pytest.mark.parametrize("cell", ["12,5 kg", "<0.01"])
def test_a_mistyped_number_is_named(frame, tmp_path, cell):
    frame["C"] = frame.C.astype(object).mask(frame.index == 7, cell)
    with pytest.raises(InputError, match=f"'C' holds numbers, but also '{cell}'"):
        table_of(saved(frame, tmp_path))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("C", "B", 1), "more than one column named B"),
        (lambda text: text + "1,c0,2,3\n", "line 62 has 4 cell"),
        (lambda text: text + "1,2\n", "line 62 has 2 cell"),
        (lambda text: text + "Wave 2\n1,c0,2\n", "line 62 has 1 cell"),
        (lambda text: text + "inf,c0,2\n", "infinite"),
        (lambda text: "", "no table"),
        (lambda text: "a,b\n1,2\n", "1 row"),
        (lambda text: "0.5,1.5\n" * 20, "starts with numbers"),
    ],
)
def test_a_bad_file_gets_its_cause(frame, tmp_path, spoil, message):
    (tmp_path / "t.csv").write_text(spoil(frame.to_csv(index=False)))
    with pytest.raises(InputError, match=message):
        table_of(tmp_path / "t.csv")
