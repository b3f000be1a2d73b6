"""From files, and from other libraries' objects, to a pandas frame."""
