"""Graphs as text, and as other libraries' objects."""
