"""What trials are compared by. Each loss has a side in the tuner, and a job that runs in a worker."""

LOSSES = ("evidence", "stars", "oct", "mag-bic")
