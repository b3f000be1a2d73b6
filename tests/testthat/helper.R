set.seed(1) # A search without a seed draws one from here.

collider <- function(rows = 500) {
  withr::with_seed(1, {
    frame <- data.frame(a = rnorm(rows), b = rnorm(rows))
    frame$c <- frame$a + frame$b + rnorm(rows)
    frame$d <- frame$c + rnorm(rows)
    frame
  })
}

edges_of <- function(graph) paste(graph$edges$from, graph$edges$edge, graph$edges$to)

python <- function(code) reticulate::py_run_string(code, local = TRUE)$answer

received <- function(frame) {
  withr::local_options(tetradauto.frame = frame)
  stopifnot(tetradauto_ready())
  python(paste(
    "from tetradauto.data.readers.r_frames import from_r, r_call",
    "frame = from_r(r_call('function() getOption(\"tetradauto.frame\")'))",
    "answer = {n: str(c.astype(object).where(c.notna(), None).tolist()) + ' ' + str(c.dtype)[:3]",
    "          + (' ordered' if c.dtype == 'category' and c.cat.ordered else '') for n, c in frame.items()}",
    sep = "\n"
  ))
}
