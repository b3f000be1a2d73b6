#' What is known before the search
#'
#' An edge is written as a formula, `effect ~ cause1 + cause2`, or as a row of a data frame or matrix with the columns
#' `from` and `to`, as in bnlearn. A list of those works too.
#'
#' @param tiers A list of character vectors, earliest first. Later tiers cannot cause earlier ones.
#' @param forbidden_within The numbers of the tiers that have no edges inside.
#' @param forbidden,required Edges.
#' @param probable A data frame with the columns `from`, `to` and `probability`.
#' @param exogenous Names of columns that nothing in the table causes.
#' @param randomised Names of columns that nothing causes, in the table or hidden.
#' @param before Pairs, written like edges from the earlier to the later: `list(c("dose", "pain"))` or `pain ~ dose`.
#'   The later is no cause of the earlier, directly or through others.
#' @return Knowledge, for [discover()] and [fit()].
#' @examples
#' knowledge(tiers = list(c("age", "sex"), "bmi"), required = bp ~ bmi + age)
#' knowledge(exogenous = c("age", "sex"), randomised = "arm", before = list(c("bmi", "bp")))
#' @export
knowledge <- function(tiers = list(), forbidden_within = integer(), forbidden = NULL, required = NULL,
                      probable = NULL, exogenous = character(), randomised = character(), before = NULL) {
  if (!is.null(probable) && !all(c("from", "to", "probability") %in% names(probable))) {
    fail("probable needs the columns from, to and probability.")
  }
  parts <- list(
    tiers = unname(as.list(tiers)), forbidden_within = forbidden_within, forbidden = as_arcs(forbidden),
    required = as_arcs(required), probable = cbind(as_arcs(probable), probability = as.numeric(probable$probability)),
    exogenous = as.character(unlist(exogenous)), randomised = as.character(unlist(randomised)),
    before = as_arcs(before)
  )
  structure(parts, class = "tetradauto_knowledge")
}

#' @rdname knowledge
#' @param path A Tetrad knowledge file, or a CSV file of `from,to,probability`. It is checked now, and read again by
#'   each search.
#' @export
read_knowledge <- function(path) {
  call_core("read_knowledge", list(path = expand(path)))
  normalizePath(path)
}

as_arcs <- function(x) {
  if (inherits(x, "formula") && length(x) == 3) {
    expand.grid(from = all.vars(x[[3]]), to = all.vars(x[[2]]), stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE)
  } else if (NCOL(x) >= 2) {
    x <- as.data.frame(x)
    columns <- if (all(c("from", "to") %in% names(x))) c("from", "to") else 1:2
    data.frame(from = as.character(x[[columns[1]]]), to = as.character(x[[columns[2]]]))
  } else if (is.character(x) && length(x) == 2) {
    data.frame(from = x[[1]], to = x[[2]])
  } else if (is.null(x) || is.list(x)) {
    do.call(rbind, c(list(data.frame(from = character(), to = character())), lapply(unname(x), as_arcs)))
  } else {
    fail("Write an edge as effect ~ cause, or give a data frame with the columns from and to.")
  }
}

knowledge_for_python <- function(x) {
  rows <- function(frame) lapply(seq_len(nrow(frame)), function(i) unname(as.list(frame[i, ])))
  c(
    list(.is = "knowledge", tiers = lapply(x$tiers, as.list), forbidden_within = as.list(x$forbidden_within)),
    list(exogenous = as.list(x$exogenous), randomised = as.list(x$randomised), before = rows(as_arcs(x$before))),
    lapply(x[c("forbidden", "required", "probable")], rows)
  )
}
