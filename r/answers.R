#' Estimate a total effect
#'
#' Finds what to adjust for, and gives an estimate with an interval that includes the doubt about the graph.
#'
#' @param run A result, or anything else that [as_causal_graph()] takes.
#' @param cause,outcome Names of numeric or two-level columns.
#' @param data The table. It is needed unless the run was made from a file that is still there.
#' @return A list with the `status` (`"identified"`, `"ambiguous"` or `"not identifiable"`), the `estimate`, its 95%
#'   interval `low` and `high`, the `adjustment`, the `possibilities` and the `deciding_edges`.
#' @examplesIf tetradauto_ready()
#' causal_effect(data.frame(from = c("Girth", "Height"), to = "Volume"), "Girth", "Volume", data = trees)
#' @export
causal_effect <- function(run, cause, outcome, data = NULL) {
  found <- call_core("effect", list(run = graph_or_run(run), cause = cause, outcome = outcome, data = expand(data)))
  structure(found, class = "tetradauto_text")
}

#' Test the independences that a graph implies
#'
#' @param graph A result, or anything else that [as_causal_graph()] takes.
#' @inheritParams causal_effect
#' @return A list with the number of `tests`, the corrected `p_value` of the worst, and the worst `violations`.
#' @examplesIf tetradauto_ready()
#' check_graph(data.frame(from = c("Girth", "Height"), to = "Volume"), trees)
#' @export
check_graph <- function(graph, data = NULL) {
  structure(call_core("check", list(graph = graph_or_run(graph), data = expand(data))), class = "tetradauto_text")
}

graph_or_run <- function(x) if (is.character(x) && !inherits(x, "dagitty")) expand(x) else as_causal_graph(x)
