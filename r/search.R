#' Find the causal graph
#'
#' Chooses an algorithm and its settings, obeys the knowledge, and gives each edge a probability. Interrupting it
#' returns the best result so far.
#'
#' @param data A data frame, or the path of a table. Factors are categories, and ordered factors are ratings.
#' @param knowledge From [knowledge()], or the path of a Tetrad knowledge file, or a list of those.
#' @param out A folder to write the run to.
#' @param budget Seconds, or text such as `"5m"`. The default is 60 seconds, or no limit if `trials` is given.
#' @param trials How many configurations to try. With it and no budget, a seed gives the same result each time.
#' @param seed A whole number. By default it is drawn from R's generator, so [set.seed()] works.
#' @param workers Processes to use. The default is one for each core, up to 8.
#' @param algorithms Those to choose from; see [list_algorithms()]. `c("default", "tabu")` adds one to the usual
#'   ones, and `"boss numStarts=1"` fixes a setting.
#' @param loss What to choose by: `"evidence"`, `"stars"`, `"oct"` or `"mag-bic"`.
#' @param preset A method of the AutoCD paper: `"autocd"`, `"autocd+"`, `"autocd-pc"`, `"autocd-pc+"`, `"stars"` or
#'   `"oct"`.
#' @param categorical,continuous,exclude Names of columns to treat as such.
#' @param na Codes for a blank: `99` for every column, or `list(age = 99)` for one.
#' @param trial_limit The time after which one fit is killed.
#' @param also Configurations of your own to rank, such as `"boss penaltyDiscount=2"`.
#' @param bootstrap How many resamples to refit on. The result's `bootstrap` then counts each edge.
#' @param latent Whether to allow hidden common causes. The graph is then a PAG.
#' @param lags How many rows back a time series looks.
#' @param subject The column that separates several series or, for IMaGES, several data sets.
#' @param refine Whether to search on from the best trials. Without it, the graph is the winner's own.
#' @param device `"cuda"` runs the torch learners on a GPU.
#' @param cluster The address of a Dask scheduler to run the fits on.
#' @param resume Whether to go on with the run in `out`. It keeps its seed.
#' @param overwrite Whether to replace what `out` holds.
#' @param progress Whether to show a progress bar.
#' @param sheet The sheet of a workbook that holds the table.
#' @return A `tetradauto_result`: a plain list with the data frames `edges`, `trials` and `columns`, and the `nodes`,
#'   `winner`, `notes` and `seed`. It has `print`, `summary`, `plot` and `as.data.frame` methods.
#' @examplesIf tetradauto_ready()
#' found <- discover(trees, knowledge = knowledge(tiers = list(c("Girth", "Height"), "Volume")), trials = 2)
#' found
#' @export
discover <- function(data, knowledge = NULL, out = NULL, budget = NULL, trials = NULL, seed = NULL, workers = NULL,
                     algorithms = NULL, loss = NULL, preset = NULL, categorical = NULL, continuous = NULL,
                     exclude = NULL, na = NULL, trial_limit = NULL, also = NULL, bootstrap = 0, latent = FALSE,
                     lags = 0, subject = NULL, refine = TRUE, device = "cpu", cluster = NULL, resume = FALSE,
                     overwrite = FALSE, progress = interactive(), sheet = NULL) {
  search_with("discover", mget(names(formals(discover))))
}

#' Run one algorithm
#'
#' The columns keep their order and scale, as in Tetrad.
#'
#' @inheritParams discover
#' @param algorithm Its name; see [list_algorithms()].
#' @param ... Settings, such as `penaltyDiscount = 1`.
#' @param ensemble The bootstrap's graph: `"highest"`, `"majority"` or `"preserved"`.
#' @param resample_size The percentage of the rows in each resample.
#' @param with_replacement Whether a resample may repeat a row.
#' @param add_original Whether the table itself counts as a further resample.
#' @param set The settings, as a list.
#' @inherit discover return
#' @examplesIf tetradauto_ready()
#' fit(swiss, "boss", penaltyDiscount = 1)
#' @export
fit <- function(data, algorithm, ..., set = list(), knowledge = NULL, out = NULL, seed = NULL, categorical = NULL,
                continuous = NULL, exclude = NULL, na = NULL, trial_limit = NULL, bootstrap = 0, ensemble = "highest",
                resample_size = 100, with_replacement = TRUE, add_original = FALSE, workers = NULL, lags = 0,
                subject = NULL, device = "cpu", cluster = NULL, overwrite = FALSE, progress = interactive(),
                sheet = NULL) {
  set <- c(as.list(set), list(...))
  if (sum(nzchar(names(set))) < length(set)) fail("Name each setting, as in penaltyDiscount = 2.")
  search_with("fit", mget(setdiff(names(formals(fit)), "...")))
}

search_with <- function(name, arguments) {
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
#' @inheritParams discover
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
