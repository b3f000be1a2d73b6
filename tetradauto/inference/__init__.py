"""Only for opening results that version 0.1.0 pickled."""
