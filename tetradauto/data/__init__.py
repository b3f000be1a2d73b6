"""Tables: reading, typing, screening and simulating them."""
