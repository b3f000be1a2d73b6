"""Learners from gCastle."""
