"""Learners from the R package bnlearn."""
