"""`algorithms`: the records as tables."""

import pandas as pd

from tetradauto.learners.records import Parameter
from tetradauto.learners.registry import ALGORITHMS, algorithm_named


def algorithms(name: str | None = None) -> pd.DataFrame:
    """One row for each algorithm or, given a name, for each of its parameters."""
    if name is None:
        return pd.DataFrame(
            {
                "name": each.name,
                "title": each.title,
                "backend": each.backend,
                "data": "any" if len(each.kinds) == 3 else ", ".join(each.kinds),
                "graph": each.output,
                "installed": each.installed,
                "caveat": each.caveat,
                "citation": each.citation,
            }
            for each in ALGORITHMS.values()
        )
    rows = []
    for parameter in algorithm_named(name).parameters:
        rows.append(_row(parameter, ""))
        rows += [_row(extra, option.name) for option in parameter.options for extra in option.parameters]
    return pd.DataFrame(rows, columns=["parameter", "with", "default", "tuned", "meaning"])


def _row(parameter: Parameter, option: str) -> list[str]:
    tuned = (" or " if isinstance(parameter.default, bool) else " to ").join(map(str, parameter.tuned)).lower()
    if not parameter.options:
        return [parameter.name, option, str(parameter.default).lower(), tuned, parameter.help]
    choices = ", ".join(f"{each.name} ({each.caveat})" if each.caveat else each.name for each in parameter.options)
    return [parameter.name, option, "by the data", "yes", f"{parameter.help}: {choices}"]
