"""Tetrad's own wrappers and readers, as causal-cmd calls them. These functions run in a worker."""

import numpy as np

from tetradauto.learners.tetrad.jvm import java
from tetradauto.workers.worker import return_worker, take_worker

ALGORITHMS = {
    **{name: f"oracle.cpdag.{name.title()}" for name in ("boss", "grasp", "fges", "pc", "cpc", "sp", "fas")},
    **{
        name: f"oracle.pag.{name.title().replace('-', '')}"
        for name in ("fci", "rfci", "gfci", "bfci", "grasp-fci", "lv-lite", "svar-fci")
    },
    **{
        name: f"continuous.dag.{name.title().replace('-', '')}"
        for name in ("dagma", "direct-lingam", "fask", "ica-lingam")
    },
    "fofc": "cluster.Fofc",
    "images": "multi.Images",
}
PARTS = {
    "sem-bic-score": "score.SemBicScore",
    "ebic-score": "score.EbicScore",
    "kci-test": "independence.Kci",
    "bdeu-score": "score.BdeuScore",
    "disc-bic-score": "score.DiscreteBicScore",
    "cg-bic-score": "score.ConditionalGaussianBicScore",
    "dg-bic-score": "score.DegenerateGaussianBicScore",
    "basis-bic-score": "score.BasisFunctionBicScore",
    "fisher-z-test": "independence.FisherZ",
    "chi-square-test": "independence.ChiSquare",
    "g-square-test": "independence.GSquare",
    "cg-lr-test": "independence.ConditionalGaussianLRT",
}


def in_worker(function, *arguments):
    worker = take_worker(1)
    try:
        return worker.submit(function, *arguments).result()
    finally:
        return_worker(worker)


def tetrad(name):
    return java().JClass(f"edu.cmu.tetrad.{name}")


def file(path):
    return java().JClass("java.io.File")(str(path))


def load(path, categories):
    tab = java().JClass("edu.pitt.dbmi.data.reader.Delimiter").TAB
    return tetrad("data.SimpleDataLoader").loadMixedData(file(path), "//", '"', "*", True, categories, tab, False)


def search(path, categories, algorithm, settings):
    """IMaGES takes a list of paths."""
    parameters = tetrad("util.Parameters")()
    for name, value in (settings | {"seed": 0, "verbose": False, "allowInternalRandomness": False}).items():
        parameters.set(name, java().JObject(java().JInt(value)) if type(value) is int else java().JObject(value))
    # The G-square wrapper reads its level from "test", and the CG score's its bins from another parameter.
    parameters.set("test", java().JObject(settings.get("alpha", 0.01)))
    if settings.get("score") == "cg-bic-score":
        parameters.set("minSampleSizePerCell", java().JObject(java().JInt(settings["numCategoriesToDiscretize"])))
    names = [settings[part] for part in ("test", "score") if part in settings]
    parts = [
        tetrad(f"algcomparison.{PARTS[name]}")()
        for name in (["chi-square-test" if categories > 5 else "cg-lr-test"] * (algorithm == "grasp") + names)
    ]
    tetrad("util.RandomUtil").getInstance().setSeed(0)
    data = (
        java().JClass("java.util.ArrayList")([load(each, categories) for each in path])
        if algorithm == "images"
        else load(path, categories)
    )
    return str(tetrad(f"algcomparison.algorithm.{ALGORITHMS[algorithm]}")(*parts).search(data, parameters))


def flags_of(names):
    """Each parameter of these wrappers and of the bootstrap, with its default."""
    classes = {name: f"algorithm.{path}" for name, path in ALGORITHMS.items()} | PARTS
    wrappers = [tetrad(f"algcomparison.{classes[name]}")() for name in names]
    found = [name for wrapper in wrappers for name in wrapper.getParameters()]
    found += tetrad("util.Params").getBootstrappingParameters(wrappers[0])
    return {str(name): str(tetrad("util.Parameters")().get(name)).lower() for name in found}


def markov_check(path, graph_path, sets):
    test = tetrad("search.test.IndTestFisherZ")(load(path, 0), 0.05)
    graph = tetrad("graph.GraphSaveLoadUtils").loadGraphTxt(file(graph_path))
    check = tetrad("search.MarkovCheck")(graph, test, tetrad("search.ConditioningSetType").valueOf(sets))
    check.setPercentResample(1)
    check.generateResults(True)
    figures = (check.getAndersonDarlingP, check.getKsPValue, check.getFractionDependent, check.getNumTests)
    return [float(figure(side)) for figure in figures for side in (True, False)]


def read_files(prefix):
    loader, delimiter = tetrad("data.SimpleDataLoader"), tetrad("data.DelimiterType").WHITESPACE
    known = loader.loadKnowledge(file(f"{prefix}.knowledge.txt"), delimiter, "//")
    data = load(f"{prefix}.data.txt", 0)
    names = [str(name) for name in data.getVariableNames()]
    return {
        "values": np.array(data.getDoubleData().toArray()),
        "covariance": np.array(
            loader.loadCovarianceMatrix(file(f"{prefix}.cov.txt"), "//", delimiter, '"', "*").getMatrix().toArray()
        ),
        "forbidden": np.array([[a != b and bool(known.isForbidden(a, b)) for b in names] for a in names]),
        "required": np.array([[bool(known.isRequired(a, b)) for b in names] for a in names]),
    }


def read_graph(path):
    graph = tetrad("graph.GraphSaveLoadUtils").loadGraphTxt(file(path))
    return str(graph), bool(graph.paths().isLegalPag())
