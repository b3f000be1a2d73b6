"""For those who come from causal-cmd or py-tetrad."""
