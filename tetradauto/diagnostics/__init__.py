"""Whether a graph, and the assumptions behind it, fit the data."""
