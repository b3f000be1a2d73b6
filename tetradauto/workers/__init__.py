"""The processes that run jobs, here or on a cluster."""
