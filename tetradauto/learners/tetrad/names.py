"""Tetrad's and py-tetrad's names for our algorithms, scores, tests and parameters."""

from typing import Any

from tetradauto.errors import InputError

CAUSAL_CMD_IDS = {"boss-fci": "bfci", "pc-stable": "pc", "pc-max": "pc", "cpc-stable": "cpc"}

# Each method: what it chooses, and its arguments in order. An argument is (our parameter, its default), and one
# without a parameter must stay at its default.
Arguments = dict[str, tuple[str | None, Any]]
IGNORED = "changes no result"
_ALPHA: Arguments = {"alpha": ("alpha", 0.01)}
_FOR_MC: Arguments = {"use_for_mc": ("use_for_mc", False)}
_LAMBDA: Arguments = {"singularity_lambda": (None, 0)}
_BINS: Arguments = {
    "discretize": ("discretize", True),
    "num_categories_to_discretize": ("numCategoriesToDiscretize", 3),
}
_COUNTS: Arguments = {"min_count": ("minCountPerCell", 1), **_ALPHA, "cell_table_type": (IGNORED, 1), **_FOR_MC}
_DEPTH: Arguments = {"depth": ("depth", -1)}
_STABLE: Arguments = {"stable_fas": ("stableFAS", True)}
_PC: Arguments = {**_DEPTH, **_STABLE, "allow_bidirected": (None, False)}
_RULES: Arguments = {
    "max_disc_path_length": ("maxDiscriminatingPathLength", -1),
    "complete_rule_set_used": ("completeRuleSetUsed", True),
}
_GUARANTEE: Arguments = {"guarantee_pag": ("guaranteePag", False)}
_STARTS: Arguments = {"num_starts": ("numStarts", 1)}
_ORDER: Arguments = {"use_data_order": ("useDataOrder", True)}
_TUCKS: Arguments = {
    "singular_depth": ("graspSingularDepth", 1),
    "nonsingular_depth": ("graspNonSingularDepth", 1),
    "ordered_alg": ("graspOrderedAlg", False),
    "raskutti_uhler": (None, False),
    **_ORDER,
    **_STARTS,
}


def _penalty(default: float) -> Arguments:
    return {"penalty_discount": ("penaltyDiscount", default)}


