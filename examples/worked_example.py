"""From an untidy table and tiers to an effect and a figure."""

from pathlib import Path

import pandas as pd

import tetradauto

# The diabetes study as a clinic might keep it: an identifier, labels, gaps, and 999 for a missing reading.
patients = pd.read_csv(Path(__file__).with_name("diabetes.csv"))
patients = patients.assign(id=patients.index + 1, sex=patients.sex.map({1: "group 1", 2: "group 2"}))
patients.loc[::15, "glucose"] = 999
patients.loc[::20, "hdl"] = None

tiers = [["age", "sex"], ["bmi"], ["blood_pressure", "log_triglycerides", "glucose"], ["hdl"], ["progression"]]
result = tetradauto.discover(
    patients,
    knowledge=tetradauto.Knowledge(tiers=tiers, exogenous=["age", "sex"]),
    na={"glucose": 999},
    exclude=["cholesterol", "ldl", "cholesterol_hdl_ratio"],
    trials=4,
)
print(result)
print(tetradauto.effect(result, "bmi", "progression", data=patients))
tetradauto.draw(result, "graph.png", overwrite=True)
