"""Text to terms. Only `tokens` and `parsing` import spaCy."""
