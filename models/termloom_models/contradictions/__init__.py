"""Contradictions: the parts in which a term and its supposed translation say different things."""
