import subprocess

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from support import chain, cut, table_of
from tetradauto import InputError, effect, fit

CODED = chain(rows=60).assign(B=lambda t: cut(t.B).str[1].astype(float), A=lambda t: t.A.mask(t.index < 3))
LABELS = {"B": {0: "a low", 1: "b mid", 2: "c high"}, "C": {99: "refused"}}
FRAME = CODED.assign(B=CODED.B.map(LABELS["B"]))


def titled_workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame([["About this study"]]).to_excel(book, sheet_name="notes", header=False, index=False)
        pd.DataFrame([["Wave 1"]]).to_excel(book, sheet_name="data", header=False, index=False, startcol=1)
        FRAME.to_excel(book, sheet_name="data", index=False, startrow=2, startcol=1)


WRITERS = {
    "xlsx": titled_workbook,
    "parquet": FRAME.to_parquet,
    "dta": lambda path: CODED.to_stata(path, write_index=False, value_labels=LABELS),
    "sav": lambda path: pyreadstat.write_sav(CODED, path, variable_value_labels=LABELS),
    "xpt": lambda path: pyreadstat.write_xport(FRAME, path),
}


@pytest.mark.parametrize("ending", WRITERS)
def test_each_format_gives_the_same_table_with_its_labels(tmp_path, ending):
    WRITERS[ending](tmp_path / f"t.{ending}")
    table, plain = table_of(tmp_path / f"t.{ending}"), table_of(FRAME)
    assert table.columns == plain.columns
    np.testing.assert_allclose(table.sample.values, plain.sample.values)


def test_a_label_on_a_number_is_pointed_out(tmp_path):
    pyreadstat.write_sav(CODED.assign(C=[99, *CODED.C[1:]]), tmp_path / "t.sav", variable_value_labels=LABELS)
    assert "C have labels: 99 (refused)" in table_of(tmp_path / "t.sav").notes[0]


def test_a_file_from_sas_reads_as_r_reads_it(tmp_path):
    code = 'file <- system.file("examples/iris.sas7bdat", package = "haven"); cat(file);'
    code += 'write.csv(haven::read_sas(file), "t.csv", row.names = FALSE)'
    file = subprocess.run(["Rscript", "-e", code], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    table, plain = table_of(file), table_of(tmp_path / "t.csv")
    assert table.columns == plain.columns
    np.testing.assert_allclose(table.sample.values, plain.sample.values)


def test_the_sheet_is_the_clear_one_or_the_one_named(tmp_path):
    def workbook(**sheets):
        with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
            for name, frame in sheets.items():
                frame.to_excel(book, sheet_name=name, index=False)
        return tmp_path / "t.xlsx"

    table = table_of(workbook(codebook=pd.DataFrame({"name": list("ABC"), "meaning": "?"}), data=FRAME))
    assert table.names == tuple("ABC") and "largest sheet, data" in table.notes[0]
    file = workbook(wave1=FRAME, wave2=chain(rows=90))
    with pytest.raises(InputError, match=r"sheets wave1, wave2\. Name one in the option sheet"):
        table_of(file)
    with pytest.raises(InputError, match="no sheet 'wave'"):
        table_of(file, sheet="wave")
    result = fit(file, "boss", sheet="Wave2")
    assert result.rows == 90 and effect(result, "A", "B").status == "ambiguous"


@pytest.mark.parametrize("ending", [*WRITERS, "sas7bdat", "rds"])
def test_a_damaged_file_is_named(tmp_path, ending):
    (tmp_path / f"t.{ending}").write_text("not what it seems")
    with pytest.raises(InputError, match=f"Cannot read .*t.{ending}"):
        table_of(tmp_path / f"t.{ending}")
