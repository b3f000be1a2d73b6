"""Exports and habits of data entry. Each gives the clean file's table, or a message that names the cause."""

import bz2
import json
import lzma
import zipfile

import numpy as np
import pandas as pd
import polars
import pyarrow
import pyreadstat
import pytest
import zstandard

from support import chain, command, saved, table_of
from tetradauto import InputError, Knowledge, effect, fit, load_run

ROWS = 120
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def people(**extra):
    rng = np.random.default_rng(0)
    age = rng.integers(18, 80, ROWS)
    columns = {
        "age": age,
        "sex": rng.choice(["female", "male"], ROWS),
        "weight": (60 + 0.3 * age + rng.normal(0, 5, ROWS)).round(1),
    }
    return pd.DataFrame(
        columns | {"bp": rng.normal(120, 9, ROWS).round(1), "site": rng.choice(["east", "west"], ROWS)} | extra
    )


def ratings():
    return np.random.default_rng(1).integers(1, 6, ROWS)


def from_text(folder, text, name="t.csv"):
    (folder / name).write_text(text)
    return table_of(folder / name)


def column(table, name):
    return table.columns[table.names.index(name)]


def values(table, name):
    return table.sample.values[table.used.index(table.names.index(name))]


CLEAN = table_of(people())
HEADER, _, BODY = people().to_csv(index=False).partition("\n")


def test_a_header_with_two_unnamed_columns_is_no_title(tmp_path):
    table = from_text(tmp_path, f"age,,weight,,site\n{BODY}")
    assert table.names == ("age", "(column 2)", "weight", "(column 4)", "site")
    np.testing.assert_array_equal(table.sample.values, CLEAN.sample.values)


@pytest.mark.parametrize("columns", [["age", "sex", "weight"], ["weight", "bp"], ["sex", "site"]])
def test_a_first_case_never_becomes_the_names(tmp_path, columns):
    with pytest.raises(InputError, match="not column names"):
        from_text(tmp_path, people()[columns].to_csv(index=False, header=False))


@pytest.mark.parametrize(
    "questions",
    ["How old are you?,Your sex?,Your weight,Your pressure,Where?", "1. Age?,2. Sex?,3. Weight,4. BP,5. Where"],
)
def test_the_question_rows_of_a_survey_are_no_cases(tmp_path, questions):
    ids = ",".join(f'"{{""ImportId"":""QID{j}""}}"' for j in range(5))
    assert from_text(tmp_path, f"{HEADER}\n{questions}\n{ids}\n{BODY}").digest == CLEAN.digest


def test_question_rows_over_worded_answers_are_no_cases(tmp_path):
    answers = pd.DataFrame(np.random.default_rng(0).choice(AGREEMENT, (ROWS, 3)), columns=["Q1", "Q2", "Q3"])
    ids = ",".join(f'"{{""ImportId"":""QID{j}""}}"' for j in range(3))
    text = f"Q1,Q2,Q3\nI sleep well,I eat well,I feel well\n{ids}\n{answers.to_csv(index=False, header=False)}"
    assert from_text(tmp_path, text).digest == table_of(answers).digest


def test_a_question_over_its_choices_names_each_column(tmp_path):
    ticks = {pet: np.where(np.random.default_rng(len(pet)).random(ROWS) < 0.5, pet, "") for pet in ("Cat", "Horse")}
    body = people(**ticks)[["age", "Cat", "Horse", "bp"]].to_csv(index=False, header=False)
    table = from_text(tmp_path, f"Age,Pets?,,BP\nOpen-Ended Response,Cat,Horse,Open-Ended Response\n{body}")
    assert table.names == ("Age", "Pets? Cat", "Pets? Horse", "BP") and table.sample.values.shape == (4, ROWS)


@pytest.mark.parametrize("names", [["2019", "2020", "2021"], ["0", "1", "2"], ["450", "532", "1064"]])
def test_numbers_can_be_names(tmp_path, names):
    frame = pd.DataFrame(np.random.default_rng(0).normal(5, 1, (ROWS, 3)).round(2), columns=names)
    assert table_of(saved(frame, tmp_path)).digest == table_of(frame).digest


