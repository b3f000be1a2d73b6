"""One run, from its options to its folder. `pipeline.py` is the way in."""
