"""Arrays, matrices and learning algorithms that know nothing of terms."""
