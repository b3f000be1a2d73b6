"""The search over orders of the variables, and the survey that fixes its score."""