USES: dict[str, tuple[str, Arguments]] = {
    "use_sem_bic": (
        "sem-bic-score",
        {**_penalty(2), "structurePrior": ("semBicStructurePrior", 0), "sem_bic_rule": (None, 1), **_LAMBDA},
    ),
    "use_ebic": (
        "ebic-score",
        {"gamma": ("ebicGamma", 0.8), "precompute_covariances": (IGNORED, True), **_LAMBDA},
    ),
    "use_bdeu": (
        "bdeu-score",
        {"sample_prior": ("priorEquivalentSampleSize", 10), "structure_prior": ("structurePrior", 0)},
    ),
    "use_conditional_gaussian_score": (
        "cg-bic-score",
        {**_penalty(1), **_BINS, "structure_prior": ("structurePrior", 0)},
    ),
    "use_degenerate_gaussian_score": ("dg-bic-score", {**_penalty(1), "structure_prior": (None, 0), **_LAMBDA}),
    "use_basis_function_bic": (
        "basis-bic-score",
        {"truncation_limit": ("truncationLimit", 3), **_penalty(2), **_LAMBDA, "do_one_equation_only": (None, False)},
    ),
    "use_fisher_z": ("fisher-z-test", {**_ALPHA, **_FOR_MC, **_LAMBDA}),
    "use_chi_square": ("chi-square-test", _COUNTS),
    "use_g_square": ("g-square-test", _COUNTS),
    "use_conditional_gaussian_test": ("cg-lr-test", {**_ALPHA, **_BINS, **_FOR_MC}),
    "use_degenerate_gaussian_test": ("dg-lr-test", {**_ALPHA, **_FOR_MC, **_LAMBDA}),
    "use_cci": (
        "cci-test",
        {
            **_ALPHA,
            "scaling_factor": (None, 2),
            "num_basis_functions": ("numBasisFunctions", 3),
            "basis_type": ("basisType", 4),
            "basis_scale": ("basisScale", 0),
            **_FOR_MC,
        },
    ),
    "use_kci": (
        "kci-test",
        {
            **_ALPHA,
            "approximate": ("kciUseApproximation", True),
            "scaling_factor": ("scalingFactor", 1),
            "num_bootstraps": ("kciNumBootstraps", 5000),
            "threshold": ("thresholdForNumEigenvalues", 0.001),
            "epsilon": (IGNORED, 0.001),
            "kernel_type": ("kernelType", 1),
            "polyd": ("polynomialDegree", 5),
            "polyc": ("polynomialConstant", 1),
            **_FOR_MC,
        },
    ),
}
RUNS: dict[str, tuple[str, Arguments]] = {
    "run_fges": (
        "fges",
        {
            "symmetric_first_step": ("symmetricFirstStep", False),
            "max_degree": ("maxDegree", -1),
            "parallelized": (IGNORED, False),
            "faithfulness_assumed": ("faithfulnessAssumed", False),
        },
    ),
    "run_boss": (
        "boss",
        {**_STARTS, "use_bes": ("useBes", False), "time_lag": ("timeLag", 0), **_ORDER, "output_cpdag": (None, True)},
    ),
    "run_grasp": ("grasp", {"covered_depth": ("graspDepth", 4), **_TUCKS}),
    "run_pc": ("pc", {**_PC, "collider_orientation_style": ("colliderOrientationStyle", 3)}),
    "run_pc_max": ("pc-max", _PC),
    "run_cpc": ("cpc", _PC),
    "run_fci": ("fci", {**_DEPTH, **_STABLE, **_RULES, **_GUARANTEE}),
    "run_rfci": (
        "rfci",
        {
            **_DEPTH,
            "stable_fas": (None, True),
            "max_disc_path_length": _RULES["max_disc_path_length"],
            "complete_rule_set_used": (None, True),
        },
    ),
    "run_gfci": ("gfci", {**_DEPTH, "max_degree": ("maxDegree", -1), **_RULES, **_GUARANTEE}),
    "run_bfci": ("boss-fci", {**_DEPTH, **_RULES, **_GUARANTEE}),
    "run_grasp_fci": (
        "grasp-fci",
        {**_DEPTH, "stable_fas": (None, True), **_RULES, "covered_depth": (None, 4), **_TUCKS, **_GUARANTEE},
    ),
    "run_lv_lite": (
        "lv-lite",
        {
            **_STARTS,
            "max_blocking_path_length": ("maxBlockingPathLength", 5),
            "depth": ("depth", 5),
            "max_disc_path_length": ("maxDiscriminatingPathLength", 5),
            "guarantee_pag": ("guaranteePag", True),
        },
    ),
    "run_svar_fci": ("svar-fci", {"penalty_discount": (IGNORED, 2)}),
    "run_sp": ("sp", {}),
    "run_fask": (
        "fask",
        {
            "alpha": ("alpha", 0.05),
            **_DEPTH,
            "fask_delta": ("faskDelta", -0.3),
            "left_right_rule": ("faskLeftRightRule", 1),
            "skew_edge_threshold": ("skewEdgeThreshold", 0.3),
        },
    ),
    "run_fofc": (
        "fofc",
        {
            **_ALPHA,
            **_penalty(2),
            "use_wishart": ("useWishart", False),
            "significance_checked": ("significanceChecked", False),
            "use_gap": ("useGap", False),
            "include_structure_model": ("include_structure_model", True),
            "check_type": ("checkType", 1),
            "precompute_covariances": (IGNORED, True),
        },
    ),
    "run_lingam": (
        "ica-lingam",
        {
            "ica_a": ("fastIcaA", 1.1),
            "ica_max_iter": ("fastIcaMaxIter", 5000),
            "ica_tolerance": ("fastIcaTolerance", 1e-8),
            "threshold_b": ("thresholdBHat", 0.1),
        },
    ),
    "run_direct_lingam": ("direct-lingam", {}),
    "run_dagma": (
        "dagma",
        {"dagma_lambda": ("lambda1", 0.05), "w_threshold": ("wThreshold", 0.1), "cpdag": ("cpdag", True)},
    ),
}
RUNS["run_ica_lingam"] = RUNS["run_lingam"]
MARKOV_CHECK: Arguments = {
    "fraction_resample": (None, 1),
    "condition_set_type": ("sets", "ORDERED_LOCAL_MARKOV"),
    "removeExtraneous": ("smallest", False),
    "parallelized": (IGNORED, True),
    "effective_sample_size": (None, -1),
}

_PSEUDOINVERSE: Arguments = {"use_pseudoinverse": ("usePseudoinverse", False)}
_CONFLICTS: Arguments = {"conflict_rule": ("conflictRule", 1), "guarantee_cpdag": (IGNORED, True)}
KEYWORDS_OF_2024: dict[str, Arguments] = {
    **dict.fromkeys(("use_sem_bic", "use_ebic", "use_fisher_z"), _PSEUDOINVERSE),
    **dict.fromkeys(("run_pc", "run_cpc", "run_pc_max"), _CONFLICTS),
    "markov_check": {"percent_resample": (None, 1), "sample_size": (None, -1)},
}
"""Arguments that py-tetrad had when Tetrad 7.6.6 came out, and has dropped since."""
DROPPED_METHODS = ("run_lv_lite", "run_fofc", "run_ica_lingam")


def our_seed(seed: int) -> int:
    """Tetrad's is any long, such as a time in milliseconds, and -1 for none."""
    return max(0, seed) % 2**31


def ours(algorithm: str, settings: dict[str, Any]) -> str:
    """Our name for one of Tetrad's ids. Parameters that pick a variant of PC are taken out of `settings`."""
    if algorithm not in ("pc", "cpc", "pc-max"):
        return {"bfci": "boss-fci"}.get(algorithm, algorithm)
    stable, max_p = (
        str(settings.pop(name, default)).lower() == "true"
        for name, default in (("stableFAS", True), ("useMaxPHeuristic", False))
    )
    style = settings.pop("colliderOrientationStyle", 1)
    if style == 3 or max_p or algorithm == "pc-max":
        if not stable:
            raise InputError("PC-Max always uses the stable skeleton search here. Leave stableFAS at true.")
        return "pc-max"
    return ("cpc" if style == 2 else algorithm) + ("-stable" if stable else "")


def theirs(algorithm: str) -> tuple[str, dict[str, Any]]:
    """The inverse of `ours`."""
    name = CAUSAL_CMD_IDS.get(algorithm, algorithm)
    variant = {"stableFAS": name != algorithm} if name in ("pc", "cpc") else {}
    return name, variant | ({"useMaxPHeuristic": True} if algorithm == "pc-max" else {})
