"""The families of models that the score averages over, one in each module. `registry.py` lists them."""
