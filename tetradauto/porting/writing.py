"""`write_tetrad`: a table, its covariance or knowledge, as files for Tetrad."""

import json

import numpy as np
import pandas as pd

from tetradauto import checks
from tetradauto.data.readers.sources import DataSource
from tetradauto.data.table import load_table
from tetradauto.errors import InputError
from tetradauto.files import FilePath, write_text
from tetradauto.knowledge.reading import KnowledgeSource, as_knowledge
from tetradauto.knowledge.writing import to_tetrad
from tetradauto.names import tetrad_aliases


def write_tetrad(
    data: DataSource, prefix: FilePath, *, knowledge: KnowledgeSource = None, overwrite: bool = False
) -> list[str]:
    """Write the columns that a search would use, as files for Tetrad.

    Parameters
    ----------
    data : DataFrame, ndarray or path
        The table.
    prefix : path
        PREFIX.data.txt is tab-separated, with numbered categories and * for a blank, and PREFIX.metadata.json gives
        its types. A complete continuous table also gets PREFIX.cov.txt.
    knowledge : Knowledge, path or list, optional
        Goes to PREFIX.knowledge.txt.
    overwrite : bool, default False
        Replace those files if they exist.

    Returns
    -------
    list of str
        The paths.

    Examples
    --------
    >>> import tetradauto
    >>> tetradauto.write_tetrad(tetradauto.simulate().data, "mine")
    ['mine.metadata.json', 'mine.data.txt', 'mine.cov.txt']
    """
    table = load_table(data)
    sample, names = table.sample, [table.names[j] for j in table.used]
    aliases = tetrad_aliases(table.names)
    safe = [aliases.get(name, name) for name in names]
    domains = [{"name": name, "discrete": kind != "continuous"} for name, kind in zip(safe, sample.types, strict=True)]
    files = {"metadata.json": json.dumps({"domains": domains}, indent=1, ensure_ascii=False) + "\n"}
    if not sample.moments_only:
        frame = pd.DataFrame(sample.values.T, columns=safe)
        files["data.txt"] = frame.to_csv(sep="\t", na_rep="*", index=False, float_format="%.17g", lineterminator="\n")
    if sample.kind == "continuous" and not np.isnan(sample.values).any():
        rows = (map(str, row[: i + 1]) for i, row in enumerate(np.cov(sample.values).tolist()))
        files["cov.txt"] = f"{sample.rows}\n" + "".join("\t".join(line) + "\n" for line in (safe, *rows))
    if knowledge is not None:
        if any(0 < claim.probability < 1 for claim in as_knowledge(knowledge).claims):
            raise InputError("Tetrad's knowledge files cannot hold a probability. Leave the probable edges out.")
        files["knowledge.txt"] = to_tetrad(as_knowledge(knowledge), table.names)
    paths = {
        checks.new_file(f"{prefix}.{ending}", overwrite, [data, knowledge]): text for ending, text in files.items()
    }
    for path, text in paths.items():
        write_text(path, text)
    return list(map(str, paths))
