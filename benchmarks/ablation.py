"""What each part adds, on fresh draws: mean normalised SHD and seconds, at a budget of 20 s."""

import pandas as pd

import tetradauto

TETRAD = "boss,grasp,fges,pc,pc-stable,cpc,cpc-stable,pc-max"
VARIANTS = {
    "default": {"budget": 20},
    "no refinement": {"budget": 20, "refine": False},
    "our search alone, no SMAC": {"algorithms": "order", "trials": 1},
    "Tetrad alone, with SMAC": {"budget": 20, "algorithms": TETRAD},
    "BOSS's starts alone, no SMAC": {"algorithms": "boss", "trials": 3},
}
SHAPES = ((16, 3.5, "random"), (20, 2.5, "scale-free"))

rows = []
for kind in ("continuous", "discrete", "mixed"):
    for seed, (nodes, degree, graph) in enumerate(SHAPES, 9000):
        drawn = tetradauto.simulate(
            data=kind, nodes=nodes, degree=degree, graph=graph, rows=1500, categories=8, seed=seed
        )
        results = {name: tetradauto.discover(drawn.data, **options) for name, options in VARIANTS.items()}
        results["default BOSS"] = tetradauto.fit(
            drawn.data, "boss", **({"penaltyDiscount": 1} if kind == "mixed" else {})
        )
        rows += [
            (name, kind, tetradauto.compare(r, drawn.graph).metrics.normalised_shd, r.seconds)
            for name, r in results.items()
        ]
table = pd.DataFrame(rows, columns=["variant", "data", "error", "seconds"])
errors = table.pivot_table("error", "variant", "data", sort=False)
print(errors.assign(seconds=table.groupby("variant").seconds.mean()).round(2).to_string())
