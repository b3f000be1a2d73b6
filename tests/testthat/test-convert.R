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
