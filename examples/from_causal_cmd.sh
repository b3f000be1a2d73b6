#!/usr/bin/env bash
set -e
data=(--dataset "$(dirname "$0")/diabetes.csv" --delimiter comma --data-type mixed --numCategories 2)

# This was: java -jar causal-cmd.jar ...
tetradauto causal-cmd "${data[@]}" --algorithm boss --score dg-bic-score --penaltyDiscount 2 --default --prefix boss

# The same data, tuned.
tetradauto causal-cmd "${data[@]}" --algorithm auto --trials 4 --prefix tuned
