"""One run: its plan, its stages, its result and its folder."""
