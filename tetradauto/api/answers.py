"""`effect` and `check`: from a graph to an answer, and whether to believe it."""

from collections import Counter
from functools import partial

import numpy as np

from tetradauto.api.exchange import GraphSource, loaded, one_dag, read_graph
from tetradauto.data.options import TableOptions
from tetradauto.data.readers.sources import DataSource, is_workbook, path_of
from tetradauto.data.table import Table, load_table
from tetradauto.data.tidying import as_in_graph
from tetradauto.diagnostics.model_check import ModelCheck, check_model
from tetradauto.effects.adjustment import (
    Adjustment,
    Possibilities,
    in_class,
    in_diagram,
    in_doubt,
    in_pag,
    optimal_adjustment,
)
from tetradauto.effects.estimation import interval, size_of
from tetradauto.errors import InputError, listing
from tetradauto.graph.ancestral import among_measured, diagram_parts
from tetradauto.graph.equivalence import is_class, topological_order
from tetradauto.graph.model import Graph
from tetradauto.learners.registry import ALGORITHMS
from tetradauto.names import find
from tetradauto.results.effect import Effect, Possibility
from tetradauto.results.result import Result


def effect(run: GraphSource, cause: str, outcome: str, *, data: DataSource | None = None) -> Effect:
    """Estimate the total effect of a cause on an outcome, and say what to adjust for.

    Parameters
    ----------
    run : Result, Graph or path
        Anything that `read_graph` takes. With a run of `discover`, the interval includes the doubt about the graph.
    cause, outcome : str
        Columns that are numbers, ratings or two-level categories.
    data : DataFrame, ndarray or path, optional
        The table. It is needed unless the run was made from a file that is still there.

    Returns
    -------
    Effect
        Its `status` says whether the graph settles the effect.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> from tetradauto import Edge, Graph, effect
    >>> age, whim, luck = np.random.default_rng(0).normal(size=(3, 5000))
    >>> cases = pd.DataFrame(dict(age=age, dose=age + whim, pain=3 * age - 2 * (age + whim) + luck))
    >>> diagram = Graph.of(cases, [Edge("age", "dose"), Edge("age", "pain"), Edge("dose", "pain")])
    >>> found = effect(diagram, "dose", "pain", data=cases)
    >>> found.adjustment, round(found.estimate, 1)
    (('age',), -2.0)
    """
    result, graph, table = _opened(run, data)
    x, y = (_usable(str(name), graph, table, role) for name, role in ((cause, "cause"), (outcome, "outcome")))
    if x == y:
        raise InputError("The cause and the outcome are the same column. Name two.")
    if result and ALGORITHMS[result.winner.algorithm].finds_latents:
        raise InputError(f"{result.winner.algorithm} seeks no effects among the columns. Run discover for those.")
    names, sample = [table.names[j] for j in table.used], table.sample
    graph = graph.among(names)
    adjustments, deciding = _possibilities(graph, x, y)
    draws = result.posterior.graphs() if result and result.posterior else []
    weights = Counter(optimal_adjustment(dag.among(names).adjacency(), x, y) for dag in draws)
    notes = [] if weights else ["The interval takes the graph as certain."]
    weights = weights or Counter(adjustments)
    sizes = {each: size_of(sample, x, y, each) for each in (*adjustments, *weights)}
    low, high = interval([sizes[each] for each in weights], list(weights.values())) if adjustments else (None, None)
    if len(adjustments) > 1 and low is not None and high is not None:  # The draws may all take a line one way.
        over_lines = interval([sizes[each] for each in adjustments], [1] * len(adjustments))
        low, high = min(low, over_lines[0]), max(high, over_lines[1])

    def words(adjustment: Adjustment) -> str:
        return "no causal path" if adjustment is None else ", ".join(names[j] for j in adjustment) or "nothing"

    if (rows := min((sizes[each].rows for each in adjustments), default=sample.rows)) < sample.rows:
        notes.append(f"It uses the {rows:,} of {sample.rows:,} rows that have no blank in these variables.")
    if result and result.check and result.check.violations:
        notes.append("The graph failed its model check, so the adjustment may be incomplete.")
    settled, pairs = len(adjustments) == 1, {frozenset((names[a], names[b])) for a, b in deciding}
    return Effect(
        names[x],
        names[y],
        "identified" if settled else "ambiguous" if adjustments else "not identifiable",
        _meaning(table, x, y),
        sizes[adjustments[0]].estimate if settled else None,
        low,
        high,
        tuple(names[j] for j in adjustments[0] or ()) if settled else (),
        tuple(sorted(Possibility(*sizes[each][:2], words(each)) for each in adjustments)),
        tuple(str(edge) for edge in graph.edges if frozenset(edge[:2]) in pairs),
        tuple(notes if adjustments else ()),
    )


