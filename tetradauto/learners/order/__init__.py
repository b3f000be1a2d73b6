"""Our own search over variable orders."""
