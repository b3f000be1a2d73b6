from pathlib import Path

import pandas as pd

import tetradauto as ts  # This was: import pytetrad.tools.TetradSearch as ts

data = pd.read_csv(Path(__file__).with_name("diabetes.csv")).astype(float)
search = ts.TetradSearch(data)
search.use_sem_bic(penalty_discount=2)
search.add_to_tier(1, "age")
search.add_to_tier(2, "progression")
search.run_boss()
print(search.get_string())

search.run_auto(trials=4)
print(search.get_string())
