"""Graphs: the type, equivalence, metrics and file formats."""
