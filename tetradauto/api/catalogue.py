"""`algorithms`: the records as tables."""

from collections.abc import Iterator

import pandas as pd

from tetradauto.learners.records import Parameter
from tetradauto.learners.registry import ALGORITHMS, algorithm_named


def algorithms(name: str | None = None) -> pd.DataFrame:
    """List the algorithms, or one algorithm's parameters.

    Parameters
    ----------
    name : str, optional
        The algorithm whose parameters to list.

    Returns
    -------
    DataFrame
        One row for each.

    Examples
    --------
    >>> import tetradauto
    >>> "penaltyDiscount" in set(tetradauto.algorithms("boss").parameter)
    True
    """
    if name is None:
        return pd.DataFrame(
            {
                "name": each.name,
                "title": each.title,
                "backend": each.backend,
                "data": "any" if len(each.kinds) == 3 else ", ".join(each.kinds),
                "graph": each.output,
                "knowledge": "guides the search" if each.takes_knowledge else "is enforced afterwards",
                "installed": each.installed,
                "caveat": each.caveat or (each.only_in_fit and f"It {each.only_in_fit}, so only fit runs it."),
                "citation": each.citation,
            }
            for each in ALGORITHMS.values()
        )
    rows = [row for parameter in algorithm_named(name).parameters for row in _rows(parameter, ())]
    return pd.DataFrame(rows, columns=["parameter", "with", "default", "tuned", "meaning"])


def _rows(parameter: Parameter, under: tuple[str, ...]) -> Iterator[list[str]]:
    tuned = (" or " if isinstance(parameter.default, bool) else " to ").join(map(str, parameter.tuned)).lower()
    default, meaning = str(parameter.default).lower(), parameter.help
    if parameter.options:
        choices = (f"{each.name} ({each.caveat})" if each.caveat else each.name for each in parameter.options)
        meaning += f": {', '.join(choices)}"
    if sum(bool(option.tuned_for) for option in parameter.options) > 1:
        default, tuned = "by the data", "yes"
    yield [parameter.name, ", ".join(under), default, tuned, meaning]
    for option in parameter.options:
        for extra in option.parameters:
            yield from _rows(extra, (*under, option.name))
