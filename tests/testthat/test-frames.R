test_that("Python receives each NA as a blank, and nothing else as one", {
  frame <- tibble::tibble(
    double = c(1.5, NA, NaN), integer = c(1L, NA, 3L), logical = c(TRUE, NA, FALSE), text = c("NA", NA, "\u00e2ge"),
    factor = factor(c("u", NA, "v")), ordered = ordered(c("low", NA, "high"), c("low", "high")),
    explicit = addNA(factor(c("u", NA, "v"))), big = bit64::as.integer64(c(5, NA, 7)),
    labelled = haven::labelled(c(1, NA, 2), c(no = 1, yes = 2)),
    spss = haven::labelled_spss(c(40, 99, 50), c(refused = 99), na_values = 99)
  )
  expect_equal(received(frame), list(
    double = "[1.5, None, None] flo", integer = "[1.0, None, 3.0] flo", logical = "[1.0, None, 0.0] flo",
    text = "['NA', None, '\u00e2ge'] str", factor = "['u', None, 'v'] cat",
    ordered = "['low', None, 'high'] cat ordered", explicit = "['u', None, 'v'] cat", big = "[5.0, None, 7.0] flo",
    labelled = "['no', None, 'yes'] cat", spss = "[40.0, None, 50.0] flo"
  ))
})

test_that("a date is set aside, and a list column is refused by name", {
  frame <- cbind(collider(), when = as.Date("2020-01-01") + 1:500)
  expect_match(fit(frame, "boss")$columns$set_aside[5], "dates")
  frame$nested <- as.list(1:500)
  expect_error(fit(frame, "boss"), "'nested' holds a list", class = "tetradauto_input_error")
})

test_that("a factor's first level is the reference, and a labelled scale keeps its order", {
  frame <- collider()
  frame$a <- factor(ifelse(frame$a > 0, "Active", "Placebo"), c("Placebo", "Active"))
  frame$e <- haven::labelled(rep(1:4, 125), c(Never = 1, Rarely = 2, Often = 3, Always = 4))
  frame$f <- haven::labelled(rep(1:5, 100), c(Refused = 5))
  found <- fit(frame, "boss")
  expect_match(found$notes, "5 (Refused)", fixed = TRUE, all = FALSE)
  expect_equal(found$columns$type[5], "ordinal")
  expect_gt(causal_effect(found, "a", "c", data = frame)$estimate, 1)
})

test_that("a ported script and Tetrad's rarer algorithms run", {
  search <- tetrad_search(collider())
  search$use_sem_bic()
  search$use_fisher_z(use_for_mc = TRUE)
  search$set_bootstrapping(numberResampling = 2, percent_resample_size = 90, with_replacement = FALSE)
  search$run_sp()
  expect_match(search$bootstrap_dot(1), "digraph")
  expect_equal(search$markov_check(search$get_java())[[6]], 0)
  expect_equal(fit(collider(), "fas")$kind, "skeleton")
  items <- as.data.frame(withr::with_seed(2, rnorm(500) + matrix(rnorm(2000), 500)))
  expect_equal(fit(items, "fofc")$latent, "L1")
})
