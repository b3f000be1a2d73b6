"""Directions on real tables from R's own packages, where the study's design says what came first.

The searches are not told. The orders are model-labelled, from each table's help page, which credits its makers.
"""

import io
import subprocess
from collections.abc import Iterator

import numpy as np
import pandas as pd

import tetradauto

# Each table: its columns in groups, from earliest to latest.
TABLES = {
    "datasets::airquality": "Month | Solar.R Wind Temp | Ozone",
    "datasets::mtcars": "cyl disp wt drat am gear carb | hp | mpg qsec",
    "datasets::quakes": "lat long depth mag | stations",
    "datasets::trees": "Girth Height | Volume",
    "datasets::CO2": "Type Treatment conc | uptake",
    "datasets::ChickWeight": "Time Diet | weight",
    "datasets::attenu": "mag dist | accel",
    "MASS::birthwt": "age race | lwt smoke ht | bwt",
    "MASS::cats": "Sex | Bwt Hwt",
    "MASS::crabs": "sp sex | FL RW CL CW BD",
    "MASS::cpus": "syct mmin mmax cach chmin chmax | perf",
    "MASS::Boston": "chas dis rad | indus nox rm age lstat | medv",
    "MASS::GAGurine": "Age | GAG",
    "MASS::Pima.te": "age | npreg glu bp skin bmi",
    "MASS::whiteside": "Insul Temp | Gas",
    "survival::pbc": "age sex | bili chol albumin copper ast protime platelet",
    "survival::flchain": "age sex | kappa lambda creatinine | death",
    "survival::gbsg": "age | meno size grade nodes pgr er | status",
    "lavaan::HolzingerSwineford1939": "sex ageyr | x1 x2 x3 x4 x5 x6 x7 x8 x9",
    "nlme::MathAchieve": "Minority Sex SES | MathAch",
}
SURE = 0.9


def real_tables() -> Iterator[tuple[str, pd.DataFrame, dict[str, int]]]:
    for name, order in TABLES.items():
        tiers = {column: tier for tier, group in enumerate(order.split("|")) for column in group.split()}
        text = subprocess.check_output(["Rscript", "-e", f"write.csv({name}, row.names = FALSE)"], text=True)
        yield name, pd.read_csv(io.StringIO(text))[list(tiers)], tiers


def judged(result: tetradauto.Result, tiers: dict[str, int]) -> list[tuple[bool, bool, float]]:
    """For each edge between two groups: whether it is an arrow, whether it runs forwards, and how sure it is."""
    return [
        (edge.edge == "-->", tiers[edge.source] < tiers[edge.target], edge.direction)
        for edge in result.edges
        if tiers[edge.source] != tiers[edge.target] and edge.direction is not None
    ]


def summary(edges: list[tuple[bool, bool, float]]) -> str:
    arrow, forwards, sure = np.array(edges).T
    right, wrong = (arrow * forwards).astype(bool), (arrow * (1 - forwards)).astype(bool)
    chance = np.where(forwards, sure, 1 - sure)
    return (
        f"{len(edges)} edges; arrows {right.sum()} right and {wrong.sum()} backwards; with a probability above {SURE}, "
        f"{(chance > SURE).sum()} right and {(chance < 1 - SURE).sum()} backwards; "
        f"Brier {np.mean((1 - chance) ** 2):.3f}"
    )


if __name__ == "__main__":
    ours, peer = [], []
    for _, frame, tiers in real_tables():
        ours += judged(tetradauto.discover(frame, budget=20), tiers)
        peer += judged(tetradauto.fit(frame, "boss", bootstrap=20), tiers)
    print(f"tetradauto: {summary(ours)}\nBOSS on 20 bootstrap samples: {summary(peer)}")
