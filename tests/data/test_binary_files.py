import numpy as np
import pandas as pd
import pyreadstat
import pytest

from support import chain, cut
from tetradauto import InputError
from tetradauto.data.table import load_table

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
    table, plain = load_table(tmp_path / f"t.{ending}"), load_table(FRAME)
    assert table.columns == plain.columns
    np.testing.assert_allclose(table.sample.values, plain.sample.values)


@pytest.mark.parametrize("ending", [*WRITERS, "sas7bdat", "rds"])
def test_a_damaged_file_is_named(tmp_path, ending):
    (tmp_path / f"t.{ending}").write_text("not what it seems")
    with pytest.raises(InputError, match=f"Cannot read .*t.{ending}"):
        load_table(tmp_path / f"t.{ending}")
