"""Translation memories: their word alignment, and the translations of terms that it shows."""

from termloom_models.memories.extraction import ExtractedPair, extract_pairs
from termloom_models.memories.memory import Memory
from termloom_models.memories.usage import SegmentPair, Usage, UsedTranslation, usage_of

__all__ = ["ExtractedPair", "Memory", "SegmentPair", "Usage", "UsedTranslation", "extract_pairs", "usage_of"]
