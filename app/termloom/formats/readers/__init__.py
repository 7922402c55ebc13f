"""One small reader for each format that is not a plain table. `reader.py` chooses among them."""
