"""From a graph to an effect: what to adjust for, and how large it is."""
