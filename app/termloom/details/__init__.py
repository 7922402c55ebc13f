"""The details of concepts: fields, forbidden terms, "do not translate" and parents."""
