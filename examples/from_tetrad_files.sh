#!/usr/bin/env bash
# Tetrad's data, covariance and knowledge files are read as they are. This makes a set of them, and then uses it.
set -e
here=$(dirname "$0")
python -c 'import sys, tetradauto; tetradauto.write_tetrad(sys.argv[1], "study", knowledge=sys.argv[2])' \
  "$here/diabetes.csv" "$here/diabetes.knowledge.txt"
tetradauto discover study.data.txt --knowledge study.knowledge.txt --also "boss penaltyDiscount=2" --trials 4
