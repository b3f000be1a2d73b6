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
