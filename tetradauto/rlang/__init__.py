"""The link with R. Only this package imports rpy2."""
