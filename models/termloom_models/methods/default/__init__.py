"""The default method: views shortlist targets, terms compete for them, and a forest re-ranks."""
