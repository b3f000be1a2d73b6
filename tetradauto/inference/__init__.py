"""What is worked out around the search."""
