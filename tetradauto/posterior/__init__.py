"""How sure each edge is: sampling DAGs, resampling rows, and the one graph that sums them up."""
