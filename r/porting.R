#' For users of Tetrad
#'
#' `tetrad_search()` has the methods of py-tetrad's `TetradSearch`, and `run_auto()`. It is a Python object, so it does
#' not survive [saveRDS()]. Numeric columns are continuous, and all others are categories.
#'
#' `write_tetrad()` writes a table, its types, its covariance and the knowledge as files that Tetrad reads.
#'
#' @param df A data frame.
#' @param prefix The start of the files' names.
#' @param overwrite Whether to replace them.
#' @inheritParams discover
#' @return The search object, or the paths written.
#' @examplesIf tetradauto_ready()
#' search <- tetrad_search(trees)
#' search$use_sem_bic(penalty_discount = 2)
#' search$run_boss()
#' cat(search$get_string())
#' @export
tetrad_search <- function(df) {
  df[] <- lapply(df, function(column) if (is.logical(column)) factor(column) else column)
  previous <- options(tetradauto.frame = df)
  on.exit(options(previous))
  core()$tetrad_search()
}

#' @rdname tetrad_search
#' @export
write_tetrad <- function(data, prefix, knowledge = NULL, overwrite = FALSE) {
  call_core("write_tetrad", list(data = data, prefix = expand(prefix), knowledge = knowledge, overwrite = overwrite))
}
