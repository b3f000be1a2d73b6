"""A table and its knowledge as the workers get them, and the way back to the user's names."""

from collections.abc import Collection

import numpy as np

from tetradauto.data.table import Table
from tetradauto.graph.model import Graph
from tetradauto.knowledge.constraints import Constraints, bind
from tetradauto.knowledge.model import Knowledge, Tier
from tetradauto.names import unused
from tetradauto.search.problem import Problem


class Study:
    def __init__(
        self,
        table: Table,
        knowledge: Knowledge | None = None,
        *,
        order_seed: int | None = None,
        standardised: bool = False,
        device: str = "cpu",
        derived: Collection[str] = (),
    ) -> None:
        """Given an `order_seed`, the columns are ordered by it and their names, so that the file's order has no say."""
        self.table = table
        self.constraints = bound_to(table, knowledge or Knowledge())
        """Over all of the table's columns."""
        self.unmodelled = self.constraints.exogenous | [name in derived for name in table.names]
        """Columns whose causes the model check takes as given: none in the table, or a formula's parts."""
        self.used, sample = table.used, table.sample
        """The table's column for each of the problem's variables."""
        if order_seed is not None:
            by_name = np.argsort([table.names[j] for j in self.used])
            places = np.random.default_rng(order_seed).permutation(by_name).tolist()
            self.used, sample = [self.used[place] for place in places], sample.select(places)
        self.names = tuple(table.names[j] for j in self.used)
        self.blanks = sum(table.columns[j].blanks for j in self.used)
        sample = sample.standardised() if standardised else sample
        self.problem = Problem(sample, self.constraints.among(self.used), device=device)

    def named(self, graph: Graph) -> Graph:
        """Over all of the table's columns, and then any unmeasured variables that the algorithm found."""
        latent = [unused(name, self.table.names) for name in graph.latent]
        return graph.renamed([*self.names, *latent]).over([*self.table.names, *latent])


def bound_to(table: Table, knowledge: Knowledge) -> Constraints:
    """What is said of an indicator holds for its category."""
    stand_ins = {member: name for member, name in table.tidying.stand_ins.items() if {member, name} <= {*table.names}}
    return bind(_time_order(table) + knowledge, table.names, stand_ins)


def _time_order(table: Table) -> Knowledge:
    """The past causes the present. Edges within the past are those of earlier rows, and are not sought again."""
    past, present = ([c.name for c in table.columns if bool(c.lag) == lagged] for lagged in (True, False))
    where = "the order of time"
    return Knowledge.of(
        [(Tier(1, tuple(past), where, closed=True), Tier(2, tuple(present), where))] if past else (), ()
    )
