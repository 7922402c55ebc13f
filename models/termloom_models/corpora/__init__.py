"""Running text: its words, the contexts of terms in it, and the terms that it holds."""
