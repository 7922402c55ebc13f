"""Background work: imports, training and term extraction."""
