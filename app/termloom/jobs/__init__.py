"""Background work: imports, training, term extraction and asking outside engines."""
