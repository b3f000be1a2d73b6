"""Where a pickle from version 0.1.0 looks for these classes."""

from tetradauto.diagnostics.model_check import ModelCheck, Violation

__all__ = ["ModelCheck", "Violation"]
