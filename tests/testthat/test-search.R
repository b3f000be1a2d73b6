test_that("a result is plain data with the usual methods", {
  found <- discover(collider(), trials = 2, seed = 1)
  expect_equal(edges_of(found), c("a --> c", "b --> c", "c --> d"))
  expect_true(all(as.data.frame(found)$presence > 0.99))
  expect_output(print(found), "a +--> +c")
  expect_output(print(summary(found)), "winner")
  file <- withr::local_tempfile()
  saveRDS(found, file)
  expect_identical(readRDS(file), found)
  save_run(readRDS(file), folder <- withr::local_tempdir())
  expect_identical(load_run(folder), found)
  withr::local_png(withr::local_tempfile())
  expect_silent(plot(found, focus = "d"))
  expect_silent(plot(compare_graphs(found, data.frame(from = "c", to = "a"))))
})

test_that("set.seed is honoured", {
  draw <- function(seed) withr::with_seed(seed, simulate_table(data = "mixed", blanks = 0.1, rows = 20))
  expect_identical(draw(1), draw(1))
  expect_false(identical(draw(1), draw(2)))
  expect_true(anyNA(draw(1)$data) && any(vapply(draw(1)$data, is.factor, TRUE)))
})

test_that("knowledge is taken in each of R's forms", {
  file <- withr::local_tempfile(lines = c("/knowledge", "requiredirect", "d a"))
  forms <- list(
    knowledge(required = a ~ d), knowledge(required = list(a ~ d)), read_knowledge(file), list(file, knowledge()),
    knowledge(required = data.frame(to = "a", from = "d")), knowledge(required = cbind("d", "a")),
    knowledge(probable = data.frame(from = "d", to = "a", probability = 1))
  )
  for (known in forms) {
    edges <- fit(collider(), "boss", knowledge = known)$edges
    expect_equal(unlist(edges[edges$assumed, 1:2]), c(from = "d", to = "a"))
  }
  tiered <- fit(collider(), "boss", knowledge = knowledge(list("d", c("a", "b", "c")), forbidden_within = 2))
  expect_equal(unique(tiered$edges$from), "d")
})

test_that("exogenous, randomised and before reach the search", {
  for (known in list(knowledge(exogenous = "d"), knowledge(randomised = "d"), knowledge(before = list(c("d", "*"))))) {
    edges <- fit(collider(), "boss", knowledge = known)$edges
    expect_true("d" %in% edges$from && !"d" %in% edges$to)
  }
  expect_error(fit(collider(), "boss", knowledge = knowledge(before = list(a ~ d, d ~ a))), "cycle")
})

test_that("indicators are one category, and copies of rows are left out", {
  table <- collider()
  table <- cbind(table[c("c", "d")], model.matrix(~ kind - 1, data.frame(kind = cut(table$a, 3, c("Lo", "Mid", "Hi")))))
  found <- discover(rbind(table, table), algorithms = "order", trials = 1, knowledge = knowledge(exogenous = "kind*"))
  expect_true("kind" %in% found$edges$from)
  expect_match(found$notes, "rows repeat another", all = FALSE)
  expect_equal(causal_effect(found, "c", "d", data = table)$status, "identified")
})

test_that("errors are R conditions without a traceback", {
  error <- expect_error(fit(collider(), "bos"), "Did you mean 'boss'", class = "tetradauto_input_error")
  expect_no_match(conditionMessage(error), "Traceback|py_last_error")
  expect_error(discover(as.matrix(collider())), "as.data.frame", class = "tetradauto_error")
  expect_error(fit(collider(), "dagma", trial_limit = "1ms"), class = "tetradauto_search_error")
})

test_that("there is a progress bar, and settings reach the algorithm", {
  shown <- capture.output(found <- fit(collider(), "boss", penaltyDiscount = 900, progress = TRUE), type = "message")
  expect_match(paste(shown, collapse = ""), "Running boss")
  expect_equal(nrow(found$edges), 0)
})

test_that("it works beside rJava, and a second call reuses the workers", {
  rJava::.jinit()
  workers <- function() python("import psutil; answer = sorted(p.pid for p in psutil.Process().children())")
  fit(collider(), "boss")
  before <- workers()
  expect_equal(nrow(fit(collider(), "fges")$edges), 3)
  expect_identical(workers(), before)
})

test_that("py-tetrad's way of working is there", {
  search <- tetrad_search(collider())
  search$use_sem_bic(penalty_discount = 2)
  search$add_to_tier(1, "a")
  search$run_boss(num_starts = 2)
  expect_match(search$get_string(), "c --> d")
  expect_true(all(file.exists(write_tetrad(collider(), file.path(withr::local_tempdir(), "t")))))
  expect_equal(max(fit(collider(), "fci", bootstrap = 3, workers = 1, seed = 1)$bootstrap$frequency), 1)
})

test_that("R has every public function and option that Python has", {
  in_r <- c(
    algorithms = "list_algorithms", compare = "compare_graphs", discover = "discover", doctor = "tetradauto_doctor",
    draw = "draw_graph", export = "export_graph", fit = "fit", Knowledge = "knowledge", load_run = "load_run",
    read_graph = "as_causal_graph", read_knowledge = "read_knowledge", simulate = "simulate_table",
    effect = "causal_effect", check = "check_graph", TetradSearch = "tetrad_search",
    write_tetrad = "write_tetrad"
  )
  plain_types <- c("Edge", "End", "Graph", "Result", "InputError", "SearchError", "TetradautoError")
  plain_types <- c(plain_types, "InternalError", "CausalDiscovery")
  expect_setequal(c(names(in_r), plain_types), python("import tetradauto; answer = tetradauto.__all__"))
  for (name in names(in_r)) {
    code <- "import inspect, tetradauto; answer = list(inspect.signature(tetradauto.%s).parameters)"
    ours <- names(formals(in_r[[name]]))
    theirs <- python(sprintf(code, name))
    if ("..." %in% ours) expect_in(ours, c(theirs, "...")) else expect_setequal(ours, theirs)
  }
})

test_that("an option that R does not name goes to the core, which checks it", {
  expect_error(discover(trees, tirals = 2), "Did you mean 'trials'", class = "tetradauto_input_error")
  expect_true(discover(collider(), trials = 1)$chains_agree)
})
