# From an untidy table and tiers to an effect and a figure. Run: Rscript worked_example.R diabetes.csv
library(tetradauto)

# The diabetes study as a clinic might keep it: an identifier, labels, gaps, and 999 for a missing reading.
patients <- read.csv(commandArgs(trailingOnly = TRUE)[1])
patients$id <- seq_len(nrow(patients))
patients$sex <- factor(patients$sex, labels = c("group 1", "group 2"))
patients$glucose[seq(1, nrow(patients), 15)] <- 999
patients$hdl[seq(1, nrow(patients), 20)] <- NA

tiers <- list(c("age", "sex"), "bmi", c("blood_pressure", "log_triglycerides", "glucose"), "hdl", "progression")
found <- discover(
  patients,
  knowledge = knowledge(tiers, exogenous = c("age", "sex")), na = list(glucose = 999),
  exclude = c("cholesterol", "ldl", "cholesterol_hdl_ratio"), trials = 4, seed = 0
)
print(summary(found))
print(causal_effect(found, "bmi", "progression", data = patients))
draw_graph(found, "graph.png", overwrite = TRUE)
