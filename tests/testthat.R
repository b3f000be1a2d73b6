library(testthat)
library(tetradauto)

test_check("tetradauto")
