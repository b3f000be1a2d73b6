# docs/write_options.py writes the help for discover() and fit() from the core's own declarations. An option that
# is not named here reaches the core through the dots.

#' @export
discover <- function(data, knowledge = NULL, out = NULL, budget = NULL, trials = NULL, seed = NULL, workers = NULL,
                     algorithms = NULL, loss = NULL, preset = NULL, categorical = NULL, continuous = NULL,
                     exclude = NULL, na = NULL, trial_limit = NULL, also = NULL, bootstrap = 0, latent = FALSE,
                     lags = 0, subject = NULL, refine = TRUE, device = "cpu", cluster = NULL, resume = FALSE,
                     overwrite = FALSE, progress = interactive(), sheet = NULL, verbose = FALSE, ...) {
  search_with("discover", mget(setdiff(names(formals(discover)), "...")), list(...))
}

#' @export
fit <- function(data, algorithm, ..., set = list(), knowledge = NULL, out = NULL, seed = NULL, categorical = NULL,
                continuous = NULL, exclude = NULL, na = NULL, trial_limit = NULL, bootstrap = 0, ensemble = "highest",
                resample_size = 100, with_replacement = TRUE, add_original = FALSE, workers = NULL, lags = 0,
                subject = NULL, device = "cpu", cluster = NULL, overwrite = FALSE, progress = interactive(),
                sheet = NULL, verbose = FALSE) {
  set <- if (length(set)) as.list(set)
  if (sum(nzchar(names(set))) < length(set)) fail("Name each setting, as in penaltyDiscount = 2.")
  search_with("fit", mget(setdiff(names(formals(fit)), "...")), list(...))
}

search_with <- function(name, arguments, further) {
  if (sum(nzchar(names(further))) < length(further)) fail("Name each setting, as in penaltyDiscount = 2.")
  arguments <- c(arguments, further)
  if (!is.data.frame(arguments$data) && !(is.character(arguments$data) && length(arguments$data) == 1)) {
    fail("data must be a data frame, or the path of a file. For a matrix, use as.data.frame().")
  }
  if (!isTRUE(arguments$resume)) arguments$seed <- drawn_seed(arguments$seed)
  arguments[c("data", "out", "knowledge")] <- lapply(arguments[c("data", "out", "knowledge")], expand)
  call_core(name, arguments[names(arguments) != "progress"], arguments$progress)
}

#' List the algorithms
#'
#' @param name An algorithm, to list its parameters instead.
#' @return A data frame.
#' @examplesIf tetradauto_ready()
#' list_algorithms()[, 1:3]
#' @export
list_algorithms <- function(name = NULL) call_core("algorithms", list(name = name))

#' Draw a table from a known graph
#'
#' @param nodes,rows The table's size.
#' @param degree The mean number of edges at a variable.
#' @param data `"continuous"`, `"discrete"` or `"mixed"`.
#' @param graph `"random"` or `"scale-free"`.
#' @param link `"linear"` or `"nonlinear"`.
#' @param noise `"gaussian"`, `"uniform"`, `"skewed"` or `"heavy"`.
#' @param weakest Effects are uniform in size from this to 1.
#' @param categories A category has from 2 to this many levels.
#' @param hidden The number of hidden common causes.
#' @param lags Makes a time series that looks this far back.
#' @param blanks The share of cells left blank.
#' @param missing `"completely-at-random"` or `"at-random"`.
#' @param seed A whole number. By default it is drawn from R's generator, so [set.seed()] works.
#' @return A list of the `data` and the true `graph`.
#' @examplesIf tetradauto_ready()
#' simulate_table(nodes = 4, rows = 5)
#' @export
simulate_table <- function(nodes = 10, rows = 1000, degree = 2, data = "continuous", graph = "random",
                           link = "linear", noise = "gaussian", weakest = 0.2, categories = 20, hidden = 0, lags = 0,
                           blanks = 0, missing = "completely-at-random", seed = NULL) {
  seed <- drawn_seed(seed)
  call_core("simulate", mget(names(formals(simulate_table))))
}