@pytest.mark.parametrize("code", [99, -9, 999])
def test_a_code_for_no_answer_is_not_the_top_of_the_scale(code):
    coded = np.where(np.arange(ROWS) % 15, ratings(), code)
    table = table_of(people(rating=coded))
    assert table.digest == table_of(people(rating=np.where(coded == code, np.nan, coded))).digest
    assert f"{code} in rating" in table.notes[0]
    assert column(table_of(people(rating=coded), continuous="rating"), "rating").blanks == 0


@pytest.mark.parametrize(
    ("low", "high", "codes"), [(14, 45, [99]), (14, 45, [98, 99]), (700, 5000, [9999]), (0, 1, [7, 9])]
)
def test_codes_that_recur_need_not_lie_as_far_out(low, high, codes):
    coded = np.random.default_rng(0).integers(low, high + 1, ROWS)
    coded[:6] = np.resize(codes, 6)
    assert column(table_of(people(answer=coded)), "answer").blanks == 6


def test_quantities_that_look_like_codes_or_row_numbers_stay():
    amounts = np.random.default_rng(0).integers(100, 900, ROWS)
    by_age = people(postal_workers=amounts, zip_sales=amounts[::-1]).groupby("age").mean(numeric_only=True).round()
    assert {each.type for each in table_of(by_age.reset_index()).columns if not each.set_aside} == {"continuous"}
    assert table_of(by_age.reset_index()).sample.columns == 5
    assert column(table_of(people(patient_id=amounts // 20)), "patient_id").set_aside


def test_labels_in_alphabetical_order_are_no_scale(tmp_path):
    labels = {"trust": dict(enumerate(sorted(AGREEMENT), 1))}
    pyreadstat.write_dta(people(trust=ratings()), tmp_path / "t.dta", variable_value_labels=labels)
    assert column(table_of(tmp_path / "t.dta"), "trust").type == "categorical"


def test_a_real_99_stays():
    scores = np.random.default_rng(0).integers(40, 100, ROWS)
    assert column(table_of(people(score=np.append(scores[1:], 99))), "score").blanks == 0


def test_postcodes_are_codes_and_keep_their_zeros(tmp_path):
    codes = ("00501", "02139", "10001", "94305")
    found = column(table_of(saved(people(area=np.random.default_rng(0).choice(codes, ROWS)), tmp_path)), "area")
    assert (found.type, found.labels) == ("categorical", codes)


def test_an_id_with_a_gap_is_set_aside_and_a_rank_is_not():
    table = table_of(
        people(number=np.delete(np.arange(1, ROWS + 2), 40), standing=people().weight.rank(method="first"))
    )
    assert column(table, "number").set_aside == "is a row number" and not column(table, "standing").set_aside


def test_an_id_with_one_lettered_value_is_set_aside(tmp_path):
    families = [*map(str, np.arange(ROWS - 1) // 3 + 1), "36A"]
    table = table_of(saved(people(family=families), tmp_path))
    assert "identifier" in column(table, "family").set_aside and table.sample.columns == 5


@pytest.mark.parametrize("tick", ["x", "Checked", "1"])
def test_a_box_that_is_ticked_or_blank_is_a_yes_or_no(tmp_path, tick):
    ticked = ratings() > 3
    table = table_of(saved(people(smokes=np.where(ticked, tick, "")), tmp_path))
    np.testing.assert_array_equal(values(table, "smokes"), ticked)


def test_statas_labelled_blanks_and_scales(tmp_path):
    answers = pd.Series(ratings(), dtype=object).mask(np.arange(ROWS) % 20 == 0, "a")
    labels = {"trust": dict(enumerate(AGREEMENT, 1)) | {"a": "refused"}}
    pyreadstat.write_dta(
        people(trust=answers), tmp_path / "t.dta", variable_value_labels=labels, missing_user_values={"trust": ["a"]}
    )
    found = column(table_of(tmp_path / "t.dta"), "trust")
    assert (found.type, found.labels, found.blanks) == ("ordinal", tuple(AGREEMENT), 6)


def test_a_factors_first_level_is_the_reference():
    treated = ratings() > 2
    arm = pd.Categorical.from_codes(treated.astype(int), ["Placebo", "Active"])
    frame = pd.DataFrame({"arm": arm, "pain": people().bp - 20 * treated})
    found = effect(fit(frame, "boss", knowledge=Knowledge(tiers=["arm", "pain"])), "arm", "pain", data=frame)
    assert "from Placebo to Active" in found.meaning
    assert found.estimate == pytest.approx(frame.pain[treated].mean() - frame.pain[~treated].mean())


def zipped(frame, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("table.csv", frame.to_csv(index=False))


def in_parts(frame, path):
    path.mkdir()
    for number, part in enumerate((frame[:50], frame[50:])):
        part.to_parquet(path / f"part-{number}.parquet", index=False)


def packed(library):
    return lambda frame, path: path.write_bytes(library.compress(frame.to_csv(index=False, sep=";").encode()))


WRITERS = {
    "t.zip": zipped,
    "t.csv.bz2": packed(bz2),
    "t.csv.xz": packed(lzma),
    "t.csv.zst": packed(zstandard),
    "t.feather": pd.DataFrame.to_feather,
    "t.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "t.json": lambda frame, path: path.write_text(json.dumps(frame.to_dict("records"), indent=1)),
    "parts": in_parts,
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_container_gives_the_same_table(tmp_path, name):
    WRITERS[name](people(), tmp_path / name)
    assert table_of(tmp_path / name).digest == CLEAN.digest


@pytest.mark.parametrize("name", ["t.zip", "t.csv.xz", "t.feather", "t.jsonl"])
def test_a_file_cut_short_is_named(tmp_path, name):
    WRITERS[name](people(), tmp_path / name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-30])
    with pytest.raises(InputError, match=f"Cannot read .*{name}"):
        table_of(tmp_path / name)


def test_standard_input(tmp_path):
    done = command("fit", "-", "--algorithm", "boss", input=people().to_csv(index=False), cwd=tmp_path)
    assert done.returncode == 0 and load_run(tmp_path / "table-run").digest == CLEAN.digest


def test_a_binary_column_is_set_aside(tmp_path):
    people(scan=[bytes([200, j]) for j in range(ROWS)]).to_parquet(tmp_path / "t.parquet")
    table = table_of(tmp_path / "t.parquet")
    assert column(table, "scan").set_aside and table.sample.columns == 5


@pytest.mark.parametrize("convert", [polars.from_pandas, pyarrow.table, lambda frame: frame.to_records(index=False)])
def test_other_libraries_frames(convert):
    assert table_of(convert(people())).digest == CLEAN.digest


def test_an_array_gets_numbered_names():
    numbers = people()[["weight", "bp"]]
    assert table_of(numbers.to_numpy()).digest == table_of(numbers.set_axis(["X1", "X2"], axis=1)).digest
    with pytest.raises(InputError, match="collect"):
        table_of(polars.from_pandas(numbers).lazy())


def test_a_table_past_the_limit_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text(",".join(f"x{j}" for j in range(1000)) + "\n" + ("1," * 999 + "2\n") * 20_000)
    monkeypatch.setattr("tetradauto.files.memory", lambda: 2**29)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(InputError, match=r"A table of at least .* rows and 1,000 columns"):
        table_of(tmp_path / "t.csv")


@pytest.mark.parametrize("whole", [False, True])
def test_spaces_between_numbers_with_decimal_commas(tmp_path, whole):
    frame = chain(rows=50).round(2)[["A", "B"]]
    frame = frame.assign(B=(10 * frame.B).round().astype(int)) if whole else frame
    frame.to_csv(tmp_path / "spaces.txt", sep=" ", decimal=",", index=False)
    assert table_of(tmp_path / "spaces.txt").digest == table_of(saved(frame, tmp_path)).digest
