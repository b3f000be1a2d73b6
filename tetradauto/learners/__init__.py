"""One record for each algorithm, and the code that runs it."""
