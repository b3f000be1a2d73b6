test_that("adjustment sets agree with dagitty's on 200 random DAGs and CPDAGs", {
  withr::local_seed(1)
  frame <- as.data.frame(matrix(rnorm(350), 50, dimnames = list(NULL, paste0("x", 1:7))))
  seen <- character()
  for (i in 1:200) {
    dag <- dagitty::randomDAG(7, 0.35)
    graph <- if (i %% 2) dag else dagitty::equivalenceClass(dag)
    pair <- sample(names(frame), 2)
    pair <- if (i %% 5) sort(pair) else pair
    found <- causal_effect(graph, pair[1], pair[2], data = frame)
    valid <- length(dagitty::adjustmentSets(graph, pair[1], pair[2], type = "canonical")) > 0
    if (identical(found$possibilities$adjustment, "no causal path")) {
      seen <- c(seen, "none")
      expect_false(pair[2] %in% dagitty::descendants(dag, pair[1]))
    } else {
      seen <- c(seen, found$status)
      expect_identical(found$status == "identified", valid)
      if (valid) expect_true(dagitty::isAdjustmentSet(dag, found$adjustment, pair[1], pair[2]))
    }
  }
  expect_true(all(table(seen)[c("none", "identified", "ambiguous")] > 20))
})

test_that("the model check names what fails", {
  expect_output(print(check_graph(data.frame(from = c("a", "b", "c"), to = c("c", "d", "d")), collider())), "b and c")
})
