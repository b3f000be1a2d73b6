#' @export
print.causal_graph <- function(x, ...) {
  cat(toupper(x$kind), "with", length(x$nodes), "nodes and", nrow(x$edges), "edges\n")
  cat(sprintf("  %s %s %s\n", x$edges$from, x$edges$edge, x$edges$to), sep = "")
  invisible(x)
}

#' @export
print.tetradauto_result <- function(x, ...) {
  cat(x$brief, strwrap(x$notes, initial = "", prefix = ""), sep = "\n")
  invisible(x)
}

#' @export
summary.tetradauto_result <- function(object, ...) structure(object["summary"], class = "tetradauto_text")

#' @export
print.tetradauto_text <- function(x, ...) {
  cat(x$summary, sep = "\n")
  invisible(x)
}

#' @export
as.data.frame.causal_graph <- function(x, ...) x$edges

#' Save and load a run folder
#'
#' The folder is the one that the command line and Python read and write. [saveRDS()] also works on a result.
#'
#' @param result From [discover()] or [fit()].
#' @param folder The run's folder.
#' @param overwrite Whether to replace an earlier run.
#' @return `load_run()` returns the result.
#' @examplesIf tetradauto_ready()
#' folder <- tempfile()
#' save_run(fit(trees, "pc"), folder)
#' load_run(folder)
#' @export
load_run <- function(folder) call_core("load_run", list(folder = expand(folder)))

#' @rdname load_run
#' @export
save_run <- function(result, folder, overwrite = FALSE) {
  invisible(call_core("save", list(result = result, folder = expand(folder), overwrite = overwrite)))
}

#' Set a graph beside a reference
#'
#' @param graph,truth Anything that [as_causal_graph()] takes.
#' @return A list of the `metrics`, and of the edges that are `agreed`, `reversed`, with `other_marks`, `missing` and
#'   `new`. It has `print` and `plot` methods.
#' @examplesIf tetradauto_ready()
#' drawn <- simulate_table(nodes = 6)
#' compare_graphs(fit(drawn$data, "boss"), drawn$graph)
#' @export
compare_graphs <- function(graph, truth) {
  graphs <- list(graph = as_causal_graph(graph), truth = as_causal_graph(truth))
  comparison <- call_core("compare", graphs)
  none <- data.frame(from = character(), to = character(), edge = character())
  comparison[lengths(comparison) == 0] <- list(none)
  structure(c(comparison, graphs), class = c("tetradauto_comparison", "tetradauto_text"))
}
