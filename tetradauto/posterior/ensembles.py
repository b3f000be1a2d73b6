"""How a bootstrap draws its rows and counts its votes. The names are Tetrad's."""

from typing import NamedTuple

ENSEMBLES = ("preserved", "highest", "majority")


class Resampling(NamedTuple):
    resamples: int
    ensemble: str = "highest"
    size: float = 100
    """As a percentage of the rows."""
    with_replacement: bool = True
    add_original: bool = False
    """Whether the table itself has a vote, after the resamples."""
