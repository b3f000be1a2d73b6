#' Draw a graph
#'
#' Earlier tiers are higher. Stronger edges are wider, surer ones darker, and assumed ones dashed. A link that rises is
#' blue, and one that falls is red. `plot()` draws on the current device, and `draw_graph()` writes a file.
#'
#' @param x,graph A result, a graph or a comparison.
#' @param focus A variable, to show only its neighbourhood.
#' @param strongest A number, to show only so many of a result's edges, by strength.
#' @param out A `.svg`, `.png` or `.pdf` file.
#' @param overwrite Whether to replace it.
#' @param ... Passed to [graphics::title()].
#' @return `x` or `out`, invisibly.
#' @examplesIf tetradauto_ready()
#' plot(fit(swiss, "boss", penaltyDiscount = 1))
#' @export
plot.causal_graph <- function(x, focus = NULL, strongest = NULL, ...) {
  shapes <- call_core("geometry", list(graph = x, focus = focus, strongest = strongest))
  boxes <- t(vapply(shapes$nodes, function(n) c(n$centre - n$size / 2, n$centre + n$size / 2), numeric(4)))
  reach <- rbind(boxes[, 1:2], boxes[, 3:4], do.call(rbind, unlist(lapply(shapes$edges, `[[`, "path"), FALSE)))
  previous <- graphics::par(mar = c(0.2, 0.2, if (...length()) 2 else 0.2, 0.2))
  on.exit(graphics::par(previous))
  graphics::plot.new()
  graphics::plot.window(range(reach[, 1]), range(reach[, 2]), asp = 1)
  zoom <- 72 / graphics::xinch(1)
  for (edge in shapes$edges) draw_edge(edge, zoom)
  graphics::rect(boxes[, 1], boxes[, 2], boxes[, 3], boxes[, 4], col = vapply(shapes$nodes, `[[`, "", "fill"))
  labels <- vapply(shapes$nodes, `[[`, "", "label")
  graphics::text((boxes[, 1] + boxes[, 3]) / 2, (boxes[, 2] + boxes[, 4]) / 2, labels, cex = 0.9 * zoom)
  graphics::title(...)
  invisible(x)
}

#' @export
plot.tetradauto_comparison <- plot.causal_graph

#' @rdname plot.causal_graph
#' @export
draw_graph <- function(graph, out, focus = NULL, overwrite = FALSE, strongest = NULL) {
  if (!inherits(graph, "tetradauto_comparison")) graph <- graph_or_run(graph)
  call_core("draw", list(graph = graph, out = expand(out), focus = focus, strongest = strongest, overwrite = overwrite))
  invisible(out)
}

draw_edge <- function(edge, zoom) {
  controls <- do.call(rbind, edge$path)
  weights <- outer(seq(0, 1, 0.1), 0:3, function(along, k) stats::dbinom(k, 3, along))
  curve <- do.call(rbind, lapply(seq(1, nrow(controls) - 3, 3), function(i) weights %*% controls[i + 0:3, ]))
  graphics::lines(curve, col = edge$colour, lwd = edge$width * zoom, lty = if (edge$style == "dashed") 2 else 1)
  for (end in names(edge$tips)) {
    base <- controls[if (end == "s") 1 else nrow(controls), ]
    ahead <- edge$tips[[end]] - base
    across <- c(-ahead[2], ahead[1])
    turn <- seq(0, 2 * pi, length.out = 20)
    if (edge$ends[[end]] == "odot") {
      graphics::polygon(t(base + (ahead %o% (1 + cos(turn)) + across %o% sin(turn)) / 2), border = edge$colour)
    } else if (edge$ends[[end]] == "normal") {
      graphics::polygon(rbind(base + ahead, base + across * 0.4, base - across * 0.4), col = edge$colour, border = NA)
    }
  }
}
