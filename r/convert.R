#' A graph from elsewhere
#'
#' @param source A result; an igraph, bnlearn or dagitty graph; a data frame with the columns `from`, `to` and perhaps
#'   `edge`; or the path of a run folder or of a file in any format of [export_graph()].
#' @return A `causal_graph`: a list of its `nodes`, those that are `latent`, its `kind` and a data frame of `edges`.
#' @examplesIf tetradauto_ready()
#' as_causal_graph(data.frame(from = c("a", "b"), to = "c"))
#' @export
as_causal_graph <- function(source) {
  if (inherits(source, "causal_graph")) {
    source
  } else if (inherits(source, "dagitty")) {
    call_core("parse_graph", list(text = as.character(source)))
  } else if (inherits(source, "igraph")) {
    if (!igraph::is_named(source)) igraph::V(source)$name <- as.character(seq_along(igraph::V(source)))
    nodes <- igraph::V(source)$name
    latent <- nodes[igraph::V(source)$latent %in% TRUE]
    from_arcs(igraph::as_data_frame(igraph::as_directed(source)), nodes, latent, source$kind)
  } else if (inherits(source, c("bn", "bn.fit"))) {
    from_arcs(as.data.frame(bnlearn::arcs(source)), bnlearn::nodes(source))
  } else if (is.data.frame(source)) {
    from_arcs(cbind(as_arcs(source), source[names(source) == "edge"]))
  } else {
    call_core("read_graph", list(source = expand(source)))
  }
}

# The marks alone do not show these.
stated_kinds <- c("pag", "mag", "skeleton")

from_arcs <- function(arcs, nodes = unique(c(arcs$from, arcs$to)), latent = character(), kind = NULL) {
  if (is.null(arcs[["edge"]])) {
    arcs$edge <- c("-->", "---")[1 + paste(arcs$from, arcs$to, sep = "\r") %in% paste(arcs$to, arcs$from, sep = "\r")]
  }
  parts <- list(nodes = nodes, edges = arcs[c("from", "to", "edge")], latent = latent)
  if (isTRUE(kind %in% stated_kinds)) parts$kind <- jsonlite::unbox(kind)
  text <- jsonlite::toJSON(parts)
  call_core("parse_graph", list(text = as.character(text)))
}

#' Write a graph for another tool
#'
#' @param graph Anything that [as_causal_graph()] takes.
#' @param format `"tetrad"`, `"csv"`, `"dot"`, `"graphml"`, `"json"`, `"dagitty"`, `"lavaan"`, `"pcalg-cpdag"` or
#'   `"pcalg-pag"`.
#' @param dag Whether to write the [likeliest_dag()] instead.
#' @param out A file to write.
#' @param overwrite Whether to replace it.
#' @return The text.
#' @examplesIf tetradauto_ready()
#' cat(export_graph(fit(trees, "boss"), "dot"))
#' @export
export_graph <- function(graph, format, out = NULL, overwrite = FALSE, dag = FALSE) {
  text <- call_core("export", list(
    graph = graph_or_run(graph), format = format, dag = dag, out = expand(out), overwrite = overwrite
  ))
  if (is.null(out)) text else invisible(text)
}

#' The likeliest DAG
#'
#' Keeps the arrows, and gives each line its likelier direction, with no cycle. Where the two directions are about even,
#' it makes no new collider if that can be avoided.
#'
#' @inheritParams export_graph
#' @return A `causal_graph` without lines. A PAG or a skeleton has none, and gives an error.
#' @examplesIf tetradauto_ready()
#' likeliest_dag(fit(trees, "boss"))
#' @export
likeliest_dag <- function(graph) call_core("parse_graph", list(text = export_graph(graph, "json", dag = TRUE)))

#' Convert a graph for another R package
#'
#' In igraph and bnlearn, an undirected edge is an arc each way; igraph keeps the marks in the attribute `edge`.
#' lavaan has no undirected edge, so it gets the [likeliest_dag()]. To fit a network in bnlearn, convert that too.
#'
#' In pcalg's `"cpdag"` matrix, `m[b, a] == 1` alone is `a --> b`. In its `"pag"` matrix, `m[a, b]` is the mark at `b`:
#' 1 for a circle, 2 for an arrowhead and 3 for a tail.
#'
#' @inheritParams export_graph
#' @param type `"cpdag"` or `"pag"`.
#' @return That package's object, lavaan's model syntax, or a matrix.
#' @examplesIf tetradauto_ready()
#' found <- fit(trees, "boss")
#' cat(to_lavaan(found))
#' to_pcalg(found)
#' @export
to_igraph <- function(graph) {
  graph <- as_causal_graph(graph)
  nodes <- data.frame(name = graph$nodes)
  if (length(graph$latent)) nodes$latent <- graph$nodes %in% graph$latent
  converted <- igraph::graph_from_data_frame(both_ways(graph$edges), vertices = nodes)
  if (graph$kind %in% stated_kinds) converted$kind <- graph$kind
  converted
}

#' @rdname to_igraph
#' @export
to_bnlearn <- function(graph) {
  graph <- as_causal_graph(graph)
  if (graph$kind %in% c("pag", "mag", "admg") || length(graph$latent)) {
    fail("bnlearn cannot hold hidden causes, or a PAG's marks. Use to_dagitty() or to_igraph().")
  }
  network <- bnlearn::empty.graph(graph$nodes)
  if (nrow(graph$edges)) bnlearn::arcs(network) <- both_ways(graph$edges)[c("from", "to")]
  network
}

#' @rdname to_igraph
#' @export
to_dagitty <- function(graph) dagitty::dagitty(export_graph(graph, "dagitty"))

#' @rdname to_igraph
#' @export
to_lavaan <- function(graph) export_graph(graph, "lavaan")

#' @rdname to_igraph
#' @export
to_pcalg <- function(graph, type = if (graph$kind == "pag") "pag" else "cpdag") {
  graph <- as_causal_graph(graph)
  table <- utils::read.csv(text = export_graph(graph, paste0("pcalg-", type)), skip = 1)
  matrix(unlist(table[-1]), nrow(table), dimnames = list(graph$nodes, graph$nodes))
}

both_ways <- function(edges) {
  back <- edges[edges$edge %in% c("---", "<->", "o-o"), ]
  back[c("from", "to")] <- back[c("to", "from")]
  if (!is.null(back$direction)) back$direction <- 1 - back$direction
  rbind(edges, back)
}
