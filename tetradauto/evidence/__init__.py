"""The Bayesian local score."""
