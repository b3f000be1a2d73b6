"""What the public functions return, as plain immutable data, and its stored form."""
