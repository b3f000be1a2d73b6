"""--latent against FCI and BOSS-FCI by endpoint errors, and --lags by links found, each on 10 fresh draws."""

import numpy as np

import tetradauto
from tetradauto.learners.tetrad.jvm import java


def true_pag(truth: tetradauto.Graph, observed: list[str]) -> np.ndarray:
    """By Tetrad, from the DAG with its hidden causes."""
    text = tetradauto.export(truth, "tetrad").splitlines()
    text[1] = ";".join(node if node in observed else f"({node})" for node in truth.nodes)
    dag = java().JClass("edu.cmu.tetrad.graph.GraphSaveLoadUtils").readerToGraphTxt("\n".join(text) + "\n")
    return (
        tetradauto.read_graph(java().JClass("edu.cmu.tetrad.graph.GraphTransforms").dagToPag(dag))
        .over(observed)
        .marks()
    )


errors = []
for seed in range(700, 710):
    drawn = tetradauto.simulate(nodes=20, degree=2.5, hidden=3, seed=seed)
    results = [
        tetradauto.discover(drawn.data, latent=True),
        *(tetradauto.fit(drawn.data, name) for name in ("fci", "boss-fci")),
    ]
    errors.append([(result.graph.marks() != true_pag(drawn.graph, list(drawn.data))).sum() for result in results])
print("endpoint errors of --latent, FCI and BOSS-FCI:", np.sum(errors, axis=0), flush=True)

counts = []
for seed in range(800, 810):
    drawn = tetradauto.simulate(nodes=10, lags=2, seed=seed)
    found, true = (
        {frozenset(edge[:2]) for edge in g.edges} for g in (tetradauto.discover(drawn.data, lags=2).graph, drawn.graph)
    )
    counts.append([len(found & true), len(true), len(found)])
right, true_count, found_count = np.sum(counts, axis=0)
print(f"--lags 2: {right / true_count:.1%} of links found, {1 - right / found_count:.1%} false")