def _possibilities(graph: Graph, x: int, y: int) -> Possibilities:
    if graph.kind in ("pag", "mag"):
        if graph.latent:
            raise InputError(f"A {graph.kind.upper()} cannot have unmeasured nodes, such as {graph.latent[0]}.")
        return in_pag(graph.marks(), x, y)
    if graph.kind != "admg" and not graph.latent:
        return (in_class if is_class(pdag := graph.adjacency()) else in_doubt)(pdag, x, y)
    if lines := [edge for edge in graph.edges if edge.symbol == "---" and not set(edge[:2]) <= set(graph.latent)]:
        raise InputError(f"A diagram with hidden causes needs a direction on each edge. Give one for {lines[0]}.")
    return in_diagram(*among_measured(graph), x, y)


def check(graph: GraphSource, data: DataSource | None = None) -> ModelCheck:
    """Test the independences that a graph implies, on the rows without blanks. `discover` does this by itself.

    A graph with lines is tested as its likeliest DAG.

    Parameters
    ----------
    graph : Result, Graph or path
        Anything that `read_graph` takes.
    data : DataFrame, ndarray or path, optional
        The table. It is needed unless the graph is a run made from a file that is still there.

    Returns
    -------
    ModelCheck
        The graph fits if it has no `violations`.

    Examples
    --------
    >>> import tetradauto
    >>> drawn = tetradauto.simulate(nodes=5)
    >>> tetradauto.check(drawn.graph, drawn.data).violations
    ()
    """
    result, found, table = _opened(graph, data)
    if found.kind == "cpdag":
        found = one_dag(result or found)
    places = [place for place, j in enumerate(table.used) if table.names[j] in found.nodes or found.edges == ()]
    sample = table.sample.select(places)
    sample = sample.take(~np.isnan(sample.values).any(axis=0))
    if sample.rows < 10:
        raise InputError(f"Only {sample.rows} rows have no blank. Run discover, whose own check uses every row.")
    columns = [table.columns[table.used[place]] for place in places]
    fixed = np.array([c.lag > 0 or c.name in (result.unmodelled if result else ()) for c in columns])
    return check_model(found.among([c.name for c in columns]), sample, fixed)


def _opened(source: GraphSource, data: DataSource | None) -> tuple[Result | None, Graph, Table]:
    source = loaded(source)
    result, graph = source if isinstance(source, Result) else None, read_graph(source)
    recipe = dict(result.recipe) if result else {}
    path = recipe.pop("path", None)
    if data is None and not path_of(path):
        raise InputError(f"This needs the table{f', {path},' if path else ''} too. Give it in the option data.")
    recipe["na"] = dict(recipe.get("na", ()))
    if not (data is None or is_workbook(data)):
        recipe.pop("sheet", None)
    earlier, joined = result.fingerprint if result else None, {node for edge in graph.edges for node in edge[:2]}
    choices = None if result else partial(as_in_graph, joined)
    table = load_table(path if data is None else data, TableOptions(**recipe), earlier, choices)
    if result and data is None and table.digest != result.digest:
        raise InputError(f"{path} has changed since the run. To use it as it is now, give it in the option data.")
    if absent := sorted(joined - {*table.names, *graph.latent}):
        raise InputError(
            f"The graph has variables that the table lacks: {listing(absent)}. Match their names, or mark them as "
            "latent if they are unmeasured."
        )
    if table.in_data_sets and np.any(table.sample.conditions):
        raise InputError(
            f"The graph holds within each {recipe['subject']}, and pooling them could even reverse an effect. "
            "Give the rows of one of them in the option data."
        )
    if graph.kind == "skeleton":
        raise InputError("The graph is a skeleton, which has no directions. Use an algorithm such as pc.")
    pdag = diagram_parts(graph)[0]
    if graph.kind not in ("pag", "mag") and topological_order(pdag & ~pdag.T) is None:
        raise InputError("The graph stands for no DAG, as its arrows form a cycle. Correct it.")
    return result, graph, table.without(graph.latent, "is unmeasured in the graph")


def _usable(name: str, graph: Graph, table: Table, role: str) -> int:
    if name in graph.latent:
        raise InputError(f"The {role}, {name}, is unmeasured. Name a column of the table.")
    column = table.columns[j := find(name, table.names, f"The {role}")]
    if column.set_aside:
        raise InputError(f"The {role}, {column.name}, was set aside: it {column.set_aside}.")
    if column.type == "categorical" and len(column.labels) > 2:
        raise InputError(f"The {role}, {column.name}, has {len(column.labels)} unordered categories. Recode it to two.")
    return table.used.index(j)


def _meaning(table: Table, x: int, y: int) -> str:
    cause, outcome = (table.columns[table.used[j]] for j in (x, y))
    what = f"the probability that {outcome.name} is {outcome.labels[1]}" if len(outcome.labels) == 2 else outcome.name
    how = f"goes from {cause.labels[0]} to {cause.labels[1]}" if len(cause.labels) == 2 else "rises by 1"
    return f"the mean change in {what} when {cause.name} {how}"
