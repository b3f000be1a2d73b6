# The only file that speaks to Python. Everything crosses as JSON, except a data frame, which rpy2 reads in place.

session <- new.env()

core <- function() {
  if (is.null(session$core)) {
    session$core <- load_core()
    reg.finalizer(session, function(session) call_core("end_workers"), onexit = TRUE)
  }
  session$core
}

load_core <- function() {
  # conda's R has an OpenSSL of its own, and its packages fail to load once Python has brought in the system's.
  for (library in Sys.glob(file.path(R.home(), "..", "libssl.so.3"))) dyn.load(library)
  if (!nzchar(Sys.getenv("RETICULATE_PYTHON")) && !reticulate::py_available()) {
    if (!file.exists(managed_python())) {
      fail("tetradauto's Python is not set up. Run install_tetradauto() once.", "setup")
    }
    reticulate::use_python(managed_python(), required = TRUE)
  }
  tryCatch(
    reticulate::import("tetradauto.rlang.calls"),
    error = function(error) {
      fail(paste0(
        "tetradauto cannot be loaded from ", chosen_python(), " (", first_line(error), "). Run tetradauto_doctor()."
      ), "setup")
    }
  )
}

first_line <- function(error) strsplit(conditionMessage(error), "\n")[[1]][1]

fail <- function(message, kind = "input") {
  stop(errorCondition(message, class = c(paste0("tetradauto_", kind, "_error"), "tetradauto_error")))
}

call_core <- function(name, arguments = list(), progress = FALSE) {
  bridge <- core()
  previous <- options(tetradauto.frame = if (is.data.frame(arguments$data)) arguments$data)
  on.exit(options(previous))
  arguments <- lapply(Filter(Negate(is.null), arguments), for_python)
  text <- if (length(arguments)) jsonlite::toJSON(arguments, auto_unbox = TRUE, digits = NA) else "{}"
  bar <- if (isTRUE(progress)) progress_bar()
  reply <- jsonlite::parse_json(bridge$call(name, as.character(text), bar))
  if (isTRUE(progress)) cat("\r", strrep(" ", 79), "\r", sep = "", file = stderr())
  if (!is.null(reply$error)) fail(reply$error, reply$kind)
  from_python(reply$value)
}

progress_bar <- function() {
  function(fraction, status, note) {
    if (nzchar(note)) message("\r", note)
    done <- round(20 * fraction)
    cat(sprintf("\r[%s%s] %-56.56s", strrep("=", done), strrep(" ", 20 - done), status), file = stderr())
  }
}

for_python <- function(x) {
  if (is.data.frame(x)) {
    list(.is = "frame")
  } else if (inherits(x, "causal_graph")) {
    list(.is = if (inherits(x, "tetradauto_result")) "result" else "graph", text = x$text)
  } else if (inherits(x, "tetradauto_comparison")) {
    list(.is = "comparison", graph = for_python(x$graph), truth = for_python(x$truth))
  } else if (inherits(x, "tetradauto_knowledge")) {
    knowledge_for_python(x)
  } else if (is.list(x) || !is.null(names(x))) {
    lapply(x, for_python)
  } else if (inherits(x, "difftime")) {
    as.numeric(x, units = "secs")
  } else {
    x
  }
}

from_python <- function(x) {
  if (!is.list(x)) {
    return(x)
  }
  if (identical(x$.is, "frame")) {
    return(frame_from_python(x$columns))
  }
  if (is.null(names(x)) && all(vapply(x, is.atomic, TRUE))) {
    return(if (length(x)) unlist(x) else character())
  }
  classes <- switch(toString(x$.is), graph = "causal_graph", result = c("tetradauto_result", "causal_graph"))
  x$.is <- NULL
  structure(lapply(x, from_python), class = classes)
}

frame_from_python <- function(columns) {
  values <- lapply(columns, function(column) {
    column$values[lengths(column$values) == 0] <- NA
    cells <- unlist(column$values)
    if (column$type == "factor") factor(cells) else as.vector(cells, column$type)
  })
  list2DF(stats::setNames(values, vapply(columns, `[[`, "", "name")))
}

expand <- function(path) if (is.character(path)) path.expand(path) else path

drawn_seed <- function(seed) if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed
