"""A time series as a table whose rows also hold the past."""

from dataclasses import replace

import numpy as np

from tetradauto.data.columns import Column
from tetradauto.data.sample import Sample
from tetradauto.errors import InputError
from tetradauto.files import refuse_cells
from tetradauto.names import MAX_COLUMNS


def with_lags(columns: tuple[Column, ...], sample: Sample, lags: int) -> tuple[tuple[Column, ...], Sample]:
    """Rows are in time order within each of the sample's groups, and no row looks back into another group."""
    used = [column for column in columns if not column.set_aside]
    if len(used) * (lags + 1) > MAX_COLUMNS:
        raise InputError(f"With {lags} lags the table would pass the limit of {MAX_COLUMNS:,} columns. Use fewer.")
    refuse_cells(sample.rows, len(used) * (lags + 1))
    past = [replace(column, name=f"{column.name}:{lag}", lag=lag) for lag in range(1, lags + 1) for column in used]
    if clash := {column.name for column in past} & {column.name for column in columns}:
        raise InputError(f"The column '{clash.pop()}' has the name of a lagged one. Rename it.")
    groups = np.zeros(sample.rows, int) if sample.groups is None else sample.groups
    order = groups.argsort(kind="stable")
    now = lags + np.flatnonzero(groups[order][lags:] == groups[order][:-lags])
    values = np.vstack([sample.values[:, order[now - lag]] for lag in range(lags + 1)])
    counted = (
        replace(column, blanks=int(gaps))
        for column, gaps in zip(past, np.isnan(values[len(used) :]).sum(axis=1), strict=True)
    )
    lagged = replace(sample.take(order[now]), types=sample.types * (lags + 1), lags=lags)
    return (*columns, *counted), lagged.with_values(values)
