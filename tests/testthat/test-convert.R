graph <- function() {
  as_causal_graph(data.frame(from = c("a", "b", "c", "e"), to = c("c", "c", "d", "f"), edge = c(rep("-->", 3), "---")))
}

test_that("every direction survives each package", {
  for (convert in c(to_igraph, to_bnlearn, to_dagitty)) {
    expect_equal(nrow(compare_graphs(convert(graph()), graph())$agreed), 4)
  }
  expect_equal(bnlearn::parents(to_bnlearn(graph()), "c"), c("a", "b"))
  expect_setequal(dagitty::parents(to_dagitty(graph()), "c"), c("a", "b"))
  expect_setequal(names(igraph::neighbors(to_igraph(graph()), "c", "in")), c("a", "b"))
  expect_equal(edges_of(as_causal_graph(bnlearn::model2network("[x][y|x]"))), "x --> y")
  expect_equal(edges_of(as_causal_graph(igraph::make_graph(~ x - y))), "x --- y")
})

test_that("pcalg's matrices follow its conventions", {
  expect_equal(to_pcalg(graph())[cbind(c("c", "a", "e", "f"), c("a", "c", "f", "e"))], c(1, 0, 1, 1))
  expect_equal(to_pcalg(graph(), "pag")[cbind(c("a", "c"), c("c", "a"))], c(2, 3))
})

test_that("lavaan fits the model", {
  fitted <- lavaan::sem(to_lavaan(fit(collider(), "boss")), collider())
  expect_equal(unname(lavaan::coef(fitted)[c("c~a", "c~b", "d~c")]), c(1, 1, 1), tolerance = 0.1)
})

test_that("lavaan frees no covariance that the graph rules out", {
  frame <- collider()[c("b", "c", "d")]
  fitted <- lavaan::sem(to_lavaan(data.frame(from = "b", to = c("c", "d"))), frame)
  expect_equal(unname(lavaan::fitMeasures(fitted, "df"))[[1]], 1)
  expect_lt(lavaan::fitMeasures(fitted, "pvalue")[[1]], 1e-6)
  causes <- lavaan::sem(to_lavaan(data.frame(from = c("c", "d"), to = "b")), frame)
  expect_lt(lavaan::fitMeasures(causes, "pvalue")[[1]], 1e-6)
})

test_that("lavaan and dagitty parse awkward names", {
  names <- c("x\u00b2", "function", "NA", "node", "graph")
  path <- data.frame(from = names[-5], to = names[-1])
  frame <- stats::setNames(as.data.frame(matrix(rnorm(500), 100)), make.names(names))
  expect_equal(sum(lavaan::parTable(lavaan::sem(to_lavaan(path), frame))$op == "~"), 4)
  expect_equal(nrow(dagitty::edges(to_dagitty(path))), 4)
  expect_length(names(to_dagitty(path)), 5)
})

test_that("dagitty's diagrams keep their meaning, and dagitty agrees on what to adjust for", {
  frame <- stats::setNames(collider()[c("a", "b", "c")], c("X", "Z", "Y"))
  for (text in c(
    "dag { X -> Y  Z -> Y  X <-> Z }", "mag { X -> Y  Z -> Y }", "dag { X -> Y  X <-> Y  Z }",
    "dag { U [latent] X -> Y  Z -> Y  U -> X  U -> Z }", "dag { U [latent] X -> Y  U -> X  U -> Y  Z }"
  )) {
    theirs <- dagitty::dagitty(text)
    back <- to_dagitty(theirs)
    expect_equal(as.character(back), as.character(theirs))
    found <- causal_effect(as_causal_graph(theirs), "X", "Y", data = frame)
    expect_equal(found$status == "identified", length(dagitty::adjustmentSets(theirs, "X", "Y")) > 0)
    if (found$status == "identified") expect_true(dagitty::isAdjustmentSet(theirs, unlist(found$adjustment), "X", "Y"))
  }
})

test_that("igraph's files are read by name, and igraph reads ours", {
  theirs <- igraph::make_graph(c("age", "bp", "bp", "stroke"))
  for (format in c("dot", "graphml")) {
    file <- withr::local_tempfile()
    igraph::write_graph(theirs, file, format)
    expect_equal(edges_of(as_causal_graph(file)), c("age --> bp", "bp --> stroke"))
  }
  export_graph(theirs, "graphml", out = file, overwrite = TRUE)
  ours <- igraph::read_graph(file, "graphml")
  expect_equal(igraph::V(ours)$id[igraph::as_edgelist(ours, names = FALSE)], c("age", "bp", "bp", "stroke"))
  igraph::write_graph(igraph::make_graph(~ x - y), file, "graphml")
  expect_equal(edges_of(as_causal_graph(file)), "x --- y")
})

test_that("lavaan's model leaves out what was set aside, and lets the past covary", {
  frame <- cbind(collider(), remark = paste("said", 1:500))
  expect_equal(lavaan::fitMeasures(lavaan::sem(to_lavaan(fit(frame, "boss")), frame), "df")[[1]], 3)
  table <- lavaan::lavaanify(to_lavaan(fit(collider()[1:2], "boss", lags = 1)), fixed.x = FALSE)
  expect_gt(table$free[table$lhs == "a.1" & table$rhs == "b.1"], 0)
})

test_that("lines that fit no equivalence class survive each package, and have a likeliest DAG", {
  ring <- data.frame(from = c("a", "b", "c", "a"), to = c("b", "c", "d", "d"), edge = "---")
  clash <- data.frame(from = c("a", "b", "d"), to = c("b", "c", "c"), edge = c("-->", "---", "-->"))
  round <- data.frame(from = c("a", "b", "a", "c"), to = c("b", "c", "c", "d"), edge = c("-->", "-->", "---", "---"))
  for (edges in list(ring, clash, round)) {
    for (convert in c(to_igraph, to_bnlearn, to_dagitty)) {
      expect_equal(nrow(compare_graphs(convert(edges), edges)$agreed), nrow(edges))
    }
    expect_true(igraph::is_dag(to_igraph(likeliest_dag(edges))))
    expect_s3_class(bnlearn::bn.fit(to_bnlearn(likeliest_dag(edges)), collider()), "bn.fit")
    expect_equal(sum(lavaan::lavaanify(to_lavaan(edges))$op == "~"), nrow(edges))
    expect_equal(causal_effect(edges, "a", "c", data = collider())$status == "ambiguous", !identical(edges, round))
  }
  expect_error(likeliest_dag(fit(collider(), "fci")), "its kind is pag", class = "tetradauto_input_error")
})

test_that("edges have a sign and a strength", {
  frame <- transform(collider(), d = -d)
  found <- fit(frame, "boss")
  expect_identical(found$edges$sign, c(1L, 1L, -1L))
  expect_equal(found$edges$strength[3], -cor(frame$c, frame$d), tolerance = 1e-3)
  expect_equal(igraph::E(to_igraph(found))$strength, found$edges$strength)
  expect_equal(edges_of(likeliest_dag(found)), edges_of(found))
  withr::local_pdf(NULL)
  expect_silent(plot(found, strongest = 1))
  picture <- readLines(draw_graph(found, withr::local_tempfile(fileext = ".svg"), strongest = 2))
  expect_equal(sum(grepl('class="edge"', picture)), 2)
})
