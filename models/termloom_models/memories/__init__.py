"""Translation memories: their word alignment, and the translations of terms that it shows.

The words of each segment pair are linked once, at the import. For each use of a term, every stretch of the
target segment is scored by its links, and by how often its words occur with the term. Stretches with the same
lemmas are one wording, and a log-linear model gives each form of each wording a probability.
"""

from termloom_models.memories.extraction import ExtractedPair, extract_pairs
from termloom_models.memories.memory import Memory
from termloom_models.memories.usage import MemoryUses, SegmentPair, UsedTranslation, usage_of

__all__ = [
    "ExtractedPair",
    "Memory",
    "MemoryUses",
    "SegmentPair",
    "UsedTranslation",
    "extract_pairs",
    "usage_of",
]
