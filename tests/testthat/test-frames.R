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
