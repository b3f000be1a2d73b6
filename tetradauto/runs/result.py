"""Where a pickle from version 0.1.0 looks for these classes."""

from tetradauto.results.result import EdgeFrequency, EdgeReport, PairProbability, Result

__all__ = ["EdgeFrequency", "EdgeReport", "PairProbability", "Result"]
