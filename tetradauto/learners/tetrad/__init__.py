"""Java Tetrad, through JPype."""
