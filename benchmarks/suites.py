"""Tables with true graphs, from a folder of NAME.csv.gz and NAME.truth.csv."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tetradauto import Graph, read_graph


def tables(folder: Path, pattern: str = "*") -> Iterator[tuple[str, pd.DataFrame, Graph]]:
    for file in sorted(folder.glob(f"{pattern}.csv.gz")):
        name, frame = file.name.removesuffix(".csv.gz"), pd.read_csv(file, keep_default_na=False, na_values=[""])
        yield name, frame, read_graph(folder / f"{name}.truth.csv").over(frame.columns)
