"""The Bayesian score of a variable and its parents. docs/method.md describes it, and `model.py` is the way in."""
